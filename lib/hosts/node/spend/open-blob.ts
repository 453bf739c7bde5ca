import { openAsBlob } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { LIMITS } from '../../../core/text/limits';

const LARGE_BYTES = 100e6;
const IDLE_MS = 3_600_000;

/** A blob that stays on disk cannot be read once its file has changed, so a file that may be in use is copied. */
export async function openBlob(path: string): Promise<Blob> {
  const { size, mtimeMs } = await stat(path);
  const most = Date.now() - mtimeMs > IDLE_MS ? LARGE_BYTES : LIMITS.transcriptBytes.most;
  return size > most ? openAsBlob(path) : new Blob([await readFile(path)]);
}
