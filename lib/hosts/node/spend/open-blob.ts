import { openAsBlob } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';

/** A blob that stays on disk cannot be read once its file has changed, so all but the largest files are copied. */
const COPIED_BYTES = 100e6;

export const openBlob = async (path: string): Promise<Blob> =>
  (await stat(path)).size > COPIED_BYTES ? openAsBlob(path) : new Blob([await readFile(path)]);
