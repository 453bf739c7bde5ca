import { z } from 'zod';
import { payloadIdSchema } from './store';

const count = z.int().nonnegative();

/** Where a text is. Only short texts are in the log itself. */
export const contentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('inline'), text: z.string() }),
  z.object({
    type: z.literal('stored'),
    payload: payloadIdSchema,
    /** Bytes `[start, end)` of a payload that packs many texts. Absent for a whole payload. */
    range: z.tuple([count, count]).optional(),
  }),
  z.object({ type: z.literal('missing') }),
]);
export type Content = z.infer<typeof contentSchema>;

/** A text's place and its size in every unit that a rule may use. */
export const measuredSchema = z.object({
  content: contentSchema,
  tokens: count,
  approximate: z.literal(true).optional(),
  bytes: count,
  lines: count,
  /** Unicode code points. */
  characters: count,
});
export type Measured = z.infer<typeof measuredSchema>;

export const INLINE_BYTES = 256;

export const MISSING: Measured = {
  content: { type: 'missing' },
  tokens: 0,
  bytes: 0,
  lines: 0,
  characters: 0,
};

/** Just the `Measured` fields of a block or handle. */
export function measuredOf({ content, tokens, approximate, bytes, lines, characters }: Measured): Measured {
  return { content, tokens, ...(approximate && { approximate }), bytes, lines, characters };
}
