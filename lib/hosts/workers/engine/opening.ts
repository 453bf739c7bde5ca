import type { SessionEvent } from '../../../core/session/events';
import { InputError } from '../../../core/text/errors';
import { exampleTranscript } from '../../../demo/example/transcript';
import { readTranscripts, type TranscriptRun } from '../../../import/read-transcripts';
import { UnknownFormatError } from '../../../import/registry';
import type { DroppedFile, Recognition, RunChoice, UpdateListener } from '../protocol';
import { adoptAnnotations } from './annotations';
import { job } from './host';
import { isSaved, LogReader } from './log-reader';
import { openLog } from './saved-sessions';

/** The runs found by the last call of `recognise`, kept until the user opens one. */
let offered: TranscriptRun[] = [];

export const choiceOf = ({ title, format, steps, main }: TranscriptRun): RunChoice => ({
  title,
  format,
  steps,
  file: main.file.name,
});

export function recognise(files: DroppedFile[]): Promise<Recognition> {
  return job('recognise', async (signal): Promise<Recognition> => {
    if (await isSaved(files)) return { type: 'session-file' };
    try {
      offered = await readTranscripts(files, { signal });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Damaged JSON may be a broken transcript or just a file to ask about, so the page offers both.
      return { type: 'other', reason: error.message, isDamaged: !(error instanceof UnknownFormatError) };
    }
    return { type: 'transcript', runs: offered.map(choiceOf) };
  });
}

const open = (
  id: string,
  onUpdate: UpdateListener,
  read: (reader: LogReader) => Promise<SessionEvent[]>,
): Promise<void> => openLog(id, onUpdate, (signal) => read(new LogReader(id, onUpdate, signal)));

export function openRun(id: string, index: number, onUpdate: UpdateListener): Promise<void> {
  const run = offered[index];
  offered = [];
  return open(id, onUpdate, (reader) => reader.fromRun(run));
}

export const openSessionFile = (id: string, file: DroppedFile, onUpdate: UpdateListener): Promise<void> =>
  open(id, onUpdate, async (reader) => {
    const events = await reader.fromSessionFile(file);
    await adoptAnnotations(id, reader.annotations);
    return events;
  });

export const openExample = (id: string, onUpdate: UpdateListener): Promise<void> =>
  open(id, onUpdate, async (reader) => reader.fromRun((await readTranscripts(exampleTranscript()))[0]));
