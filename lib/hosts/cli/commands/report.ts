import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildReport, type ReportSource } from '../../../analysis/report/build-report';
import { MASK } from '../../../core/text/mask';
import { MASKING_CAVEAT } from '../../../analysis/report/report';
import { reportFile, TEMPLATE_NAME } from '../../../analysis/report/report-file';
import { InputError } from '../../../core/text/errors';
import { formatBytes, plural } from '../../../core/text/format';
import { oneLine, toUtf8 } from '../../../core/text/strings';
import { SCENARIO_CARDS } from '../../../demo/scenarios/catalogue';
import { STANDARD_STREAM } from '../input';
import { prepareOutput } from '../output-file';
import { note, print, printJson, type OutputOptions } from '../terminal';
import { importWarnings } from '../transcripts/import-warnings';
import { loadTranscript, type ThreadChoice } from '../transcripts/load-transcript';
import { underPolicy, type WhatIfOptions } from '../transcripts/load-what-if';
import { findTranscript, pathsToKeep, readFiles } from '../transcripts/transcript-files';

export interface ReportCommandOptions extends OutputOptions, ThreadChoice, WhatIfOptions {
  out: string;
  title?: string;
  includeText?: boolean;
  includeNotes?: boolean;
}

const PREVIEWED = 12;
const LINE_LENGTH = 100;

/** `app` is the folder of the built workbench, which has the viewer. */
export async function report(app: string, path: string, options: ReportCommandOptions): Promise<void> {
  const { out, json, policy = path, title, includeText = false, includeNotes, thread } = options;
  const files = await findTranscript(path);
  const output = await prepareOutput(out, [...pathsToKeep(files), policy]);
  const template = await readFile(join(app, TEMPLATE_NAME), 'utf8').catch(() => {
    throw new InputError(`The app is not built: ${app} has no ${TEMPLATE_NAME}. Run "npm run build" first.`);
  });
  const recorded = await loadTranscript(await readFiles(files), options);
  const replayed = await underPolicy(recorded, options);
  const sources: ReportSource[] = replayed === recorded ? [recorded] : [recorded, replayed];
  const built = await buildReport(sources, {
    title,
    includeText,
    includeNotes,
    thread,
    scenarios: SCENARIO_CARDS,
  });

  for (const warning of importWarnings(recorded.session.start.origin)) note(warning);
  const hasNotes = !!includeNotes && built.annotationCount > 0;
  if (includeText || hasNotes) note(preview(built.quoted));
  if (includeNotes && !hasNotes)
    note('There are no notes to include. Only a .spillway file that the workbench exported has any.');
  if (!includeNotes && built.annotationCount > 0)
    note(
      `The report leaves out ${plural(built.annotationCount, 'note')}. To include notes, add --include-notes.`,
    );
  const bytes = toUtf8(await reportFile(template, built.report));
  await output.write([bytes]);

  if (json) printJson({ out, bytes: bytes.length, includesText: includeText, quoted: built.quoted });
  else if (out !== STANDARD_STREAM) {
    const holds =
      includeText || hasNotes ? 'Read it before you share it.' : 'It has no payloads and no message text.';
    print(`Wrote ${out} (${formatBytes(bytes.length)}). ${holds}`);
  }
}

/** Lists texts with a masked secret first, and shows each from just before the mask. */
function preview(quoted: string[]): string {
  const masked = quoted.filter((text) => text.includes(MASK));
  const lines = [...masked, ...quoted.filter((text) => !text.includes(MASK))]
    .slice(0, PREVIEWED)
    .map(
      (text) => `  ${oneLine(text.slice(Math.max(0, text.indexOf(MASK) - LINE_LENGTH / 2)), LINE_LENGTH)}`,
    );
  const more = quoted.length - lines.length;
  return [
    `The report quotes ${plural(quoted.length, 'text')}, with likely secrets masked in ${masked.length}:`,
    ...lines,
    ...(more > 0 ? [`  And ${plural(more, 'other')}, which --json lists.`] : []),
    MASKING_CAVEAT,
  ].join('\n');
}
