// Opens the whole of a session that the spend page has only a summary of.

import { sha256 } from 'hash-wasm';
import type { SessionSummary } from '../../../analysis/spend/summary';
import { Contents } from '../../../core/payload/contents';
import { MemoryPayloadStore } from '../../../core/payload/memory-store';
import type { SessionEvent } from '../../../core/session/events';
import { Session } from '../../../core/session/session';
import { readSessionFile } from '../../../core/session/session-file';
import { InputError } from '../../../core/text/errors';
import { loadCounter } from '../../../core/tokens/counter';
import { importRun } from '../../../import/import-run';
import type { InputFile } from '../../../import/input-file';
import { readTranscripts, type TranscriptRun } from '../../../import/read-transcripts';
import type { UpdateListener } from '../protocol';
import { adoptAnnotations } from './annotations';
import { fileBytes } from './blobs';
import { priced, readOnlyContents, savedSession, storage } from './host';
import { isSaved, LogReader } from './log-reader';
import { loadSession, openLog } from './saved-sessions';
import { keysOf } from './served';
import { collectionOf, filesOf, logIdOf, type Collection } from './spend-sources';

const changed = (cause?: unknown): InputError =>
  new InputError('This session’s file has changed or gone since it was read. Read its folder again.', {
    cause,
  });

function summaryIn({ summaries }: Collection, id: string): SessionSummary {
  const summary = summaries.find((each) => each.id === id);
  if (!summary) throw changed();
  return summary;
}

/** A session file, or else the run and the others that its files hold. */
async function find(
  collection: Collection,
  { source }: SessionSummary,
  signal?: AbortSignal,
): Promise<{ file: InputFile } | { run: TranscriptRun; runs: TranscriptRun[] }> {
  if (!('files' in source)) throw changed();
  const files = await filesOf(collection, source.files, signal);
  try {
    if (await isSaved(files)) return { file: files[0] };
    const runs = await readTranscripts(files, { signal, areDropped: true });
    if (source.run > runs.length) throw changed();
    return { run: runs[source.run - 1], runs };
  } catch (error) {
    // The browser refuses to read a file that has changed since it was dropped.
    throw error instanceof InputError || signal?.aborted ? error : changed(error);
  }
}

/**
 * Its id in the workbench, and for a run that `spillway open` serves, the key by which `--watch` can follow it. A
 * transcript has the same id until it changes, so that opening it again finds its notes, and saves no second copy.
 */
export async function locateSpendSession(
  from: string,
  summaryId: string,
): Promise<{ id: string; run?: string }> {
  const collection = collectionOf(from);
  const summary = summaryIn(collection, summaryId);
  const id = logIdOf(collection, summary) ?? `spend-${(await sha256(JSON.stringify(summary))).slice(0, 16)}`;
  const found = collection.type === 'served' && (await find(collection, summary));
  return found && 'run' in found ? { id, run: keysOf(found.runs)[found.runs.indexOf(found.run)] } : { id };
}

/** Saves it in the browser as `id`, unless it is there already. */
export async function openSpendSession(
  id: string,
  from: string,
  summaryId: string,
  onUpdate: UpdateListener,
): Promise<void> {
  if (await (await storage()).load(id)) return loadSession(id, onUpdate);
  const collection = collectionOf(from);
  return openLog(id, onUpdate, async (signal) => {
    const found = await find(collection, summaryIn(collection, summaryId), signal);
    const reader = new LogReader(id, onUpdate, signal);
    if ('run' in found) return reader.fromRun(found.run);
    const events = await reader.fromSessionFile(found.file);
    await adoptAnnotations(id, reader.annotations);
    return events;
  });
}

/** Loads it into memory, and saves nothing. */
export async function borrowSession(
  collection: Collection,
  summary: SessionSummary,
  signal: AbortSignal,
): Promise<{ session: Session; contents: Contents }> {
  const log = logIdOf(collection, summary);
  if (log) return { session: await savedSession(log), contents: await readOnlyContents() };
  const found = await find(collection, summary, signal);
  const contents = new Contents(new MemoryPayloadStore(), await loadCounter());
  const events: SessionEvent[] =
    'run' in found
      ? await importRun(found.run, contents, { signal })
      : await priced(await readSessionFile(fileBytes(found.file), contents.store, { signal }));
  return { session: Session.from(events), contents };
}
