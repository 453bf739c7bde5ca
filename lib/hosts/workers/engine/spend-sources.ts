// Reads the spend page's sources, and keeps their summaries while the page is open.

import { sha256 } from 'hash-wasm';
import { summariseSession } from '../../../analysis/spend/summarise-session';
import type { SessionSummary, Summaries } from '../../../analysis/spend/summary';
import { SCAN_PATH, scannedFilePath, type ScanLine } from '../../../analysis/spend/view/served';
import { BUILT_IN, LEARNER } from '../../../core/session/model-names';
import { InputError, messageOf } from '../../../core/text/errors';
import { folderOf } from '../../../core/text/paths';
import { servedFilesPath, type InputFile, type ServedFiles } from '../../../import/input-file';
import { summariseFiles } from '../../../spend/summarise-files';
import { pageIdOf } from '../../../storage/served-store';
import { spendJob, type SpendSource } from '../protocol';
import { job, readOnlyContents, savedSession, storage } from './host';

export interface Collection extends Summaries {
  type: SpendSource['type'];
  /** By name. Absent if they are on the server. */
  files?: Map<string, InputFile>;
}

interface Reading {
  signal: AbortSignal;
  onProgress(share: number): void;
}

const STOPPED = 'Spillway’s server has stopped. Start it again, and then try again.';
const NOT_SERVED = '`spillway open` no longer serves these files. Run it again.';

const collections = new Map<string, Collection>();

export function collectionOf(from: string): Collection {
  const collection = collections.get(from);
  if (!collection) throw new InputError('The engine was restarted, and no longer has these sessions.');
  return collection;
}

async function get(path: string, signal?: AbortSignal, refusal?: string): Promise<Response> {
  const response = await fetch(path, { signal, cache: 'no-store' }).catch(() => undefined);
  signal?.throwIfAborted();
  if (response?.ok) return response;
  throw new InputError(refusal ?? (response ? await response.text() : STOPPED));
}

async function readMachine({ signal, onProgress }: Reading): Promise<Summaries> {
  const reader = (await get(SCAN_PATH, signal)).body!.pipeThrough(new TextDecoderStream()).getReader();
  const summaries: SessionSummary[] = [];
  for (let rest = ''; ;) {
    const piece = await reader.read().catch(() => undefined);
    signal.throwIfAborted();
    if (!piece || piece.done) throw new InputError(STOPPED);
    const lines = (rest + piece.value).split('\n');
    rest = lines.pop()!;
    for (const line of lines.map((text) => JSON.parse(text) as ScanLine)) {
      if ('share' in line) onProgress(line.share);
      else if ('summary' in line) summaries.push(line.summary);
      else if ('error' in line) throw new InputError(line.error);
      else return { summaries, skipped: line.skipped };
    }
  }
}

async function readBrowser({ signal, onProgress }: Reading): Promise<Summaries> {
  const found: Summaries = { summaries: [], skipped: [] };
  const saved = await (await storage()).list();
  for (const [index, { id, summary }] of saved.entries()) {
    signal.throwIfAborted();
    try {
      const session = await savedSession(id);
      if (session.start.model === BUILT_IN || session.start.model === LEARNER)
        throw new InputError('No model was paid for it.');
      const heading = { id, source: { stored: id } };
      found.summaries.push(await summariseSession(session, heading, await readOnlyContents()));
    } catch (error) {
      found.skipped.push({ path: summary.title, reason: messageOf(error).replace(id, 'It') });
    }
    onProgress((index + 1) / saved.length);
  }
  return found;
}

async function servedFiles(token: string, signal: AbortSignal): Promise<InputFile[]> {
  const root = servedFilesPath(token);
  const { files } = (await (await get(root, signal, NOT_SERVED)).json()) as ServedFiles;
  const fetched: InputFile[] = [];
  for (const { name, number, isContext } of files) {
    fetched.push({ name, isContext, blob: await (await get(root + number, signal, NOT_SERVED)).blob() });
  }
  return fetched;
}

/** Two files that were dropped from different folders may have one name, and a summary knows its files by name. */
function byName(files: readonly InputFile[]): Map<string, InputFile> {
  const named = new Map<string, InputFile>();
  for (const file of files) {
    let { name } = file;
    for (let count = 2; named.has(name); count++) name = `${count}/${file.name}`;
    named.set(name, { ...file, name });
  }
  return named;
}

async function read(source: SpendSource, reading: Reading): Promise<Omit<Collection, 'type'>> {
  if (source.type === 'machine') return readMachine(reading);
  if (source.type === 'browser') return readBrowser(reading);
  const files = byName('files' in source ? source.files : await servedFiles(source.token, reading.signal));
  return { ...(await summariseFiles([...files.values()], reading)), files };
}

/** Calls `tell` once for each whole percent. */
export function inPercents(tell: (share: number) => void): (share: number) => void {
  let percent = 0;
  return (share) => {
    if (Math.floor(share * 100) > percent) tell(share);
    percent = Math.floor(share * 100);
  };
}

export const readSpend = (from: string, source: SpendSource, tell: (share: number) => void): Promise<void> =>
  job(spendJob(from), async (signal) => {
    const found = await read(source, { signal, onProgress: inPercents(tell) });
    collections.set(from, { ...found, type: source.type });
  });

/** The page's id for a session that is already a log, in the store on disk or in this browser. */
export const logIdOf = ({ type }: Collection, { source }: SessionSummary): string | undefined =>
  'stored' in source ? (type === 'machine' ? pageIdOf(source.stored) : source.stored) : undefined;

export async function filesOf(
  { files }: Collection,
  names: string[],
  signal?: AbortSignal,
): Promise<InputFile[]> {
  if (files) return names.map((name) => files.get(name)!);
  // A session keeps its files' names, which need not say where the user's home is.
  const root = `${folderOf(folderOf(names[0]))}/`;
  const fetched: InputFile[] = [];
  for (const path of names) {
    const blob = await (await get(scannedFilePath(await sha256(path)), signal)).blob();
    const name = path.replaceAll('\\', '/');
    fetched.push({ name: name.startsWith(root) ? name.slice(root.length) : name, blob });
  }
  return fetched;
}
