import { describeReferencePrice } from '../../core/session/price-wording';
import { formatList, formatUsd, plural } from '../../core/text/format';
import { sumOf } from '../lists';
import type { SessionSpend } from './spending';
import type { Gap } from './summary';

const MODELS_NAMED = 5;

/** Each follows "In 3 sessions, ". */
const GAP_WORDS: Record<Exclude<Gap, 'unpriced'>, string> = {
  counted: 'the file has no token usage, so Spillway counted the text and estimated the cost.',
  unreported: 'some model calls have no token usage, so the real cost was higher.',
  'unreported-summary':
    'the call that wrote a compaction summary has no token usage, so the real cost was higher.',
  'short-output':
    'the agent logged its output tokens before the responses ended, so the real cost was higher.',
  'missing-sub-agent':
    "a sub-agent's file is missing, so only the calls that its parent noted are counted. The session's own page leaves those out.",
  damaged: 'some lines are damaged, and any calls on them are missing.',
};

/** Sentences that say where the figures are not the bill's, or not the workbench's. */
export function describeGaps(sessions: readonly SessionSpend[]): string[] {
  const having = (gap: string): SessionSpend[] =>
    sessions.filter(({ gaps, modelCalls }) => modelCalls > 0 && gaps.includes(gap as Gap));
  const notes = Object.entries(GAP_WORDS).flatMap(([gap, words]) => {
    const { length } = having(gap);
    return length > 0 ? `In ${plural(length, 'session')}, ${words}` : [];
  });

  const unpriced = having('unpriced').flatMap(({ summary }) => summary.models.filter(({ price }) => !price));
  const names = [...new Set(unpriced.map(({ name }) => name || 'calls that name no model'))];
  if (names.length > MODELS_NAMED) names.push(`${names.splice(MODELS_NAMED - 1).length} other models`);
  if (names.length > 0) {
    notes.push(
      `There is no list price for ${formatList(names)}, so the total uses ${describeReferencePrice()}.`,
    );
  }

  const abandonedUsd = sumOf(sessions, (session) => session.abandonedUsd);
  if (abandonedUsd > 0) {
    notes.push(
      `The total includes ${formatUsd(abandonedUsd)} for turns that the user took back. A session's own page leaves those out.`,
    );
  }
  return notes;
}
