import type { Story } from '@/lib/analysis/comparison/story';
import { formatBytes } from '@/lib/core/text/format';

export const theKeyLines = (count: number): string =>
  count === 1 ? 'the line that matters' : `the ${count} lines that matter`;

/** What one side's policy did with the story's large result, in a sentence. */
export function describeTreatment({ treatments, keyLines, result }: Story, side: number): string {
  const treatment = treatments.find((each) => each.side === side);
  const size = formatBytes(result.bytes);
  if (!treatment) return `Never got the ${size}.`;
  const { form, keyLinesShown, tokensRead } = treatment;
  if (form === 'overflow') return `Could not fit the ${size} into a request.`;
  if (form === 'whole') return `Sent all ${size}.`;
  const share = keyLinesShown === keyLines.length ? 'with' : keyLinesShown > 0 ? 'with some of' : 'without';
  const lines = keyLines.length > 0 ? ` ${share} ${theKeyLines(keyLines.length)}` : '';
  const fate = tokensRead === undefined ? 'Cut' : 'Stored';
  const sent = `${fate} the ${size}, and sent a ${form === 'pointer' ? 'note' : 'piece'}${lines}.`;
  if (tokensRead === undefined) return `${sent} The rest was lost.`;
  return keyLinesShown < keyLines.length && tokensRead > 0 ? `${sent} The agent had to look it up.` : sent;
}
