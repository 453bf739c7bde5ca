import { auditCompaction } from '../../../analysis/audit';
import { describeReuse } from '../../../analysis/compactions';
import { describeChange, editChange } from '../../../analysis/edit-change';
import { stepFigures } from '../../../analysis/step-figures';
import { shortPaths } from '../../../core/session/labels';
import type { PlacedEdit } from '../../../core/session/thread';
import { formatInteger, plural } from '../../../core/text/format';
import { oneLine } from '../../../core/text/strings';
import type { Transcript } from './load-transcript';

/** Only a few, because each audit reads the whole thread. */
const COMPACTIONS_SHOWN = 4;
const STRINGS_SHOWN = 3;

/** What a thread's compactions dropped, for people. Empty if it has none. */
export async function droppedText(transcript: Transcript): Promise<string> {
  const compactions = transcript.thread.edits.filter(({ edit }) => edit.move === 'compact');
  if (compactions.length === 0) return '';
  const lines = [`Compactions in thread ${transcript.thread.id}`];
  for (const placed of compactions.slice(0, COMPACTIONS_SHOWN))
    lines.push(...(await linesOf(placed, transcript)));
  if (compactions.length > COMPACTIONS_SHOWN)
    lines.push(`And ${compactions.length - COMPACTIONS_SHOWN} more.`);
  return lines.join('\n  ');
}

async function linesOf(placed: PlacedEdit, { session, contents }: Transcript): Promise<string[]> {
  const { losses } = await auditCompaction(session, placed.thread, placed.index, contents);
  const change = editChange(placed, stepFigures(session, session.thread(placed.thread)));
  const sizes = `Step ${placed.step}: ${describeChange(change)}.`;
  if (!losses) return [`${sizes} Its summary cannot be read, so what it dropped is unknown.`];
  const { counts, neededAgain } = losses;
  return [
    `${sizes} It dropped ${plural(counts.lost + counts.reachable, 'exact string')}; the agent used ${formatInteger(neededAgain.length)} of them again.`,
    ...neededAgain
      .slice(0, STRINGS_SHOWN)
      .map((string) => `  ${oneLine(shortPaths(string.text), 60)}: ${describeReuse(string)}`),
  ];
}
