import { z } from 'zod';
import { isModelOutput } from '../../session/categories';
import { tokensIn, type PlacedBlock } from '../../session/thread';
import { formatInteger, formatPercent } from '../../text/format';
import type { CompactPlan, Situation } from '../plan';
import { assumesBudgetSchema, bytesPerTokenSchema, shareSchema, tokensBy } from './sizes';

/** Compacting less than this share would only have to be done again a step later. */
const SMALLEST_WORTHWHILE_SHARE = 0.2;

const amount = z.int().nonnegative().optional();
const shareOrNone = z.number().min(0).max(1);

type Sizes = Pick<Situation, 'thread' | 'budget' | 'ratio' | 'cache'>;

export const compactSchema = z.strictObject({
  type: z.literal('compact').describe('When the window fills, a summary takes the place of its history.'),
  at: shareSchema.describe('The share of the context limit at which it acts, from 0 to 1.'),
  reserveTokens: amount.describe('It acts this many tokens short of that share.'),
  keep: shareOrNone.default(0.1).describe('The newest turns stay, up to this share of the context limit.'),
  keepTokens: amount.describe('Or up to this many tokens, if that is more.'),
  keepHistory: shareSchema.optional().describe('Or up to this share of the history, if that is more.'),
  keepLastTurn: z.boolean().default(true).describe('The very newest turn stays, whatever its size.'),
  keepUserTokens: amount.describe(
    'The newest user messages stay, up to this many tokens, ahead of the summary.',
  ),
  summaryTokens: z.int().min(20).default(2000).describe("The limit of the summary's prose, in tokens."),
  archive: z
    .boolean()
    .default(false)
    .describe('What is removed stays behind a handle that the summary names.'),
  carryHandles: shareOrNone
    .default(0)
    .describe('The share of the context limit for listing the other handles in the summary. 0 drops them.'),
  scrubHandles: z.boolean().default(false).describe("Blanks out any handle that the summary's prose quotes."),
  bytesPerToken: bytesPerTokenSchema.describe(
    'In choosing what stays, this many bytes count as a token, as in some harnesses. By default, it counts exactly.',
  ),
  assumesBudget: assumesBudgetSchema,
});
type CompactRule = z.infer<typeof compactSchema>;

/** When the window fills, a summary takes the place of all but pinned blocks and the newest turns. */
export function planCompact(rule: CompactRule, situation: Sizes): CompactPlan | undefined {
  const { thread, budget } = situation;
  const trigger = rule.at * budget - (rule.reserveTokens ?? 0);
  if (thread.tokens < trigger) return;
  const blocks = oldHistory(rule, situation);
  const tokens = tokensIn(blocks);
  if (tokens === 0 || (thread.tokens <= budget && tokens < SMALLEST_WORTHWHILE_SHARE * budget)) return;
  const limit = rule.reserveTokens
    ? `${formatInteger(Math.max(0, trigger))} tokens`
    : `${formatPercent(rule.at)} of the context limit`;
  return {
    move: 'compact',
    why: `The window passed ${limit}.`,
    blocks,
    summaryTokens: Math.min(rule.summaryTokens, Math.floor(tokens / 4)),
    archive: rule.archive,
    handleTokens: Math.floor(Math.min(rule.carryHandles * budget, tokens / 3)),
    scrubHandles: rule.scrubHandles,
    summaryLast: rule.keepUserTokens !== undefined,
  };
}

function oldHistory(rule: CompactRule, { thread, budget, ratio }: Sizes): PlacedBlock[] {
  const { window } = thread;
  const history = window.reduce((total, { block }) => total + (block.pinned ? 0 : tokensBy(rule, block)), 0);
  const keepTokens = Math.max(
    (rule.keep * budget) / ratio,
    rule.keepTokens ?? 0,
    (rule.keepHistory ?? 0) * history,
  );
  const messages = newestUserMessages(window, rule);
  const old = new Set(
    window
      .slice(0, tailStart(window, keepTokens, rule))
      .filter((placed) => !placed.block.pinned && !messages.has(placed)),
  );
  return [...old].filter(({ block }) => {
    const { call, result } = block.call ? thread.pair(block.call.pair) : {};
    return [call, result].every((half) => !half || half.removedBy || old.has(half));
  });
}

/** The newest message is always kept, whatever its size, because the model is working on it. */
function newestUserMessages(window: readonly PlacedBlock[], rule: CompactRule): Set<PlacedBlock> {
  const kept = new Set<PlacedBlock>();
  let tokens = 0;
  for (const placed of window.filter(({ block }) => block.kind === 'user' && !block.reminder).reverse()) {
    tokens += tokensBy(rule, placed.block);
    if (tokens > (rule.keepUserTokens ?? 0) && kept.size > 0) break;
    kept.add(placed);
  }
  return kept;
}

/** The index from which whole turns are kept, within `keepTokens`. */
function tailStart(window: readonly PlacedBlock[], keepTokens: number, rule: CompactRule): number {
  let start = window.length;
  let tokens = 0;
  for (let index = window.length - 1; index > 0; index--) {
    const { block } = window[index];
    tokens += tokensBy(rule, block);
    if (tokens > keepTokens && (start < window.length || !rule.keepLastTurn)) break;
    if (
      (block.kind === 'user' && !block.reminder) ||
      (isModelOutput(block) && !isModelOutput(window[index - 1].block))
    )
      start = index;
  }
  return start;
}
