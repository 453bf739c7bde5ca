import { z } from 'zod';
import { formatCompact, formatPercent } from '../../text/format';
import type { ReplacePlan, Situation } from '../plan';
import { oldBlocks, oldBlocksSchema, triggerPassed } from './old-blocks';
import { shareSchema, tokensBy } from './sizes';

/** About what a one-line reference costs. */
const REFERENCE_TOKENS = 40;

export const ageSchema = z.strictObject({
  type: z.literal('age').describe('Old results become one-line references to a handle, so nothing is lost.'),
  ...oldBlocksSchema.shape,
  minTokens: z.int().min(REFERENCE_TOKENS).default(150).describe('Blocks of up to this many tokens stay.'),
  paybackSteps: z
    .int()
    .positive()
    .optional()
    .describe(
      'While the cache is warm, wait until the saving over this many steps pays for writing it again.',
    ),
  whenFull: z
    .strictObject({
      at: shareSchema.describe('The share of the context limit at which the window counts as full.'),
      downTo: shareSchema.describe('The share of the context limit that ageing must bring it down to.'),
    })
    .optional()
    .describe('When the window is full, stop waiting if ageing makes enough room.'),
});
type AgeRule = z.infer<typeof ageSchema>;

export function planAge(rule: AgeRule, situation: Situation): ReplacePlan | undefined {
  const blocks = oldBlocks(rule, situation);
  const freed = blocks.reduce((total, { block }) => total + tokensBy(rule, block) - REFERENCE_TOKENS, 0);
  const why = blocks.length > 0 && reasonToAge(rule, freed * situation.ratio, situation);
  return why ? { move: 'age', why, blocks, standIn: { form: 'reference' } } : undefined;
}

function reasonToAge(rule: AgeRule, freed: number, { thread, budget, cache }: Situation): string | undefined {
  const left = thread.tokens - freed;
  const { whenFull, paybackSteps } = rule;
  if (whenFull && thread.tokens >= whenFull.at * budget && left <= whenFull.downTo * budget) {
    return `The window passed ${formatPercent(whenFull.at)} of the context limit, and ageing makes enough room.`;
  }
  if (freed < rule.batchTokens) return;
  const what = rule.userMessages ? 'history' : rule.results ? 'results' : 'arguments';
  const saving = `${triggerPassed(rule)}About ${formatCompact(freed)} tokens of old ${what} can go`;
  if (!paybackSteps) return `${saving}.`;
  if (!cache.isWarm) return `${saving}, and there is no cache to break.`;
  const { cacheRead, cacheWrite } = cache.price;
  const paysBack = freed * cacheRead * paybackSteps >= left * (cacheWrite - cacheRead);
  return paysBack ? `${saving}, which pays for the broken cache within ${paybackSteps} steps.` : undefined;
}
