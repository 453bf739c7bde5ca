import { closeSync, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import { sumOf } from '../../../analysis/lists';
import type { Summaries } from '../../../analysis/spend/summary';
import { groupFiles } from '../../../spend/groups';
import { Cache, type CachedGroup, type TiedFile } from './cache';
import { findFiles } from './find';
import { Threads } from './threads';
import type { FileOnDisk } from './walk';

export interface ScanOptions {
  signal?: AbortSignal;
  /** The share of the new and changed bytes that has been read, from 0 to 1. */
  onProgress?(share: number): void;
  /** Files to read only where another refers to them. */
  context?: readonly string[];
  /** The build writes it. */
  script?: URL;
}

const keyOf = ({ name, stamp, isContext }: FileOnDisk): string => `${stamp} ${isContext ?? false} ${name}`;
const groupKeyOf = (files: readonly FileOnDisk[]): string => files.map(keyOf).join('\0');
const bytesIn = (files: readonly FileOnDisk[]): number => sumOf(files, ({ size }) => size);

async function readStart(path: string, bytes: number): Promise<Uint8Array> {
  const [file, buffer] = [openSync(path, 'r'), Buffer.allocUnsafe(bytes)];
  try {
    return buffer.subarray(0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}

async function withTies(
  files: readonly FileOnDisk[],
  known: ReadonlyMap<string, TiedFile>,
): Promise<TiedFile[]> {
  const tied: TiedFile[] = [];
  let reader: typeof import('../../../spend/ties') | undefined;
  for (const file of files) {
    let ties = file.isStored ? { is: [], needs: [] } : known.get(keyOf(file))?.ties;
    if (!ties) reader ??= await import('../../../spend/ties');
    ties ??= await reader!.tiesOf(file.name, (bytes) => readStart(file.name, bytes));
    tied.push({ ...file, ties });
  }
  return tied;
}

/** The summaries of the files' groups, as JSON. Only a group with a new or changed file is read. */
async function readGroups(
  files: readonly FileOnDisk[],
  cache: Cache,
  { signal, onProgress, script }: ScanOptions & { script: URL },
): Promise<Uint8Array[]> {
  const cached = cache.read();
  const known = new Map(cached.flatMap((group) => group.files.map((file) => [keyOf(file), file])));
  const results = new Map(cached.map((group) => [groupKeyOf(group.files), group.json]));
  const changed = files.filter((file) => !known.has(keyOf(file)));
  let threads = changed.length > 0 ? new Threads(script, bytesIn(changed)) : undefined;
  try {
    const groups = groupFiles(await withTies(files, known));
    // The largest go first, so that no thread is left with one at the end.
    const unread = groups
      .filter((group) => !results.has(groupKeyOf(group)))
      .sort((a, b) => bytesIn(b) - bytesIn(a));
    const passing = new Set<readonly TiedFile[]>();
    const total = sumOf(unread, bytesIn);
    let done = 0;
    if (unread.length > 0) threads ??= new Threads(script, total);
    await threads?.read(
      unread,
      (group, { json, canBeKept }) => {
        results.set(groupKeyOf(group), json);
        if (!canBeKept) passing.add(group);
        onProgress?.((done += bytesIn(group)) / (total || 1));
      },
      signal,
    );
    await threads?.stop();
    const all = groups.map((group): CachedGroup => ({ files: group, json: results.get(groupKeyOf(group))! }));
    const kept = all.filter((group) => !passing.has(group.files));
    if (unread.length > passing.size || kept.length < cached.length) await cache.write(kept);
    return all.map(({ json }) => json);
  } finally {
    await threads?.stop();
  }
}

/** Summarises files, folders and recorded sessions. With no names, it reads the usual folders and the store. */
export async function scan(names: readonly string[], options: ScanOptions = {}): Promise<Summaries> {
  const { context = [], script = new URL('./spend-thread.js', import.meta.url) } = options;
  const { files, skipped } = findFiles(names, context);
  const cache = new Cache(names.map((name) => resolve(name)).sort(), script);
  const groups = await readGroups(files, cache, { ...options, script });
  const found: Summaries[] = [];
  // Each is let go once it is parsed, so that the summaries are not in memory twice.
  for (let json; (json = groups.shift());) {
    found.push(JSON.parse(Buffer.from(json.buffer, json.byteOffset, json.length).toString()) as Summaries);
  }
  return {
    summaries: found.flatMap((each) => each.summaries),
    skipped: [...skipped, ...found.flatMap((each) => each.skipped)].sort((a, b) =>
      a.path < b.path ? -1 : 1,
    ),
  };
}
