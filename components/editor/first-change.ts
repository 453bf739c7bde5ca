import { plural } from '@/lib/core/text/format';

/** A start that is this short is worth its room, as context. */
const MOST_KEPT_LINES = 3;

/**
 * Folds the lines with which two texts both start, but for the last. A truncated text starts with pages of them, and
 * Monaco can take seconds to find the first change, so scrolling there comes too late.
 */
export function fromFirstChange(before: string, after: string): [string, string] {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const changed = old.findIndex((line, at) => line !== now[at]);
  const same = changed < 0 && now.length > old.length ? old.length : changed;
  if (same <= MOST_KEPT_LINES) return [before, after];
  const fold = (lines: string[]): string =>
    [`(${plural(same - 1, 'line')} unchanged)`, ...lines.slice(same - 1)].join('\n');
  return [fold(old), fold(now)];
}
