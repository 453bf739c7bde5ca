// Blocking calls, since a trip through Node's thread pool for each file would take most of a cached run's time.

import { readdirSync, realpathSync, statSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import type { Skipped } from '../../../analysis/spend/summary';
import { causeOf } from '../../../storage/node/system-errors';

export interface FileOnDisk {
  /** Its absolute path. */
  name: string;
  size: number;
  /** It changes when the file does. */
  stamp: string;
  isContext?: boolean;
  /** It is the log of a session in the store. */
  isStored?: true;
}

interface Within {
  only?: RegExp;
  depth?: number;
  isContext?: boolean;
}

const IGNORED = /^(\.git|node_modules|__MACOSX|\.DS_Store|Thumbs\.db|\._.*)$/;

export const fileOnDisk = (name: string, { size, mtimeMs, ctimeMs }: Stats): FileOnDisk => ({
  name,
  size,
  stamp: `${size} ${mtimeMs} ${ctimeMs}`,
});

/** Gathers the files under some paths. It follows links, and visits each file and folder once. */
export class Walk {
  readonly files: FileOnDisk[] = [];
  readonly skipped: Skipped[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly leftOut: string) {}

  add(path: string, { only, depth = Infinity, isContext }: Within = {}): void {
    try {
      const stats = statSync(path);
      // Some network disks number no files, and a very large number has lost digits.
      const isNumbered = stats.ino > 0 && Number.isSafeInteger(stats.ino);
      const identity = isNumbered ? `${stats.dev} ${stats.ino}` : realpathSync(path);
      if (this.seen.has(identity) || path === this.leftOut) return;
      if (stats.isDirectory() ? depth === 0 : only && !only.test(path)) return;
      this.seen.add(identity);
      if (stats.isFile()) this.files.push({ ...fileOnDisk(path, stats), ...(isContext && { isContext }) });
      else if (!stats.isDirectory())
        this.skipped.push({ path, reason: 'It is a pipe or a device, not a file.' });
      else {
        const folder = path.endsWith(sep) ? path : path + sep;
        for (const name of readdirSync(path).sort())
          if (!IGNORED.test(name)) this.add(folder + name, { only, depth: depth - 1 });
      }
    } catch (error) {
      this.skipped.push({ path, reason: `It could not be read: ${causeOf(error)}.` });
    }
  }
}
