import type { ReactNode } from 'react';
import type { Lane } from './chart-data';
import { isInRange, type Frame } from './frame';

/** SVG text has no background, so the patch behind it is sized by estimate. */
const CHARACTER_WIDTH = 5.6;
const GAP = 10;

interface NoteProps {
  frame: Frame;
  lane: Lane;
  y: number;
  /** The x at which the handle was made, and the x at which it expired or the session ended. */
  span: [number, number];
  /** The x of each arrow or vertical line that crosses the lane. */
  crossings: number[];
  isFinished: boolean;
}

/** A warning such as "never opened", put in the first free stretch of a handle's lane, or just before it. */
export function LaneNote({
  frame,
  lane,
  y,
  span: [start, stop],
  crossings,
  isFinished,
}: NoteProps): ReactNode {
  const [{ handle, step, retrievals, expired }] = lane.handles;
  const note = [
    expired && 'expired',
    handle.content.type === 'missing' && 'text not available',
    isFinished && retrievals.length === 0 && 'never opened',
  ]
    .filter(Boolean)
    .join(', ');
  if (!note || !isInRange(frame, step)) return null;
  const width = note.length * CHARACTER_WIDTH + 8;
  const after = expired ? stop : start;
  const edges = [after, ...crossings.filter((crossing) => crossing > after).sort((a, b) => a - b)];
  const isFree = (left: number): boolean =>
    left >= frame.left &&
    left + width <= frame.right &&
    crossings.every((crossing) => crossing <= left - GAP / 2 || crossing >= left + width + GAP / 2);
  const x = [...edges.map((edge) => edge + GAP), start - GAP - width].find(isFree);
  if (x === undefined) return null;
  return (
    <g pointerEvents="none">
      <rect x={x} y={y - 7} width={width} height={14} rx={3} fill="var(--water)" />
      <text x={x + width / 2} y={y + 4} textAnchor="middle" fill="var(--warn)">
        {note}
      </text>
    </g>
  );
}
