import type { ReactNode } from 'react';
import { formatCompact, formatInteger, formatPercent } from '@/lib/core/text/format';
import type { TermName } from '@/lib/core/text/glossary';
import { Term } from '../ui/term';
import type { ChartData } from './chart-data';
import { bandPaths, sizeWithoutOffloading, withoutOffloadingPath, type Column } from './columns';
import { isInRange, stepAt, type Frame } from './frame';
import { beside, type Box, type Label } from './labels';
import styles from './timeline.module.css';

const LABEL_HEIGHT = 12;

export interface AreaProps {
  frame: Frame;
  data: ChartData;
}

/** Just above a step's bar. */
export const barTop = ({ frame, data }: AreaProps, step: number): number =>
  frame.y(data.steps[step - 1]?.size ?? 0) - 4;

/** Just above all the bars between two edges. */
export function tallestBarTop({ frame, data: { steps } }: AreaProps, { left, right }: Box): number {
  const under = steps.slice(stepAt(frame, left, steps.length) - 1, stepAt(frame, right, steps.length));
  return frame.y(under.reduce((most, { size }) => Math.max(most, size), 0)) - 4;
}

export function WindowBars({ frame, data, columns }: AreaProps & { columns: Column[] }): ReactNode {
  // In a session of reported figures, a step that has only our count is drawn fainter.
  const groups = [true, false].map((isSolid) => ({
    opacity: isSolid ? 1 : 0.45,
    paths: bandPaths(
      frame,
      columns.filter(({ figures }) => (figures.isReported || !data.hasReports) === isSolid),
    ),
  }));
  return groups.map(({ opacity, paths }) => (
    <g key={opacity} fillOpacity={opacity}>
      {paths.map(([band, path]) => (
        <path key={band} d={path} fill={band === 'unaccounted' ? 'url(#unaccounted)' : `var(--${band})`} />
      ))}
    </g>
  ));
}

interface Limit {
  tokens: number;
  label: string;
  term: TermName;
  colour: string;
  dashes?: string;
}

/** The budget's line and the policy's thresholds. Where two are too close to label, the earlier one is kept. */
function limitsOf({ frame, data: { budget, trigger, reminders = [] } }: AreaProps): Limit[] {
  if (budget > frame.ceiling) return [];
  const at = (share: number, verb: string, term: TermName, dashes: string): Limit => ({
    tokens: budget * share,
    label: `${verb} at ${formatPercent(share)}`,
    term,
    colour: 'var(--edit)',
    dashes,
  });
  const limits: Limit[] = [
    { tokens: budget, label: 'context limit', term: 'context-limit', colour: 'var(--bad)' },
  ];
  const others = [
    ...(trigger ? [at(trigger, 'summarise', 'compaction', '4 4')] : []),
    ...reminders.map((share) => at(share, 'remind', 'reminder', '1 4')),
  ];
  for (const other of others) {
    const isClear = limits.every(
      ({ tokens }) => Math.abs(frame.y(other.tokens) - frame.y(tokens)) >= LABEL_HEIGHT,
    );
    if (isClear) limits.push(other);
  }
  return limits;
}

export function TokenAxis({ frame, data }: AreaProps): ReactNode {
  const { left, right, y } = frame;
  const limits = limitsOf({ frame, data });
  const isScaledByBudget = limits.length > 0 && data.budget > frame.ceiling * 0.7 && data.budget % 4000 === 0;
  const ticks = isScaledByBudget ? [0.25, 0.5, 0.75].map((share) => share * data.budget) : y.ticks(4);
  return (
    <>
      {!frame.isNarrow && (
        <text x={12} y={frame.top - 9} className={styles.heading}>
          <Term as="tspan" name="window">
            TOKENS IN THE WINDOW
          </Term>
        </text>
      )}
      {ticks
        .filter(
          (tick) => tick > 0 && limits.every(({ tokens }) => Math.abs(y(tick) - y(tokens)) >= LABEL_HEIGHT),
        )
        .map((tick) => (
          <g key={tick}>
            <line x1={left} x2={right} y1={y(tick)} y2={y(tick)} stroke="var(--line)" strokeOpacity={0.6} />
            <text x={left - 8} y={y(tick) + 4} textAnchor="end">
              {formatCompact(tick)}
            </text>
          </g>
        ))}
    </>
  );
}

export function LimitLines({ frame, data }: AreaProps): ReactNode {
  const { left, right, y } = frame;
  return limitsOf({ frame, data }).map(({ tokens, label, term, colour, dashes }) => (
    <g key={label} fill={colour} pointerEvents="none" transform={`translate(0 ${y(tokens)})`}>
      <line x1={left} x2={right} stroke={colour} strokeDasharray={dashes} />
      {!frame.isNarrow && (
        <text x={12} y={4}>
          <Term as="tspan" name={term}>
            {label}
          </Term>
        </text>
      )}
      <text x={left - 8} y={4} textAnchor="end">
        {formatCompact(tokens)}
      </text>
    </g>
  ));
}

function timesBudget(tokens: number, budget: number): string {
  const times = tokens / budget;
  if (times < 1.1) return 'just over the limit';
  return `${times < 10 ? times.toFixed(1) : formatInteger(times)} times the limit`;
}

/** The step that was too large, or else the first that would have been with nothing offloaded. */
function overflowOf({
  frame,
  data: { steps, wouldOverflow },
}: AreaProps): { step: number; size: number; isRefused: boolean } | undefined {
  const refused = steps.at(-1)?.step.refused ? steps.at(-1) : undefined;
  const marked = refused ?? wouldOverflow;
  if (!marked || !isInRange(frame, marked.step.number)) return undefined;
  const size = refused ? refused.size : sizeWithoutOffloading(marked);
  return { step: marked.step.number, size, isRefused: !!refused };
}

/** The words at the top of the chart: an overflow or what the dotted line is, and a budget that is too high to draw. */
export function topNotes({ frame, data }: AreaProps): Label[] {
  const y = frame.top - 9;
  const notes: Label[] = [];
  const overflow = overflowOf({ frame, data });
  if (overflow) {
    const { step, size, isRefused } = overflow;
    const where = frame.isNarrow ? '' : ` at step ${step}, ${timesBudget(size, data.budget)}`;
    const width = isRefused ? frame.stepWidth : 0;
    notes.push({
      text: `${isRefused ? 'Too large to send' : 'With nothing stored outside'}: ${formatCompact(size)} tokens${where}`,
      colour: isRefused ? 'var(--bad)' : 'var(--text)',
      places: [
        ...beside(frame.x(step - 1) + width / 2, y, width / 2 + 9),
        { x: frame.right, y: y + LABEL_HEIGHT + 8, anchor: 'end' },
      ],
    });
  } else if (data.hasOffloads && !frame.isNarrow) {
    notes.push({
      text: data.unmanagedSize
        ? `The dotted line is the size without Spillway: ${formatCompact(data.unmanagedSize)} tokens at the last step`
        : 'The dotted line is the size with nothing stored outside',
      colour: 'var(--muted)',
      places: [{ x: frame.left, y, anchor: 'start' }],
    });
  }
  if (data.budget > frame.ceiling) {
    notes.push({
      text: `↑ context limit: ${formatCompact(data.budget)} tokens`,
      colour: 'var(--bad)',
      places: [
        { x: frame.right, y, anchor: 'end' },
        { x: frame.left, y, anchor: 'start' },
      ],
    });
  }
  return notes;
}

/** The bar of a step that was too large to send. Its top is jagged if it is taller than the chart. */
function RefusedBar({ frame, step, size }: { frame: Frame; step: number; size: number }): ReactNode {
  const [left, width, top] = [frame.x(step - 1), frame.stepWidth - 1, frame.y(size)];
  const teeth = Math.max(1, Math.round(width / 14));
  const edge =
    size > frame.ceiling ? `l${width / teeth / 2} -7l${width / teeth / 2} 7`.repeat(teeth) : `h${width}`;
  return (
    <path
      d={`M${left} ${frame.waterline}V${top}${edge}V${frame.waterline}`}
      fill="var(--bad)"
      fillOpacity={0.3}
      stroke="var(--bad)"
      strokeWidth={2}
      strokeLinejoin="round"
    />
  );
}

export function Overflows({ frame, data, columns }: AreaProps & { columns: Column[] }): ReactNode {
  const overflow = overflowOf({ frame, data });
  return (
    <g pointerEvents="none">
      {data.hasOffloads && (
        <path
          d={withoutOffloadingPath(frame, columns)}
          fill="none"
          stroke="var(--text)"
          strokeWidth={1.2}
          strokeDasharray="2 3"
        />
      )}
      {overflow?.isRefused && <RefusedBar frame={frame} {...overflow} />}
      {overflow && !overflow.isRefused && overflow.size > frame.ceiling && (
        <path d={`M${frame.x(overflow.step - 1)} ${frame.top - 14}l4 8h-8z`} fill="var(--text)" />
      )}
    </g>
  );
}
