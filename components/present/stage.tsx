import { useCallback, useEffect, useMemo, useState, type ReactNode } from 'react';
import { endStepOf, lastStepOf, type Moment } from '@/lib/analysis/comparison/moments';
import type { Side } from '@/lib/analysis/comparison/sides';
import { sumOf } from '@/lib/analysis/lists';
import type { Mask } from '@/lib/analysis/report/masked-session';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { wholeRange } from '@/lib/state/step-range';
import { formatCompact, formatInteger } from '@/lib/core/text/format';
import { oneLine } from '@/lib/core/text/strings';
import { chartsOf } from '../compare/charts';
import { OutcomeLabel, SharedLegend } from '../compare/parts';
import { useMediaQuery } from '../ui/hooks';
import common from './present.module.css';
import { StageChart } from './stage-chart';
import styles from './stage.module.css';

const MOST_HANDLE_LANES = 3;
const LONGEST_QUOTE = 260;

interface StageProps {
  sides: readonly Side[];
  /** The moment that the charts play forward to. */
  moment: Moment;
  /** The presentation's type size, in pixels. */
  em: number;
  mask: Mask;
}

export function Stage({ sides, moment, em, mask }: StageProps): ReactNode {
  const charts = useMemo(() => chartsOf(sides, MOST_HANDLE_LANES), [sides]);
  const step = usePlayedStep(moment.step);
  // The axis grows with the run, so that early steps are wide enough to see from the back of a room.
  const scale = useMemo(() => ({ ...charts.scale, range: wholeRange(step) }), [charts, step]);
  const hasArrived = step === moment.step;
  return (
    <>
      <div className={styles.caption} role="status" data-kind={hasArrived ? moment.kind : undefined}>
        <span>
          Step {formatInteger(step)} of {formatInteger(lastStepOf(sides))}
        </span>
        {hasArrived && <Caption key={`${moment.kind} ${moment.side}`} moment={moment} mask={mask} />}
      </div>
      <div className={`${common.columns} ${styles.columns}`}>
        {sides.map((side, index) => {
          const shown = Math.min(step, endStepOf(side));
          return (
            <section
              key={side.name}
              className={styles.column}
              aria-label={side.name}
              aria-current={hasArrived && moment.side === index}
            >
              <Heading side={side} step={shown} />
              <StageChart data={charts.data[index]} scale={scale} step={shown} em={em} />
              <Outside side={side} step={shown} />
            </section>
          );
        })}
      </div>
      <div className={styles.key}>
        <p>Each bar is the tokens sent to the model at one step. The red line is the context limit.</p>
        <SharedLegend sides={sides} />
      </div>
    </>
  );
}

function Caption({
  moment: { headline, detail, quote },
  mask,
}: Pick<StageProps, 'moment' | 'mask'>): ReactNode {
  const { value } = useLoaded(
    useCallback(
      async () => quote?.type === 'stored' && (await callEngine('page', quote, { from: 0 })).text,
      [quote],
    ),
  );
  const said = quote?.type === 'inline' ? quote.text : value || detail;
  return (
    <>
      <h1>{headline}</h1>
      {quote ? <q>{oneLine(mask(said), LONGEST_QUOTE)}</q> : <p>{detail}</p>}
    </>
  );
}

function Heading({ side, step }: { side: Side; step: number }): ReactNode {
  const figures = side.steps.at(step - 1);
  return (
    <header>
      <h2>{side.name}</h2>
      <div>{step === endStepOf(side) ? <OutcomeLabel outcome={side.outcome} /> : 'Working…'}</div>
      {figures && (
        <p data-over={figures.size > side.session.budget.tokens}>
          <strong>{formatCompact(figures.size)}</strong> of {formatCompact(side.session.budget.tokens)} tokens
        </p>
      )}
    </header>
  );
}

function Outside({ side: { session }, step }: { side: Side; step: number }): ReactNode {
  const stored = [...session.handles.values()].filter(
    (placed) =>
      placed.thread === session.main.id && placed.step <= step && step < (placed.expired?.step ?? Infinity),
  );
  const tokens = sumOf(stored, ({ handle }) => handle.tokens);
  const none = stored.length > 0 ? 'Stored, size not recorded' : 'Nothing stored';
  return (
    <p className={styles.outside}>
      {tokens > 0 ? <strong>{formatCompact(tokens)} tokens stored</strong> : none}
    </p>
  );
}

const TICK_MS = 170;
/** Playing to the next moment takes at most this many ticks, however long the session is. */
const MOST_TICKS = 14;

/** The step to show. It advances from step 1 to `target` over time, and jumps if `target` is behind it. */
function usePlayedStep(target: number): number {
  const isStill = useMediaQuery('(prefers-reduced-motion: reduce)');
  const [{ from, to, tick }, setLeg] = useState({ from: 1, to: target, tick: 0 });
  const stride = Math.ceil((to - from) / MOST_TICKS);
  const step = isStill ? to : Math.min(to, from + stride * tick);
  if (to !== target) setLeg({ from: Math.min(step, target), to: target, tick: 0 });

  useEffect(() => {
    if (step >= to) return;
    const timer = setTimeout(() => setLeg((leg) => ({ ...leg, tick: leg.tick + 1 })), TICK_MS);
    return () => clearTimeout(timer);
  }, [step, to]);
  return step;
}
