// What a download and a copy from disk share.
import { createSHA256 } from 'hash-wasm';
import type { ModelFacts } from '../../agent/models/browser/catalogue';
import { formatBytes } from '../../core/text/format';
import { StorageError } from '../storage-error';
import { MAKE_ROOM } from './model-files';

/** A file is stored and read in parts of about this size, so a closed tab loses no more. */
export const PART_BYTES = 4 * 2 ** 20;

export interface TransferProgress {
  stage: 'Downloading' | 'Copying' | 'Checking';
  done: number;
  total: number;
}

export interface Transfer {
  signal: AbortSignal;
  onProgress(progress: TransferProgress): void;
}

/** A page served over plain HTTP is not told the room. There, the write that does not fit gives the message. */
export async function requireRoom({ name, bytes }: ModelFacts, received: number): Promise<void> {
  const { quota = Infinity, usage = 0 } = (await globalThis.navigator?.storage?.estimate()) ?? {};
  const [needed, free] = [bytes - received, Math.max(0, quota - usage)];
  if (needed > free) {
    throw new StorageError(
      `${name} needs ${formatBytes(needed)}, and the browser has only ${formatBytes(free)} left for this page. ${MAKE_ROOM}`,
    );
  }
}

export async function* partsOf(
  file: Blob,
  stage: TransferProgress['stage'],
  { signal, onProgress }: Transfer,
): AsyncGenerator<[offset: number, bytes: Uint8Array<ArrayBuffer>]> {
  for (let done = 0; done < file.size; done += PART_BYTES) {
    signal.throwIfAborted();
    onProgress({ stage, done, total: file.size });
    yield [done, new Uint8Array(await file.slice(done, done + PART_BYTES).arrayBuffer())];
  }
}

export async function checksumOf(file: Blob, transfer: Transfer): Promise<string> {
  const hash = await createSHA256();
  for await (const [, bytes] of partsOf(file, 'Checking', transfer)) hash.update(bytes);
  return hash.digest('hex');
}
