import {
  chmodSync,
  closeSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { FORMAT_VERSION } from '../../../core/session/defaults';
import { InputError } from '../../../core/text/errors';
import { StorageError } from '../../storage-error';
import { causeOf } from '../system-errors';
import {
  fileNameOf,
  ifPresent,
  inItsFolder,
  makeFolder,
  namesIn,
  parseJson,
  PRIVATE_FILE,
  removeFile,
  syncFile,
  syncFolder,
  tryTo,
} from './files';
import { ownedName } from './owner';

/** The store's subfolders. docs/stored-formats.md says what each holds. */
export type Part =
  | 'sessions'
  | 'payloads'
  | 'records'
  | 'digests'
  | 'handles'
  | 'replacements'
  | 'places'
  | 'scopes'
  | 'spend'
  | 'leases'
  | 'unfinished'
  | 'deleting';

const FORMAT = 'spillway-home';
const FORMAT_FILE = 'format.json';
const formatSchema = z.object({ format: z.literal(FORMAT), version: z.int().positive() });

/** The store's folder: where each thing goes in it, and how a file gets there whole. */
export class HomeFolder {
  private isMarked = false;

  constructor(readonly root: string) {}

  /** `names` may be any text. */
  path(part: Part, ...names: string[]): string {
    return join(this.root, part, ...names.map(fileNameOf));
  }

  /** Where to write a file before it is renamed into place. */
  unfinishedPath(): string {
    return join(this.path('unfinished'), ownedName());
  }

  /** Throws if the folder holds a store that this release must not touch. False if it holds none yet. */
  checkFormat(): boolean {
    const text = ifPresent(() => readFileSync(join(this.root, FORMAT_FILE), 'utf8'));
    if (text === undefined) return false;
    const version = parseJson(text, formatSchema)?.version;
    if (version && version <= FORMAT_VERSION) return true;
    throw new StorageError(
      version
        ? `The store in ${this.root} has format version ${version}, and this release of Spillway reads up to version ${FORMAT_VERSION}. Update Spillway, or set SPILLWAY_HOME to another folder.`
        : `The file ${join(this.root, FORMAT_FILE)} is damaged, or is not Spillway's. Remove it, or set SPILLWAY_HOME to another folder.`,
    );
  }

  async reading<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      throw explained(error, `The store in ${this.root} cannot be read: ${causeOf(error)}.`);
    }
  }

  /** The first write creates the store. */
  async writing<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      if (!this.isMarked) this.mark();
      return await work();
    } catch (error) {
      this.isMarked = false;
      throw explained(
        error,
        `The store in ${this.root} cannot be written: ${causeOf(error)}. SPILLWAY_HOME can name another folder.`,
      );
    }
  }

  /** Others see all of the file or none of it, whenever this process is killed. */
  put(
    path: string,
    data: string | Uint8Array | Uint8Array[],
    { makesFolder = true, flush = false } = {},
  ): void {
    const unfinished = this.unfinishedPath();
    try {
      const file = inItsFolder(unfinished, () => openSync(unfinished, 'w', PRIVATE_FILE.mode));
      try {
        for (const part of Array.isArray(data) ? data : [data]) writeFileSync(file, part);
        if (flush) fsyncSync(file);
      } finally {
        closeSync(file);
      }
      if (makesFolder) moveInto(unfinished, path);
      else renameSync(unfinished, path);
    } catch (error) {
      tryTo(() => removeFile(unfinished));
      throw error;
    }
  }

  /** As `put`, and the file survives a power cut too. */
  async putSynced(path: string, data: string): Promise<void> {
    const unfinished = this.unfinishedPath();
    try {
      inItsFolder(unfinished, () => writeFileSync(unfinished, data, PRIVATE_FILE));
      await syncFile(unfinished);
      moveInto(unfinished, path);
    } catch (error) {
      tryTo(() => removeFile(unfinished));
      throw error;
    }
    await syncFolder(dirname(path));
  }

  private mark(): void {
    if (!this.checkFormat()) {
      makeFolder(this.root);
      // A folder that holds other things keeps its permissions. Each of our subfolders is private anyway.
      const isOpenToOthers = (statSync(this.root).mode & 0o277) > 0o200;
      if (isOpenToOthers && namesIn(this.root).length === 0) tryTo(() => chmodSync(this.root, 0o700));
      const format = JSON.stringify({ format: FORMAT, version: FORMAT_VERSION });
      this.put(join(this.root, FORMAT_FILE), `${format}\n`, { flush: true });
    }
    this.isMarked = true;
  }
}

export const moveInto = (from: string, to: string): void => inItsFolder(to, () => renameSync(from, to));

const explained = (error: unknown, message: string): Error =>
  error instanceof StorageError || error instanceof InputError
    ? error
    : new StorageError(message, { cause: error });
