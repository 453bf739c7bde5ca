import { memo, type ReactNode } from 'react';
import { FLAG_COLOURS, FLAG_NAMES, type Flag } from './flags';
import { FLAG_ROW_HEIGHT, stepCentre, type Frame } from './frame';
import { beside, boxOf, overlaps, type Box, type Place } from './labels';
import { labelProps, markProps } from './marks';
import styles from './timeline.module.css';

const BAR_HEIGHT = 14;
const NARROWEST = 5;
const LABEL_MARGIN = 6;
const BUBBLE_WIDTH = 12;
/** The names help where there are few flags, and would only clutter where there are many. */
const MOST_NAMED = 12;
/** A later kind is drawn over an earlier one. */
const LAYERS = ['failure-streak', 'loop', 'interruption'];

/** The rows that some flags need: one for trouble, and one for notes. */
export const flagRowsOf = (flags: readonly Flag[]): Flag[][] =>
  [false, true]
    .map((isNote) => flags.filter(({ kind }) => (kind === 'note') === isNote))
    .filter((row) => row.length > 0);

interface Bar {
  flag: Flag;
  box: Box;
}

/** The flags in view. One that would hide behind the last of its kind is left for a closer zoom. */
function barsOf(frame: Frame, flags: readonly Flag[], top: number): Bar[] {
  const edges = new Map<string, number>();
  return flags
    .filter(({ step, lastStep }) => lastStep > frame.range[0] && step - 1 < frame.range[1])
    .sort((a, b) => LAYERS.indexOf(a.kind) - LAYERS.indexOf(b.kind) || a.step - b.step)
    .flatMap((flag) => {
      const isPoint = flag.kind === 'note' || flag.kind === 'interruption';
      const [from, to] = isPoint
        ? [stepCentre(frame, flag.step), stepCentre(frame, flag.step)]
        : [frame.x(flag.step - 1), frame.x(flag.lastStep) - 1];
      const [start, end] = [from, to].map((x) => Math.max(frame.left, Math.min(frame.right, x)));
      const spare = Math.max(0, (flag.kind === 'note' ? BUBBLE_WIDTH : NARROWEST) - (end - start)) / 2;
      const box = { left: start - spare, right: end + spare, top, bottom: top + BAR_HEIGHT };
      if ((box.left + box.right) / 2 < (edges.get(flag.kind) ?? -Infinity)) return [];
      edges.set(flag.kind, box.right);
      return { flag, box };
    });
}

/** Each name goes inside its bar if it fits there, or else beside it, and never over another bar or name. */
function namesOf(frame: Frame, bars: readonly Bar[]): (Bar & Place & { text: string })[] {
  const taken: Box[] = [];
  return (bars.length > MOST_NAMED ? [] : bars).flatMap((bar, index) => {
    const { left, right, bottom } = bar.box;
    const [text, y] = [FLAG_NAMES[bar.flag.kind], bottom - 3];
    const inside: Place = { x: left + LABEL_MARGIN, y, anchor: 'start' };
    const isFree = (place: Place): boolean => {
      const box = boxOf(text, place);
      // Inside its own bar, a name is hidden only by the bars that are drawn later.
      const others = bars.filter((_, at) => (place === inside ? at > index : at !== index));
      const fits = place === inside ? box.right <= right : box.left >= frame.left && box.right <= frame.width;
      return fits && ![...taken, ...others.map((other) => other.box)].some((other) => overlaps(box, other));
    };
    const place = [inside, ...beside((left + right) / 2, y, (right - left) / 2 + LABEL_MARGIN)].find(isFree);
    if (!place) return [];
    taken.push(boxOf(text, place));
    return { ...bar, ...place, text };
  });
}

function Shape({ flag, box: { left, right, top } }: Bar): ReactNode {
  const colour = FLAG_COLOURS[flag.kind];
  const bar = { x: left, y: top, width: right - left, height: BAR_HEIGHT, rx: 2.5 };
  return (
    <g {...markProps({ type: 'flag', flag })}>
      <rect {...bar} x={left - 4} width={bar.width + 8} fill="none" pointerEvents="all" />
      {flag.kind === 'note' ? (
        <path
          d={`M${left + 2} ${top + 1}h8q2 0 2 2v5q0 2-2 2h-2l-2 3l-2-3h-2q-2 0-2-2v-5q0-2 2-2z`}
          fill={colour}
        />
      ) : (
        <>
          <rect
            {...bar}
            fill={flag.kind === 'loop' ? 'var(--bad-soft)' : 'var(--warn-soft)'}
            stroke={colour}
            strokeOpacity={0.45}
          />
          {/* The solid end is where the trouble began. */}
          <rect {...bar} width={bar.width > NARROWEST ? 3 : bar.width} rx={1.5} fill={colour} />
        </>
      )}
    </g>
  );
}

/** Trouble and notes have rows of their own above the chart, where no other label can cover them. */
export const FlagRows = memo(function FlagRows({ frame, rows }: { frame: Frame; rows: Flag[][] }): ReactNode {
  return (
    <svg width={frame.width} height={frame.top} className={styles.overlay} aria-hidden>
      {rows.map((flags, row) => {
        const top = frame.flagTop + row * FLAG_ROW_HEIGHT;
        const bars = barsOf(frame, flags, top);
        const isNotes = flags[0].kind === 'note';
        return (
          <g key={row}>
            {!frame.isNarrow && (
              <text x={frame.left - 12} y={top + 11} textAnchor="end">
                {isNotes ? 'notes' : 'trouble'}
              </text>
            )}
            <line
              x1={frame.left}
              x2={frame.right}
              y1={top + BAR_HEIGHT / 2}
              y2={top + BAR_HEIGHT / 2}
              stroke="var(--line)"
              strokeOpacity={0.6}
            />
            {bars.map((bar, index) => (
              <Shape key={index} {...bar} />
            ))}
            {namesOf(frame, isNotes ? [] : bars).map(({ flag, box, text, x, y, anchor }, index) => (
              <text
                key={index}
                x={x}
                y={y}
                textAnchor={anchor}
                fontWeight={600}
                fill={FLAG_COLOURS[flag.kind]}
                className={box.left < x && x < box.right ? undefined : styles.note}
                {...labelProps({ type: 'flag', flag })}
              >
                {text}
              </text>
            ))}
          </g>
        );
      })}
    </svg>
  );
});
