import { cacheCaveat, costRangeOf, mainPeaks, twoCostsSentence } from '../../../analysis/what-if/figures';
import { controlSentences, costVerdict, reachVerdict } from '../../../analysis/what-if/verdict';
import type { WhatIf } from '../../../analysis/what-if/what-if';
import type { Need, Totals } from '../../../core/session/replay-origin';
import { writeSessionFile } from '../../../core/session/session-file';
import { formatInteger, formatPercent, formatUsd, plural } from '../../../core/text/format';
import { oneLine } from '../../../core/text/strings';
import { STANDARD_STREAM } from '../input';
import { prepareOutput } from '../output-file';
import { formatRows, note, print, printJson, type OutputOptions, type Row } from '../terminal';
import { importWarnings } from '../transcripts/import-warnings';
import { loadTranscript, type ThreadChoice } from '../transcripts/load-transcript';
import { loadWhatIf, type WhatIfOptions } from '../transcripts/load-what-if';
import { findTranscript, pathsToKeep, readFiles } from '../transcripts/transcript-files';

export interface ReplayOptions extends OutputOptions, ThreadChoice, WhatIfOptions {
  policy: string;
  out?: string;
  rank?: boolean;
}

const LOST_SHOWN = 5;
const COLUMN_WIDTH = 14;

export async function replay(path: string, options: ReplayOptions): Promise<void> {
  const { out, json, policy, prices = policy } = options;
  const files = await findTranscript(path);
  const inputs = [...pathsToKeep(files), policy, prices];
  const output = out === undefined ? undefined : await prepareOutput(out, inputs);
  const transcript = await loadTranscript(await readFiles(files), options);
  const result = await loadWhatIf(transcript, options);
  const { session, recorded, replayed, facts, overflows, wholeBlockCostUsd, reportedCostUsd, notes } = result;

  if (json) {
    const overflowStep = overflows.find(({ thread }) => thread === transcript.thread.id)?.step ?? null;
    const { hopefulCostUsd, controls } = result;
    const costs = { hopefulCostUsd, wholeBlockCostUsd, reportedCostUsd, controls };
    printJson({ recorded, replayed, overflowStep, facts, ...costs, notes });
  } else {
    (out === STANDARD_STREAM ? note : print)(summary(result));
  }
  for (const warning of importWarnings(transcript.session.start.origin)) note(warning);

  await output?.write(writeSessionFile(session.events, session.contents.store));
  if (output && !json && out !== STANDARD_STREAM) note(`\nSaved. To see it: spillway open ${out}`);
}

function summary(result: WhatIf): string {
  const { session, facts, needs, notes } = result;
  const counts = Object.entries(facts).map(([state, count]) => `${formatInteger(count)} ${state}`);
  return [
    `${session.start.title}\nContext limit: ${plural(session.budget.tokens, 'token')}`,
    [verdict(result), cacheCaveat(result), reachVerdict(result), ...controlSentences(result)]
      .filter(Boolean)
      .join('\n'),
    [formatRows(comparisonRows(result)), twoCostsSentence(result)].filter(Boolean).join('\n'),
    [`Strings that the agent used again: ${counts.join(', ')}.`, ...lostLines(needs)].join('\n'),
    notes.map((sentence) => `- ${sentence}`).join('\n'),
  ].join('\n\n');
}

function verdict(result: WhatIf): string {
  const { overflows } = result;
  if (overflows.length > 0)
    return `It would have overflowed, at step ${overflows[0].step} of thread ${overflows[0].thread}.`;
  return costVerdict(result).text;
}

function comparisonRows(result: WhatIf): Row[] {
  const { recorded, replayed, reportedCostUsd } = result;
  const peaks = mainPeaks(result);
  const columns = (cells: string[]): string => cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join('');
  const row = (label: string, cell: (totals: Totals) => string): Row => [
    label,
    columns([recorded, replayed].map(cell)),
  ];
  const [hopeful, cautious] = costRangeOf(result).map(formatUsd);
  const rows: Row[] = [
    ['Estimated', columns(['Recorded', 'Replayed'])],
    peaks
      ? ['Main peak', columns(peaks.map(formatInteger))]
      : row('Peak window', ({ peakTokens }) => formatInteger(peakTokens)),
    row('Input tokens', ({ inputTokens }) => formatInteger(inputTokens)),
    row('Cache hits', ({ cachedTokens, inputTokens }) => formatPercent(cachedTokens / (inputTokens || 1))),
    row('Handles', ({ offloads }) => formatInteger(offloads)),
    row('Retrievals', ({ retrievals }) => formatInteger(retrievals)),
    row('Compactions', ({ compactions }) => formatInteger(compactions)),
    ['Cost', columns([formatUsd(recorded.costUsd), cautious])],
  ];
  if (hopeful !== cautious) rows.push(['Hopeful cost', columns(['', hopeful])]);
  return reportedCostUsd === null
    ? rows
    : [...rows, ['Cost as reported', columns([formatUsd(reportedCostUsd)])]];
}

function lostLines(needs: Need[]): string[] {
  const seen = new Set<string>();
  const lost = needs.filter(({ state, text }) => state === 'lost' && !seen.has(text) && seen.add(text));
  const lines = lost
    .slice(0, LOST_SHOWN)
    .map(({ step, thread, text }) => `  Lost at step ${step} of ${thread}: ${oneLine(text, 80)}`);
  return lost.length > LOST_SHOWN
    ? [...lines, `  and ${formatInteger(lost.length - LOST_SHOWN)} more`]
    : lines;
}
