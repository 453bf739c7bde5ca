// Which thread a request carries on, judged by its history. Equal prompts say nothing: only what the model wrote does.

import { isModelOutput } from '../core/session/categories';
import { inLogOrder, isRandomId, isSame, sharedStart, type Comparable } from './align';
import type { Entry } from './entries';
import type { FollowedThread } from './followed-thread';
import { historyOf, type SeenItem } from './seen';

/** From the strongest evidence to the weakest. */
const RELATIONS = ['extends', 'edits', 'rewinds', 'rewords', 'trims'] as const;
type Relation = (typeof RELATIONS)[number];

export interface Match {
  thread: FollowedThread;
  /** How many items of the history are as the thread has them, from the first. */
  shared: number;
}

interface Candidate extends Match {
  history: SeenItem[];
  isNamed: boolean;
  hasSame(kind: 'tools' | 'system'): boolean;
}

/** The threads that fit best, which are more than one only if they are alike. `named` is the one that the agent names. */
export function bestMatches(
  threads: readonly FollowedThread[],
  items: readonly SeenItem[],
  named?: FollowedThread,
): Match[] {
  const whole = historyOf(items);
  const candidates = threads.map((thread): Candidate => {
    const history = sharedStart(thread.history, whole.slice(0, 1))
      ? inLogOrder(thread.history, whole)
      : whole;
    return {
      thread,
      history,
      shared: sharedStart(thread.history, history),
      isNamed: thread === named,
      hasSame: (kind) => identitiesOf(thread.entries, kind) === identitiesOf(items, kind),
    };
  });
  let best: Candidate[] = [];
  for (const relation of RELATIONS) if (best.length === 0) best = candidates.filter(TESTS[relation]);
  for (const score of TIE_BREAKS) {
    if (best.length < 2) break;
    const scores = best.map(score);
    const highest = Math.max(...scores);
    best = best.filter((_, at) => scores[at] === highest);
  }
  return best.map(({ thread, shared }) => ({ thread, shared }));
}

const hasRandomId = ({ placed }: Entry): boolean => isRandomId(placed.block.call?.id);

const identitiesOf = (items: readonly Comparable[], kind: string): string =>
  items
    .filter((item) => item.kind === kind)
    .map(({ identity }) => identity)
    .join();

export const hasSameTools = (thread: FollowedThread, items: readonly SeenItem[]): boolean =>
  identitiesOf(thread.entries, 'tools') === identitiesOf(items, 'tools');

/** Some servers give every conversation the same call ids, so several threads may fit. */
const TIE_BREAKS: ((candidate: Candidate) => number)[] = [
  ({ hasSame }) => Number(hasSame('tools')),
  ({ shared }) => shared,
  ({ thread, history, shared }) =>
    thread.history.filter(({ placed }, at) => at < shared && placed.block.label === history[at].label).length,
  ({ hasSame }) => Number(hasSame('system')),
];

const TESTS: Record<Relation, (candidate: Candidate) => boolean> = {
  extends: ({ thread, shared }) => shared > 0 && shared === thread.history.length,

  edits: (candidate) => (candidate.shared > 0 || candidate.isNamed) && holdsLastOutput(candidate),

  // The agent tries a step again, or the user has gone back. With no name to go by, a longer way back is a fork.
  rewinds({ thread: { history: known }, shared, isNamed, hasSame }) {
    if (isNamed) return shared > 0;
    if (!known.slice(0, shared).some(isModelOutput)) return false;
    const responses = known.filter(
      (entry, at) => at >= shared && isModelOutput(entry) && !isModelOutput(known[at - 1] ?? entry),
    );
    return responses.length <= 1 && (hasSame('tools') || known.some(hasRandomId));
  },

  // The request carries on the thread's first one, but the agent has put the model's answer in words of its own.
  rewords: ({ thread: { history: known }, history, shared, hasSame }) =>
    shared > 0 &&
    shared < history.length &&
    [history[shared], ...known.slice(shared)].every(isModelOutput) &&
    hasSame('tools') &&
    hasSame('system'),

  // Even the first message has changed. Two conversations that both end in "Go on" and "Done" look like this too.
  trims: (candidate) => holdsLastOutput(candidate),
};

/** The request holds the thread's last output, though the agent has changed what came before. */
function holdsLastOutput({
  thread: { history: known },
  history,
  shared,
  isNamed,
  hasSame,
}: Candidate): boolean {
  const last = known.findLastIndex(isModelOutput);
  const at = last < 0 ? -1 : history.findLastIndex((item) => isSame(known[last], item));
  if (at < 0 || isNamed) return at >= 0;
  if (known[last].kind !== 'call') return at > 0 && last > 0 && isSame(known[last - 1], history[at - 1]);
  const inputs = new Set(known.flatMap((entry) => (isModelOutput(entry) ? [] : entry.identity)));
  if (!history.some(({ identity }) => inputs.has(identity))) return false;
  if (hasRandomId(known[last])) return true;
  const calls = known.filter(({ kind }) => kind === 'call').map(({ identity }) => identity);
  const areIdsUnique = calls.length > 1 && new Set(calls).size === calls.length;
  const isAlike = known[last].placed.block.label === history[at].label && hasSame('tools');
  return isAlike && (areIdsUnique || (shared > 0 && at === last));
}

const SHORTEST_QUOTE = 12;
const LONGEST_QUOTE = 80;

/**
 * A piece of a model's answer by which to know it again as the summary after a compaction. Agents drop the tags around
 * a summary, and the notes before it.
 */
export function quoteFrom(answer: string): string | undefined {
  const lines = answer.slice(answer.indexOf('<summary>') + 1).split(/\n|<?\/?summary>|<\/?analysis>/);
  const longest = lines.reduce((best, line) => (line.trim().length > best.length ? line.trim() : best), '');
  return longest.length >= SHORTEST_QUOTE ? longest.slice(0, LONGEST_QUOTE) : undefined;
}
