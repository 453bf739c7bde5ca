// What `age` and `clear` share: which blocks are old, and when to look.
import { z } from 'zod';
import type { Block } from '../../session/blocks';
import type { PlacedBlock } from '../../session/thread';
import { formatInteger, formatPercent } from '../../text/format';
import { isChosen, isMovable, toolChoiceShape } from '../block-filters';
import type { Situation } from '../plan';
import { assumesBudgetSchema, bytesPerTokenSchema, shareSchema, tokensBy } from './sizes';

const amount = z.int().nonnegative();

export const oldBlocksSchema = z.strictObject({
  keepNewest: amount.describe('This many of the newest results stay.'),
  keepTokens: amount.optional().describe('So do the newest results that fit in this many tokens.'),
  keep: shareSchema.optional().describe('So does all that is within this newest share of the context limit.'),
  minCharacters: amount.optional().describe('Blocks of up to this many characters stay.'),
  ...toolChoiceShape,
  results: z.boolean().default(true).describe('Old results go.'),
  arguments: z.boolean().default(false).describe('Long arguments of old calls go.'),
  userMessages: z.boolean().default(false).describe('User messages count as results. The latest one stays.'),
  at: shareSchema.optional().describe('Wait until the window reaches this share of the context limit.'),
  overTokens: amount.optional().describe('Wait until the window is over this many tokens.'),
  batchTokens: amount.default(0).describe('Wait until this many tokens can go at once.'),
  bytesPerToken: bytesPerTokenSchema,
  assumesBudget: assumesBudgetSchema,
});
type OldBlocksRule = z.infer<typeof oldBlocksSchema> & { minTokens: number };

const isMessage = (block: Block): boolean => block.kind === 'user' && !block.reminder && !block.memory;

/** The blocks that the rule may replace. There are none until the window has passed the rule's triggers. */
export function oldBlocks(rule: OldBlocksRule, { thread, budget }: Situation): PlacedBlock[] {
  if (thread.tokens < (rule.at ?? 0) * budget || thread.tokens <= (rule.overTokens ?? 0)) return [];
  const question = thread.window.findLast(({ block }) => isMessage(block))?.block;
  return thread.window.slice(0, protectedStart(rule, thread.window, budget)).filter(({ block, from }) => {
    // The model has not seen the newest step's results yet.
    if (from >= thread.nextStep || block.tokens <= rule.minTokens || !isMovable(block)) return false;
    if (block.characters <= (rule.minCharacters ?? 0) || !isChosen(block, rule)) return false;
    if (isMessage(block)) return rule.userMessages && block !== question;
    return (rule.results && block.kind === 'result') || (rule.arguments && block.kind === 'call');
  });
}

function protectedStart(rule: OldBlocksRule, window: readonly PlacedBlock[], budget: number): number {
  const { keepNewest, keepTokens = 0, keep = 0 } = rule;
  let [start, results, resultTokens, tokens] = [window.length, 0, 0, 0];
  for (; start > 0; start--) {
    const { block } = window[start - 1];
    tokens += tokensBy(rule, block);
    const isResult = block.kind === 'result' || (rule.userMessages && isMessage(block));
    if (isResult) resultTokens += tokensBy(rule, block);
    const isProtected =
      results < keepNewest || (keepTokens > 0 && resultTokens <= keepTokens) || tokens <= keep * budget;
    if (!isProtected) break;
    if (isResult) results++;
  }
  return start;
}

/** The opening of an edit's reason, if the rule waited for the window to grow. */
export function triggerPassed({ at, overTokens }: OldBlocksRule): string {
  if (at) return `The window passed ${formatPercent(at)} of the context limit. `;
  return overTokens ? `The window passed ${formatInteger(overTokens)} tokens. ` : '';
}
