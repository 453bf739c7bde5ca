import { z } from 'zod';
import type { PlacedBlock } from '../../session/thread';
import { isChosen, isMovable, isToolOutput, toolChoiceShape } from '../block-filters';
import { POINTER_STYLES, type Plan, type Situation } from '../plan';
import { excerptSchema } from '../produce/excerpt';
import { passedLimit, shareSchema, sizeLimitSchema } from './sizes';

const STYLES = [...POINTER_STYLES, 'preview'] as const;

export const pointerTokensSchema = z
  .int()
  .min(20)
  .default(400)
  .describe("A digest pointer's limit, in tokens.");

export const offloadSchema = z.strictObject({
  type: z.literal('offload').describe('As a large result arrives, it goes behind a handle.'),
  over: sizeLimitSchema,
  ...toolChoiceShape,
  pointer: z
    .enum(STYLES)
    .default('digest')
    .describe(
      'What takes its place: a digest; a digest that names no reader; only the handle; or a preview of its ends.',
    ),
  pointerTokens: pointerTokensSchema,
  pointerGrowth: z
    .strictObject({
      shareOfResult: shareSchema.describe("The limit grows to this share of the result's tokens."),
      shareOfBudget: shareSchema.describe('It grows no further than this share of the context limit.'),
    })
    .optional()
    .describe('A larger result gets a larger pointer, but never a limit below pointerTokens.'),
  proseDigest: z
    .enum(['code', 'model'])
    .optional()
    .describe(
      'With "model", a language model also says what a prose payload is about. By default, only code digests it.',
    ),
  preview: excerptSchema.optional().describe('What a preview shows. By default, the first 10 lines.'),
  perTool: z
    .record(z.string(), z.enum(['inline', ...STYLES]))
    .default({})
    .describe("For a tool's name: its own kind of pointer, or inline to leave its results alone."),
  keepSource: z
    .boolean()
    .optional()
    .describe('A read of a source file stays whole, because an agent edits a file by quoting it exactly.'),
  userMessages: z.boolean().default(false).describe('Large user messages go too.'),
  userMessagesOver: sizeLimitSchema
    .optional()
    .describe('User messages go if they pass this size of their own.'),
  evict: z.boolean().default(true).describe('If false, a copy is stored and the result stays in the window.'),
});

const FIRST_LINES = { head: { lines: 10 }, lineCharacters: 1000 };

type OffloadRule = z.infer<typeof offloadSchema>;

function pointerLimit({ pointerTokens, pointerGrowth }: OffloadRule, tokens: number, budget: number): number {
  if (!pointerGrowth) return pointerTokens;
  const grown = Math.min(pointerGrowth.shareOfResult * tokens, pointerGrowth.shareOfBudget * budget);
  return Math.max(pointerTokens, Math.floor(grown));
}

export function planOffload(
  rule: OffloadRule,
  arrived: PlacedBlock,
  { budget }: Situation,
): Plan | undefined {
  const { block } = arrived;
  const forMessages = rule.userMessagesOver ?? (rule.userMessages && rule.over);
  const over = block.kind === 'user' ? isMovable(block) && forMessages : isToolOutput(block) && rule.over;
  if (!over) return;
  const tool = block.call?.tool ?? '';
  const style = Object.hasOwn(rule.perTool, tool) ? rule.perTool[tool] : rule.pointer;
  const limit = passedLimit(block, over, budget);
  if (!limit || style === 'inline' || !isChosen(block, rule)) return;
  if (!rule.evict) return { move: 'copy', block: arrived };
  return {
    move: 'offload',
    why: `It is over ${limit}.`,
    blocks: [arrived],
    standIn:
      style === 'preview'
        ? { form: 'pointer', style, excerpt: rule.preview ?? FIRST_LINES }
        : {
            form: 'pointer',
            style,
            maxTokens: pointerLimit(rule, block.tokens, budget),
            ...(rule.proseDigest === 'model' && { asksModel: true }),
          },
  };
}
