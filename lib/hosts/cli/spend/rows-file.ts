import { toCsv, toParquet } from '../../../analysis/spend/call-files';
import { callRows } from '../../../analysis/spend/call-rows';
import type { SessionSpend } from '../../../analysis/spend/spending';
import type { SessionSummary } from '../../../analysis/spend/summary';
import { plural } from '../../../core/text/format';
import { prepareOutput } from '../output-file';
import { note } from '../terminal';

/** `summaries` are all that were read, since none of their files may be replaced. */
export async function writeRows(
  path: string,
  sessions: readonly SessionSpend[],
  summaries: readonly SessionSummary[],
  otherInputs: string[],
): Promise<void> {
  const files = summaries.flatMap(({ source }) => ('files' in source ? source.files : []));
  const output = await prepareOutput(path, [...files, ...otherInputs]);
  const rows = await callRows(sessions);
  await output.write([/\.csv$/i.test(path) ? Buffer.from(toCsv(rows)) : toParquet(rows)]);
  note(`Wrote ${plural(rows.length, 'row')} to ${path}.`);
}
