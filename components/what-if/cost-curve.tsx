import { scaleLinear, scaleLog } from 'd3-scale';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import type { Policy } from '@/lib/agent/policy';
import type { WhatIfSettings } from '@/lib/analysis/what-if/replay';
import type { CurvePoint } from '@/lib/analysis/what-if/what-if';
import { formatCompact, formatUsd, plural } from '@/lib/core/text/format';
import { callEngine, useLoaded, type Outcome } from '@/lib/state/engine-calls';
import { useSessionStore } from '@/lib/state/session-store';
import { THRESHOLD, thresholdScale, useKnobs } from '../policy/knobs';
import { Term } from '../ui/term';
import { choosePolicy } from './policy-pane';
import styles from './what-if.module.css';

const [WIDTH, HEIGHT] = [300, 160];
const PLOT = { left: 44, right: WIDTH - 14, top: 8, bottom: HEIGHT - 20 };
/** The curve is many what-ifs, so it waits until a dragged slider has come to rest. */
const REST_MS = 400;

interface CurveProps {
  id: string;
  settings: WhatIfSettings<Policy>;
  budget: number;
  threshold: number;
  recordedCostUsd: number;
}

function useCurve(id: string, settings: WhatIfSettings, stops: number[]): Outcome<CurvePoint[]> {
  // A session that is followed grows under the same id.
  const revision = useSessionStore((state) => state.revision);
  const wanted = JSON.stringify({ settings, stops, revision });
  const [rested, setRested] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setRested(wanted), REST_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const curve = useLoaded(
    useCallback(() => {
      const asked = JSON.parse(rested) as { settings: WhatIfSettings; stops: number[] };
      return callEngine('whatIfCurve', id, asked.settings, asked.stops);
    }, [id, rested]),
  );
  return { ...curve, isPending: curve.isPending || rested !== wanted };
}

const isFault = ({ overflowStep, lost }: CurvePoint): boolean => overflowStep !== null || lost > 0;

export function CostCurve({ id, settings, budget, threshold, recordedCostUsd }: CurveProps): ReactNode {
  const [knobs, turn] = useKnobs(settings.policy, budget, choosePolicy);
  const { policy, stops } = thresholdScale(knobs, budget);
  const { value: points, error, isPending } = useCurve(id, { ...settings, policy }, stops);
  if (!points)
    return <p className={styles.notes}>{isPending ? 'Working out the cost at each threshold…' : error}</p>;

  const fitting = points.filter(({ overflowStep }) => overflowStep === null);
  const highest = Math.max(recordedCostUsd, ...fitting.map((point) => point.costUsd));
  const x = scaleLog(
    [Math.max(1, points[0].threshold), points.at(-1)!.threshold],
    [PLOT.left, PLOT.right],
  ).clamp(true);
  const y = scaleLinear([0, highest * 1.08], [PLOT.bottom, PLOT.top]).clamp(true);
  const line = (along: CurvePoint[], cost: 'costUsd' | 'hopefulCostUsd'): string =>
    along.map((point) => `${x(point.threshold)},${y(point[cost])}`).join(' ');
  return (
    <figure className={styles.curve} aria-busy={isPending}>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="Estimated cost against the threshold">
        {y.ticks(3).map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x1={PLOT.left} x2={PLOT.right} stroke="var(--line)" />
            <text x={PLOT.left - 6} y={3.5} textAnchor="end">
              {formatUsd(tick)}
            </text>
          </g>
        ))}
        {[1000, 10_000, 100_000].map((tick) => (
          <text key={tick} x={x(tick)} y={HEIGHT - 5} textAnchor="middle">
            {formatCompact(tick)}
          </text>
        ))}
        <polygon
          points={`${line(fitting, 'costUsd')} ${line(fitting.toReversed(), 'hopefulCostUsd')}`}
          fill="var(--accent)"
          fillOpacity={0.16}
        />
        <line
          x1={PLOT.left}
          x2={PLOT.right}
          y1={y(recordedCostUsd)}
          y2={y(recordedCostUsd)}
          stroke="var(--muted)"
          strokeDasharray="4 3"
        />
        <line x1={x(threshold)} x2={x(threshold)} y1={PLOT.top} y2={PLOT.bottom} stroke="var(--text)" />
        <polyline points={line(fitting, 'costUsd')} fill="none" stroke="var(--accent)" strokeWidth={1.8} />
        {points.map((point) => {
          const outcome =
            point.overflowStep === null
              ? `${formatUsd(point.costUsd)}, ${plural(point.retrievals, 'retrieval')}, ${plural(point.lost, 'string')} lost`
              : `overflows at step ${point.overflowStep}`;
          return (
            <g
              key={point.threshold}
              className={styles.point}
              transform={`translate(${x(point.threshold)} ${point.overflowStep === null ? y(point.costUsd) : PLOT.top})`}
              onClick={() => turn(THRESHOLD, point.threshold)}
            >
              <circle r={7} fill="transparent" />
              <circle
                r={3}
                fill={isFault(point) ? 'var(--surface)' : 'var(--accent)'}
                stroke={isFault(point) ? 'var(--bad)' : 'var(--accent)'}
              />
              <title>{`${formatCompact(point.threshold)} tokens: ${outcome}`}</title>
            </g>
          );
        })}
      </svg>
      <figcaption>
        The cost at each <Term name="threshold">threshold</Term>, in tokens. The shading reaches down to the{' '}
        <Term name="cautious">hopeful estimate</Term>, and the dashes mark the recorded cost.
        {points.some(isFault) &&
          ' At a hollow point, the window overflows or the agent loses text that it needed.'}
      </figcaption>
    </figure>
  );
}
