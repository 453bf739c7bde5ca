import { blobBytes } from '../../../core/payload/chunks';
import { Contents } from '../../../core/payload/contents';
import type { Annotation } from '../../../core/session/annotations';
import { withListPrices } from '../../../core/session/record-prices';
import { Session } from '../../../core/session/session';
import { isSessionBlob, readSessionFile } from '../../../core/session/session-file';
import type { Thread } from '../../../core/session/thread';
import { InputError } from '../../../core/text/errors';
import { formatPercent, plural } from '../../../core/text/format';
import { oneLine } from '../../../core/text/strings';
import { loadCounter } from '../../../core/tokens/counter';
import { importRun } from '../../../import/import-run';
import type { InputFile } from '../../../import/input-file';
import { likelyRuns, readTranscripts, type TranscriptRun } from '../../../import/read-transcripts';
import { DiskPayloadStore } from '../../../storage/node/disk-store';
import { note, showProgress } from '../terminal';
import { loadStored } from './stored-session';
import type { ReadFile } from './transcript-files';

const RUNS_LISTED = 20;
const TITLE_LENGTH = 60;

export interface ThreadChoice {
  /** From 1. */
  run?: number;
  thread?: string;
}

export interface Transcript {
  session: Session;
  thread: Thread;
  contents: Contents;
  /** Only a `.spillway` file has any. */
  annotations?: Annotation[];
  /** Every run in the files. A `.spillway` file is a saved session, and lists none. */
  runs?: Pick<TranscriptRun, 'title' | 'steps'>[];
}

export async function loadTranscript(files: ReadFile[], { run, thread }: ThreadChoice): Promise<Transcript> {
  const loaded = (await isSavedSession(files)) ? await readSaved(files[0], run) : await readRun(files, run);
  return { ...loaded, thread: thread === undefined ? loaded.session.main : loaded.session.thread(thread) };
}

const isSavedSession = async (files: ReadFile[]): Promise<boolean> =>
  files.length === 1 && (!!files[0].stored || (await isSessionBlob(files[0].blob)));

async function readSaved({ blob, stored }: ReadFile, run = 1): Promise<Omit<Transcript, 'thread'>> {
  checkRun(run, 1);
  if (stored) return loadStored(stored);
  const store = new DiskPayloadStore();
  let annotations: Annotation[] = [];
  const events = await readSessionFile(blobBytes(blob), store, {
    onAnnotations: (read) => (annotations = read),
  });
  const session = Session.from(await withListPrices(events));
  return { session, annotations, contents: new Contents(store, await loadCounter(session.start.encoding)) };
}

async function readRun(files: InputFile[], chosen?: number): Promise<Omit<Transcript, 'thread'>> {
  const runs = await readTranscripts(files, { onProgress: progressOf('Reading') });
  const run = chosen ?? defaultRun(runs);
  checkRun(run, runs.length);
  const contents = new Contents(new DiskPayloadStore(), await loadCounter());
  const events = await importRun(runs[run - 1], contents, { onProgress: progressOf('Counting') });
  return { session: Session.from(events), contents, runs };
}

/** Runs in one file have an order, so the first is the default. Among several files, the user must choose. */
function defaultRun(runs: TranscriptRun[]): number {
  if (new Set(likelyRuns(runs).map(({ main }) => main.file.name)).size > 1) {
    const lines = runs.slice(0, RUNS_LISTED).map(({ title, steps, main }, index) => {
      return `  ${index + 1}  ${oneLine(title, TITLE_LENGTH)} (${main.file.name}, ${plural(steps, 'step')})`;
    });
    if (runs.length > RUNS_LISTED) lines.push('  … "spillway inspect" lists them all.');
    throw new InputError(
      `There are ${plural(runs.length, 'run')}. Name one file, or choose one with --run NUMBER:\n${lines.join('\n')}`,
    );
  }
  if (runs.length > 1) note(firstRunNote(runs.length));
  return 1;
}

export const firstRunNote = (runs: number): string =>
  `This is the first of ${plural(runs, 'run')}. Choose another with --run.`;

const progressOf = (verb: string) => (share: number) => showProgress(`${verb}: ${formatPercent(share)}`);

function checkRun(run: number, runs: number): void {
  if (run > runs) throw new InputError(`There is no run ${run}: the transcript has ${plural(runs, 'run')}.`);
}
