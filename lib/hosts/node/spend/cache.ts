// Keeps the summaries of one choice of folders in one file. After a checksum, it has two lines for each group of files:
// the files with their stamps, and then their summaries. A file that fails the checksum is ignored and written anew.

import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { dependencies } from '../../../../package.json';
import type { Ties } from '../../../spend/groups';
import { homePath } from '../../../storage/node/home/home-path';
import type { FileOnDisk } from './walk';

export type TiedFile = FileOnDisk & { ties: Ties };

export interface CachedGroup {
  files: readonly TiedFile[];
  /** The JSON of a `Summaries`. */
  json: Uint8Array;
}

const LINE_FEED = Buffer.from('\n');
const CHECKSUM_BYTES = 64;
const MOST_FILES = 20;

export const cacheFolder = (): string => join(homePath(), 'spend');

export class Cache {
  private readonly path: string;
  private readonly version: string;

  /** The thread's script names each piece of code that it runs by a hash, so it changes whenever any of them does. */
  constructor(roots: readonly string[], script: URL) {
    this.path = join(cacheFolder(), createHash('sha256').update(JSON.stringify(roots)).digest('hex'));
    this.version = `${readFileSync(script, 'utf8')} ${import.meta.url} ${dependencies['@pydantic/genai-prices']}`;
  }

  read(): CachedGroup[] {
    let bytes: Buffer;
    try {
      bytes = readFileSync(this.path);
    } catch {
      return [];
    }
    if (bytes.toString('latin1', 0, CHECKSUM_BYTES) !== this.checksum([bytes.subarray(CHECKSUM_BYTES)]))
      return [];
    const groups: CachedGroup[] = [];
    for (let start = CHECKSUM_BYTES + 1; start < bytes.length;) {
      const middle = bytes.indexOf(LINE_FEED, start);
      const end = bytes.indexOf(LINE_FEED, middle + 1);
      const files = JSON.parse(bytes.toString('utf8', start, middle)) as TiedFile[];
      groups.push({ files, json: bytes.subarray(middle + 1, end) });
      start = end + 1;
    }
    return groups;
  }

  /** The next run is only slower if this fails, so it never throws. */
  async write(groups: readonly CachedGroup[]): Promise<void> {
    const lines = groups.flatMap(({ files, json }) => [Buffer.from(`\n${JSON.stringify(files)}\n`), json]);
    const parts = [...lines, LINE_FEED];
    const { HomeFolder } = await import('../../../storage/node/home/folder');
    const home = new HomeFolder(homePath());
    await home
      .writing(() => {
        home.put(this.path, [Buffer.from(this.checksum(parts)), ...parts]);
        removeOldest();
      })
      .catch(() => undefined);
  }

  private checksum(parts: readonly Uint8Array[]): string {
    return parts
      .reduce((hash, part) => hash.update(part), createHash('sha256').update(this.version))
      .digest('hex');
  }
}

function removeOldest(): void {
  const paths = readdirSync(cacheFolder()).map((name) => join(cacheFolder(), name));
  const newestFirst = paths
    .map((path) => ({ path, time: statSync(path).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(MOST_FILES)) rmSync(path, { force: true });
}
