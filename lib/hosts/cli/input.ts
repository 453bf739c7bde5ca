import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { InputError } from '../../core/text/errors';
import { cannot } from '../../storage/node/system-errors';

/** As a file name: standard input, or standard output. */
export const STANDARD_STREAM = '-';

export interface Input {
  name: string;
  bytes: AsyncIterable<Uint8Array>;
  /** Unknown for a pipe. */
  expectedBytes?: number;
}

/** The size of a payload's chunk. Importing that would load the charset tables at the start of every command. */
const READ_BYTES = 1 << 20;

let isStdinTaken = false;

/** Fails at once if the file cannot be read. Pipes and devices are read like any other file. */
export async function openInput(path: string, signal?: AbortSignal): Promise<Input> {
  if (path === STANDARD_STREAM) {
    if (isStdinTaken) throw new InputError('Standard input can be read only once, but "-" is given twice.');
    isStdinTaken = true;
    return { name: 'stdin', bytes: read(() => process.stdin, 'standard input', signal) };
  }
  const file = await open(path).catch(cannot(`read ${path}`));
  const stats = await file.stat();
  if (stats.isDirectory()) {
    await file.close();
    throw new InputError(`Cannot read ${path}: it is a directory, and a file is needed.`);
  }
  return {
    name: basename(path),
    bytes: read(() => file.createReadStream({ highWaterMark: READ_BYTES }), path, signal),
    expectedBytes: stats.size || undefined,
  };
}

async function* read(start: () => Readable, path: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* signal ? addAbortSignal(signal, start()) : start();
  } catch (error) {
    cannot(`read ${path}`)(error);
  }
}
