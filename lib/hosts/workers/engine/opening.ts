import type { SessionEvent } from '../../../core/session/events';
import { InputError } from '../../../core/text/errors';
import { readTranscripts, type TranscriptRun } from '../../../import/read-transcripts';
import { UnknownFormatError } from '../../../import/registry';
import { isSavedOutput } from '../../../import/saved-output';
import type { DroppedFile, Recognition, UpdateListener } from '../protocol';
import { adoptAnnotations } from './annotations';
import { job } from './host';
import { isSaved, LogReader } from './log-reader';
import { openLog } from './saved-sessions';

/** More than this is not read all at once only to learn that it holds several runs. */
const READ_AT_ONCE_BYTES = 30e6;

/** The run found by the last call of `recognise`, kept until it is opened. */
let offered: TranscriptRun | undefined;

/** Reads one file at a time, smallest first, and stops at the second run that is no sub-agent. */
async function holdsSeveral(files: DroppedFile[], signal: AbortSignal): Promise<boolean> {
  const waiting = files.filter(({ name }) => !isSavedOutput(name)).sort((a, b) => b.blob.size - a.blob.size);
  let found = 0;
  while (found < 2 && waiting.length > (found === 0 ? 1 : 0)) {
    const runs = await readTranscripts([waiting.pop()!], { signal }).catch(() => []);
    signal.throwIfAborted();
    found += runs.filter(({ main }) => main.thread.parentKey === '').length;
  }
  return found > 1;
}

export function recognise(files: DroppedFile[]): Promise<Recognition> {
  return job('recognise', async (signal): Promise<Recognition> => {
    if (await isSaved(files)) return { type: 'session-file' };
    const bytes = files.reduce((sum, { blob }) => sum + blob.size, 0);
    if (bytes > READ_AT_ONCE_BYTES && (await holdsSeveral(files, signal))) return { type: 'several' };
    try {
      const runs = await readTranscripts(files, { signal, areDropped: true });
      if (runs.length > 1) return { type: 'several' };
      [offered] = runs;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Damaged JSON may be a broken transcript or just a file to ask about, so the page offers both.
      return { type: 'other', reason: error.message, isDamaged: !(error instanceof UnknownFormatError) };
    }
    return { type: 'transcript' };
  });
}

const open = (
  id: string,
  onUpdate: UpdateListener,
  read: (reader: LogReader) => Promise<SessionEvent[]>,
): Promise<void> => openLog(id, onUpdate, (signal) => read(new LogReader(id, onUpdate, signal)));

export function openRun(id: string, onUpdate: UpdateListener): Promise<void> {
  const run = offered!;
  offered = undefined;
  return open(id, onUpdate, (reader) => reader.fromRun(run));
}

export const openSessionFile = (id: string, file: DroppedFile, onUpdate: UpdateListener): Promise<void> =>
  open(id, onUpdate, async (reader) => {
    const events = await reader.fromSessionFile(file);
    await adoptAnnotations(id, reader.annotations);
    return events;
  });
