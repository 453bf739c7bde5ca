// Whether a transcript's usage is complete. Claude Code often keeps only the usage that came as a response began.
import { formatInteger, formatUsd, plural } from '../text/format';
import type { Totals } from './replay-origin';

/** Two tokenizers differ by less than this factor, except on a text of a few tokens. */
const WIDEST_RATIO = 2;
const FEW_TOKENS = 10;
/** A response that the user cut off now and then is not worth a warning. */
const NOTABLE_SHARE = 0.05;

/** The output tokens that one call's usage leaves out, given our count of its response. Usually 0. */
export const missingOutput = (reported: number, counted: number): number =>
  counted > reported * WIDEST_RATIO && counted - reported > FEW_TOKENS ? counted - reported : 0;

/** Whether the `missingOutput` of some calls, summed, is enough to make their reported output misleading. */
export const isOutputIncomplete = (reported: number, missing: number): boolean =>
  missing > (reported + missing) * NOTABLE_SHARE;

/** Why the reported output is too low, if it is. */
export function outputWarning({ outputTokens, missingOutput: missing }: Totals): string | undefined {
  return (
    missing &&
    `The transcript reports ${plural(outputTokens, 'output token')}, which is too few: the usage of ` +
      `${plural(missing.calls, 'call')} was recorded before the response was complete. We count ` +
      `${formatInteger(missing.tokens)} more in their text, which would add ${missing.costUsd < 0.001 ? 'under $0.001' : formatUsd(missing.costUsd)} to the cost.`
  );
}

export const unreportedWarning = ({ unreportedCalls: calls }: Totals): string | undefined =>
  calls ? `${plural(calls, 'call')} had no usage, and ${calls === 1 ? 'adds' : 'add'} nothing.` : undefined;

/** Every reason why the totals are less than what was really used, a sentence each. */
export const usageWarnings = (totals: Totals): string[] =>
  [outputWarning(totals), unreportedWarning(totals)].filter((warning) => warning !== undefined);

/** Marks an output or a cost that is known to be too low. */
export const orMore = (figure: string, { missingOutput: missing }: Totals): string =>
  missing ? `${figure} or more` : figure;
