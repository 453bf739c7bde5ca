import type { FindingKind } from '@/lib/analysis/findings/finding';
import type { TraceRange } from '@/lib/analysis/trace';
import { basisOfStep, type StepFigures } from '@/lib/analysis/step-figures';
import type { ContextToolName } from '@/lib/agent/abilities/settings';
import type { Block } from '@/lib/core/session/blocks';
import type { Budget, StopReason } from '@/lib/core/session/events';
import { shortCallLabel } from '@/lib/core/session/labels';
import { EARLIER_THREAD } from '@/lib/core/session/lineage';
import { isSideCall } from '@/lib/core/session/other-agents';
import type { Session } from '@/lib/core/session/session';
import { stepOfBlock, type PlacedBlock, type PlacedEdit, type Thread } from '@/lib/core/session/thread';
import type { Basis } from '@/lib/core/session/totals';
import { formatPercent, formatTokens, plural } from '@/lib/core/text/format';

export const STOP_WORDS: Record<StopReason, string> = {
  answered: 'answered',
  unanswered: 'could not answer',
  overflow: 'overflowed the window',
  'step-limit': 'reached a limit',
  'no-progress': 'stopped making progress',
  cancelled: 'cancelled',
  error: 'stopped by an error',
};

export function outcomeWords(stop: StopReason, passed: boolean | null | undefined): string {
  if (stop !== 'answered' || passed == null) return STOP_WORDS[stop];
  return passed ? 'answer correct' : 'answer wrong';
}

export function threadHeading(session: Session, thread: Thread): string {
  if (thread === session.main) return session.start.title;
  if (isSideCall(thread)) return thread.title;
  return `${thread.id === EARLIER_THREAD ? 'First session' : 'Sub-agent'}: ${thread.title}`;
}

export const BUDGET_SOURCES: Record<Budget['source'], string> = {
  default: 'assumed',
  user: 'set by you',
  scenario: "the scenario's own",
  file: 'from the file',
  server: "to fit the server's context window",
  model: "the model's own",
};

export const KIND_NAMES: Record<Block['kind'], string> = {
  system: 'System text',
  tools: 'Tool definitions',
  user: 'User message',
  assistant: 'Assistant message',
  reasoning: 'Reasoning',
  call: 'Call',
  result: 'Result',
  summary: 'Summary',
};

export const FINDING_NAMES: Record<FindingKind, string> = {
  loop: 'Loop',
  'failure-streak': 'Failing calls',
  interruption: 'Interrupted',
  'fixed-overhead': 'Fixed overhead',
  'noisy-command': 'Noisy command',
  'oversized-result': 'Oversized result',
  'oversized-retrieval': 'Oversized retrieval',
  'repeated-fetch': 'Repeated fetch',
  'unopened-handle': 'Unopened handle',
  'vague-pointer': 'Vague pointer',
  'no-reader': 'No way to read back',
  'copy-not-evicted': 'Stored, but not removed',
  'lost-handle': 'Lost handle',
  'pointless-offload': 'Pointless offload',
  'stale-copy': 'Stale copy',
  'lost-update': 'Lost update',
  'cache-break': 'Cache break',
  'compounded-summary': 'Summary of a summary',
};

export const NO_FINDINGS =
  'Nothing stands out. Spillway looked for loops, failing calls, oversized results, repeated work and other waste.';

/** A count that had to split a huge run is marked as approximate. */
export const tokenCount = ({ tokens, approximate }: Pick<Block, 'tokens' | 'approximate'>): string =>
  `${approximate ? '≈' : ''}${formatTokens(tokens)}`;

/** A stored handle's name is long so that it cannot be guessed. Its start is enough to tell it from others. */
export const shortHandles = (text: string): string => text.replace(/\b(h_[0-9a-f]{4})[0-9a-f]{16}\b/g, '$1…');

export function blockTitle(block: Block): string {
  if (block.call) return shortHandles(shortCallLabel(block.label)).replace(/^(mcp__)?spillway_+/, '');
  return (
    block.label || (block.opaque?.length ? `${KIND_NAMES[block.kind]} (${block.opaque[0].type})` : '(empty)')
  );
}

export const stepSpan = (first: number, last: number): string =>
  first === last ? `step ${first}` : `steps ${first}–${last}`;

/** "steps 2–17": when these blocks first arrived. */
export function arrivalSpan(blocks: readonly PlacedBlock[]): string {
  const steps = blocks.map(stepOfBlock).sort((a, b) => a - b);
  return stepSpan(steps[0], steps.at(-1)!);
}

export const MOVE_VERBS: Record<PlacedEdit['edit']['move'], string> = {
  offload: 'Offloaded',
  truncate: 'Truncated',
  age: 'Aged out',
  clear: 'Cleared',
  compact: 'Compacted',
  rewrite: 'Rewrote',
};

const isReminder = ({ removed, inserted }: PlacedEdit): boolean =>
  removed.length === 0 && inserted.length > 0 && inserted.every(({ block }) => block.reminder);

const readsFilesIn = ({ inserted }: PlacedEdit): boolean =>
  inserted.length > 0 && inserted.every(({ block }) => block.pinned && block.memory?.tier === 'file');

export function editVerb(placed: PlacedEdit): string {
  if (isReminder(placed)) return 'Reminded';
  return readsFilesIn(placed) ? 'Read in' : (contextToolVerb(placed) ?? MOVE_VERBS[placed.edit.move]);
}

export function editObject(placed: PlacedEdit): string {
  const { edit, removed, inserted } = placed;
  if (isReminder(placed)) return 'the model';
  if (inserted.length === 1 && inserted[0].block.pinned && inserted[0].block.memory)
    return inserted[0].block.label;
  if (readsFilesIn(placed)) return 'memory files';
  if (contextToolVerb(placed)) {
    const history = removed.slice(0, -2);
    return history.length > 0 ? plural(history.length, 'block') : 'the window';
  }
  if (removed.length === 0) return 'the window';
  return removed.length === 1 && edit.move !== 'compact'
    ? blockTitle(removed[0].block)
    : plural(removed.length, 'block');
}

export const editTitle = (placed: PlacedEdit): string => `${editVerb(placed)} ${editObject(placed)}`;

export const BASIS_WORDS: Record<Basis, string> = {
  counted: 'counted by Spillway',
  reported: 'reported by the provider',
  estimated: 'estimated by a what-if',
};

/** The sentence that says where a figure's tokens came from. */
export const basisSentence = (basis: Basis): string => `These tokens were ${BASIS_WORDS[basis]}.`;

export const sizeBasis = (figures: StepFigures): string =>
  `${BASIS_WORDS[basisOfStep(figures)]}${figures.step.refused ? ', and too large to send' : ''}`;

export const PROPOSERS = {
  harness: 'the agent’s own program',
  policy: 'the policy',
  model: 'the model',
  user: 'the user',
};

export function traceSentence(range: TraceRange): string {
  const { fromStep, toStep, state, handle, uncertain, expired, cause } = range;
  const words = {
    visible: 'visible in the window',
    reachable: `reachable through ${handle ?? 'a handle'}`,
    lost: expired ? `lost, since ${expired} expired` : 'lost',
  };
  const why = cause ? ` ${MOVE_VERBS[cause.move]} by ${PROPOSERS[cause.by]}. ${cause.why}` : '';
  return `At ${stepSpan(fromStep, toStep)}: ${words[state]}${uncertain ? ', unless a summary that we cannot read kept it' : ''}.${why}`;
}

export function cacheSentence({ usage, step }: StepFigures, basis: Basis): string {
  if (step.refused) return 'No call was made.';
  if (step.skipped) return 'No call is made: this step only called readers that the policy does not need.';
  if (!usage?.input || usage.cacheRead === undefined) return 'No cache figures were reported.';
  const share = formatPercent(usage.cacheRead / usage.input);
  const missed = plural(usage.input - usage.cacheRead, 'token');
  const source = basis === 'reported' ? 'The provider reported' : 'Spillway estimates';
  return `${source} that ${share} of the input came from the prompt cache, and ${missed} did not.`;
}

const VERBS: Partial<Record<ContextToolName, string>> = {
  edit_context: 'Edited',
  compact: 'Compacted',
  rewrite_state: 'Restated',
  hide_fragment: 'Hid',
  restore_fragment: 'Restored',
  return: 'Folded',
};

/** The verb for an edit that the model made with a context tool. The edit's last removed block names that tool. */
function contextToolVerb({ edit, removed, inserted }: PlacedEdit): string | undefined {
  if (edit.by !== 'model' || !inserted.at(-1)?.block.reminder) return undefined;
  return VERBS[removed.at(-1)?.block.call?.tool as ContextToolName];
}

/** Whether the timeline draws an edit like a compaction. A model's line edits can shrink the window as much. */
export const isDrop = (placed: PlacedEdit): boolean =>
  placed.edit.move === 'compact' ||
  (contextToolVerb(placed) === VERBS.edit_context && placed.tokensAfter < placed.tokensBefore);
