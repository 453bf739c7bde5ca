import { z } from 'zod';
import type { Measured } from '../../payload/content';
import { formatInteger, formatPercent } from '../../text/format';

const UNITS = ['tokens', 'characters', 'lines', 'bytes'] as const;
const amount = z.int().nonnegative().optional();

export const shareSchema = z.number().gt(0).max(1);

/** There are several units so that a preset can copy another harness's limit exactly. */
export const sizeLimitSchema = z
  .strictObject({
    tokens: amount.describe('More than this many tokens.'),
    characters: amount.describe('More than this many characters.'),
    lines: amount.describe('More than this many lines.'),
    bytes: amount.describe('More than this many bytes.'),
    shareOfBudget: shareSchema.optional().describe('More than this share of the context limit, from 0 to 1.'),
  })
  .refine((limit) => Object.keys(limit).length > 0, 'Give tokens, characters, lines, bytes or shareOfBudget')
  .describe('The size past which the rule acts. Passing any one limit is enough.');
export type SizeLimit = z.infer<typeof sizeLimitSchema>;

/** The threshold that a text passes, in words, or undefined if it is within all of them. */
export function passedLimit(size: Measured, limit: SizeLimit, budget: number): string | undefined {
  const unit = UNITS.find((name) => size[name] > (limit[name] ?? Infinity));
  if (unit) return `${formatInteger(limit[unit]!)} ${unit}`;
  if (limit.shareOfBudget && size.tokens > limit.shareOfBudget * budget) {
    return `${formatPercent(limit.shareOfBudget)} of the context limit`;
  }
  return undefined;
}

export const bytesPerTokenSchema = z
  .number()
  .min(1)
  .optional()
  .describe(
    'The rule counts this many bytes of a text as a token, as some harnesses do. By default, it counts exactly.',
  );

/** A text's tokens, as a rule counts them. A text that was not recorded has no bytes, so its tokens are used. */
export const tokensBy = ({ bytesPerToken }: { bytesPerToken?: number }, size: Measured): number =>
  bytesPerToken && size.bytes > 0 ? Math.ceil(size.bytes / bytesPerToken) : size.tokens;

export const assumesBudgetSchema = z
  .int()
  .positive()
  .optional()
  .describe(
    "The context limit that this rule's token thresholds were set for. With a smaller one, they shrink in proportion.",
  );
