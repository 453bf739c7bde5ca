import type { Selection } from '@/lib/state/location';
import type { Flag } from './flags';

/** What can be pointed at on the chart, apart from a step. */
export type Mark =
  | Exclude<Selection, { type: 'step' | 'findings' | 'notes' | 'preamble' }>
  | { type: 'flag'; flag: Flag }
  | { type: 'thread'; id: string }
  | { type: 'trace'; index: number };

/** Marks that share one element, each with its x. */
export type SharedMarks = [x: number, mark: Mark][];

/** The attributes by which the chart knows what is under the pointer. */
export const markProps = (mark: Mark | SharedMarks): { 'data-mark': string; 'data-kind': string } => ({
  'data-mark': JSON.stringify(mark),
  'data-kind': Array.isArray(mark) ? mark[0][1].type : mark.type,
});

/** Attributes for a mark's label. It has no `data-kind`, so the keyboard does not stop at the mark twice. */
export const labelProps = (mark: Mark): { 'data-mark': string; pointerEvents: string; cursor: string } => ({
  'data-mark': JSON.stringify(mark),
  pointerEvents: 'all',
  cursor: 'pointer',
});

export function marksOf(target: EventTarget): Mark | SharedMarks | undefined {
  const text = (target as Element).closest('[data-mark]')?.getAttribute('data-mark');
  return text ? (JSON.parse(text) as Mark | SharedMarks) : undefined;
}

export function markAt(target: EventTarget, x: number): Mark | undefined {
  const marks = marksOf(target);
  if (!Array.isArray(marks)) return marks;
  return marks.reduce((best, other) => (Math.abs(other[0] - x) < Math.abs(best[0] - x) ? other : best))[1];
}
