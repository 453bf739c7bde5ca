import { callCountSentence } from '../../../analysis/call-counts';
import type { Finding } from '../../../analysis/findings/finding';
import { findingsOf } from '../../../analysis/findings/findings';
import { savingOf } from '../../../analysis/saving';
import { placeAnnotations } from '../../../core/session/annotations';
import type { FileCounts, ImportedFile } from '../../../core/session/events';
import { shortCallLabel } from '../../../core/session/labels';
import type { Session } from '../../../core/session/session';
import { actionsOf, type PlacedBlock, type Thread } from '../../../core/session/thread';
import { totalsOf } from '../../../core/session/totals';
import { formatCompact, plural } from '../../../core/text/format';
import { shellWord } from '../../../core/text/shell';
import { oneLine } from '../../../core/text/strings';
import { describeCounts } from '../../../import/file-counts';
import { formatRows, note, print, printJson, type OutputOptions, type Row } from '../terminal';
import { totalsRows } from '../totals-rows';
import { droppedText } from '../transcripts/dropped-text';
import { findingsText } from '../transcripts/findings-text';
import { importWarnings } from '../transcripts/import-warnings';
import {
  firstRunNote,
  loadTranscript,
  type ThreadChoice,
  type Transcript,
} from '../transcripts/load-transcript';
import { liveOriginRows } from '../transcripts/stored-session';
import { findTranscript, readFiles } from '../transcripts/transcript-files';

const SAVED_FORMAT = 'spillway';
const RESULTS_LISTED = 5;
const LABEL_LENGTH = 72;

type FileFigures = Pick<ImportedFile, 'name' | 'format' | 'counts' | 'skipped'>;

export async function inspect(path: string, options: OutputOptions & ThreadChoice): Promise<void> {
  const files = await readFiles(await findTranscript(path));
  // This is the command that lists the runs, so it needs no choice among them.
  const { run = 1 } = options;
  const transcript = await loadTranscript(files, { ...options, run });
  const { session, contents, runs } = transcript;
  const { origin } = session.start;
  const file: FileFigures =
    runs && origin.type === 'import'
      ? origin.files[0]
      : { name: files[0].name, format: SAVED_FORMAT, counts: countLog(session), skipped: [] };
  const findings = (await findingsOf(session, contents)).filter(
    ({ thread }) => thread === (options.thread ?? thread),
  );

  if (options.json) {
    const threads = [...session.threads.values()].map((thread) => ({
      id: thread.id,
      steps: stepsOf(thread),
    }));
    const choice =
      runs && runs.length > 1 ? { run, runs: runs.map(({ title, steps }) => ({ title, steps })) } : undefined;
    const notes = notesOf(transcript);
    const live = origin.type === 'live' ? { origin } : undefined;
    printJson({
      ...choice,
      format: file.format,
      ...live,
      ...file.counts,
      threads,
      skipped: file.skipped,
      findings,
      ...(notes.length > 0 && { notes }),
      saving: savingOf(session),
    });
    if (choice && !options.run) note(firstRunNote(choice.runs.length));
    for (const warning of importWarnings(origin)) note(warning);
  } else {
    print(await summary(transcript, file, findings, path, run));
  }
}

const notesOf = ({
  session,
  annotations = [],
}: Transcript): { thread: string; step: number; text: string }[] =>
  placeAnnotations(session, annotations).map(({ thread, step, text }) => ({ thread, step, text }));

const stepsOf = (thread: Thread): number => thread.steps.filter((step) => !step.refused).length;

const actionsOfKind = (thread: Thread, kind: 'call' | 'result'): PlacedBlock[] =>
  actionsOf(thread).filter(({ block }) => block.kind === kind);

function countLog(session: Session): FileCounts {
  const threads = [...session.threads.values()];
  const results = threads.flatMap((thread) => actionsOfKind(thread, 'result'));
  const reported = threads.flatMap((thread) => thread.steps.map(({ usage }) => usage?.input ?? 0));
  const { steps, compactions } = totalsOf(session);
  return {
    modelCalls: steps,
    toolCalls: threads.flatMap((thread) => actionsOfKind(thread, 'call')).length,
    toolResults: results.length,
    compactions,
    peakReportedInputTokens: reported.reduce((peak, input) => Math.max(peak, input), 0) || null,
    largestToolResultChars: results.reduce((most, { block }) => Math.max(most, block.characters), 0),
  };
}

/** The arguments that name this run again, to paste into a shell. */
function argumentsFor(path: string, run: number): string {
  const word = shellWord(path);
  return run > 1 ? `${word} --run ${run}` : word;
}

async function summary(
  transcript: Transcript,
  file: FileFigures,
  findings: Finding[],
  path: string,
  run: number,
): Promise<string> {
  const { session, thread, runs = [] } = transcript;
  const { title, model, policy, origin } = session.start;
  const about = [file.format, model, policy && `policy ${policy.id}`, session.stop?.reason].filter(Boolean);
  const threads = [...session.threads.values()];

  return [
    `${title}\n${about.join(' · ')}`,
    section(
      'Notes',
      notesOf(transcript).map((each) => [
        `Step ${each.step}${each.thread === session.main.id ? '' : ` of ${each.thread}`}`,
        oneLine(each.text, each.text.length),
      ]),
    ),
    section('Where it came from', liveOriginRows(origin)),
    section(
      `The whole of ${file.name}`,
      describeCounts(file.counts, transcript.runs && callCountSentence(session)),
    ),
    runs.length > 1 &&
      section(
        'Runs (choose one with --run)',
        runs.map((each, index) => [String(index + 1), sized(each.steps, each.title)]),
      ),
    section(runs.length > 1 ? `Run ${run}` : 'The run', totalsRows(session, totalsOf(session))),
    threads.length > 1 &&
      section(
        'Threads (choose one with --thread)',
        threads.map((each) => [each.id, sized(stepsOf(each), each.title)]),
      ),
    section(`Largest results in thread ${thread.id}, in counted tokens`, largestResults(thread)),
    await droppedText(transcript),
    findingsText(findings, threads.length > 1, argumentsFor(path, run)),
    list('Left out', importWarnings(origin)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

const sized = (steps: number, title: string): string =>
  `${plural(steps, 'step').padStart(9)}  ${oneLine(title, LABEL_LENGTH)}`;

function largestResults(thread: Thread): Row[] {
  return actionsOfKind(thread, 'result')
    .sort((a, b) => b.block.tokens - a.block.tokens)
    .slice(0, RESULTS_LISTED)
    .map(({ block, from }) => [
      `Step ${Math.max(1, Math.min(from, thread.steps.length))}`,
      `${formatCompact(block.tokens).padStart(6)}  ${oneLine(shortCallLabel(block.label), LABEL_LENGTH)}`,
    ]);
}

const section = (heading: string, rows: Row[]): string =>
  rows.length > 0 ? `${heading}\n${formatRows(rows)}` : '';

const list = (heading: string, lines: string[]): string =>
  lines.length > 0 ? [heading, ...lines].join('\n  ') : '';
