import { z } from 'zod';
import type { PlacedBlock } from '../../session/thread';
import { isMovable, isToolOutput } from '../block-filters';
import { POINTER_STYLES, type ReplacePlan, type Situation } from '../plan';
import { pointerTokensSchema } from './offload';

export const spillSchema = z.strictObject({
  type: z
    .literal('spill')
    .describe('If the window is over the context limit, its largest blocks are offloaded.'),
  pointer: z
    .enum(POINTER_STYLES)
    .default('digest')
    .describe('What takes their place: a digest; a digest that names no reader; or only the handle.'),
  pointerTokens: pointerTokensSchema,
});

/** While the window is over the budget, its largest results, user messages and arguments are offloaded. */
export function planSpill(
  rule: z.infer<typeof spillSchema>,
  { thread, budget, ratio }: Situation,
): ReplacePlan | undefined {
  let excess = (thread.tokens - budget) / ratio;
  if (excess <= 0) return;
  const largestFirst = thread.window
    .filter(({ block }) => isToolOutput(block) || (['user', 'call'].includes(block.kind) && isMovable(block)))
    .sort((a, b) => b.block.tokens - a.block.tokens);
  const blocks: PlacedBlock[] = [];
  for (const placed of largestFirst) {
    if (excess <= 0 || placed.block.tokens <= rule.pointerTokens) break;
    blocks.push(placed);
    excess -= placed.block.tokens - rule.pointerTokens;
  }
  if (blocks.length === 0) return;
  return {
    move: 'offload',
    why: 'The window was over the context limit.',
    blocks,
    standIn: { form: 'pointer', style: rule.pointer, maxTokens: rule.pointerTokens },
  };
}
