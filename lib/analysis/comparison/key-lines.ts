// Finds the lines of a large result that a task's answer rests on.
import type { Content } from '../../core/payload/content';
import type { Contents } from '../../core/payload/contents';
import { textChunks } from '../../core/payload/payload-text';
import { clip, escapeRegExp, fromUtf8 } from '../../core/text/strings';

/** If more lines than this are equally good, none of them is the one that mattered. */
const MOST_LINES = 3;
const SHORTEST_FACT = 3;
const LONGEST_LINE = 400;

export interface KeyLine {
  /** Counted from 1. */
  number: number;
  text: string;
  /** The answer's facts that it holds. */
  facts: string[];
}

/** Matches any of the facts, but not inside a longer word or number. It has one group, so `split` keeps them. */
export function factPattern(facts: readonly string[]): RegExp {
  const longestFirst = facts.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  return new RegExp(`(?<!\\w)(${longestFirst.join('|') || '(?!)'})(?!\\w)`, 'g');
}

/** Whether one line of a pointer or a preview shows all that the key line gave the answer. */
export const quotes = (line: string, { facts }: KeyLine): boolean =>
  new Set(line.match(factPattern(facts))).size === facts.length;

/** The lines that hold the most of the facts and, of those, the ones whose facts are rarest. None unless they are few. */
export async function keyLinesOf(
  content: Content,
  wanted: readonly string[],
  contents: Contents,
  signal?: AbortSignal,
): Promise<KeyLine[]> {
  const sought = wanted.filter(({ length }) => length >= SHORTEST_FACT);
  if (sought.length === 0) return [];
  const pattern = factPattern(sought);
  let most = 1;
  // The lines with that many facts, by which facts those are.
  const best = new Map<string, { first: KeyLine; count: number }>();
  for await (const [bytes, { firstLine }] of textChunks(await contents.open(content))) {
    signal?.throwIfAborted();
    for (const [index, line] of fromUtf8(bytes).split('\n').entries()) {
      const facts = [...new Set(line.match(pattern))].sort();
      if (facts.length < most) continue;
      if (facts.length > most) best.clear();
      most = facts.length;
      const known = best.get(facts.join('\n'));
      if (known) known.count++;
      else
        best.set(facts.join('\n'), {
          first: { number: firstLine + index, text: clip(line.trim(), LONGEST_LINE), facts },
          count: 1,
        });
    }
  }
  const fewest = Math.min(MOST_LINES, ...[...best.values()].map(({ count }) => count));
  const rarest = [...best.values()].filter(({ count }) => count === fewest);
  return rarest.length > MOST_LINES ? [] : rarest.map(({ first }) => first);
}
