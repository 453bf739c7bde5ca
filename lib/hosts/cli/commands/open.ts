import { open as openFile, stat } from 'node:fs/promises';
import { blobBytes, CHUNK_BYTES } from '../../../core/payload/chunks';
import type { ByteSource } from '../../../core/payload/store';
import { InputError } from '../../../core/text/errors';
import { cannot } from '../../../storage/node/system-errors';
import { storedSessionPage } from '../../../storage/served-store';
import { transcriptRoute, type OfferedFile } from '../../server/transcript-route';
import { STANDARD_STREAM } from '../input';
import { loadTranscript, type ThreadChoice } from '../transcripts/load-transcript';
import { findStored } from '../transcripts/stored-session';
import { findTranscript, readFiles } from '../transcripts/transcript-files';
import { serve, type ServeOptions } from './serve';

interface OpenOptions extends ServeOptions, ThreadChoice {
  watch?: boolean;
}

export async function open(app: string, paths: string[], options: OpenOptions): Promise<void> {
  const { watch = false, run, thread } = options;
  if (paths.length === 1 && (await findStored(paths[0]))) {
    await loadTranscript(await readFiles(await findTranscript(...paths)), options);
    const query = thread === undefined ? '' : `&${new URLSearchParams({ thread })}`;
    return serve(app, options, { page: storedSessionPage(paths[0]) + query });
  }
  const settings = { watch, run, thread };
  const { token, ...files } = watch
    ? transcriptRoute(settings, await liveFiles(paths), () => liveFiles(paths))
    : transcriptRoute(settings, await checkedFiles(paths, options));
  await serve(app, options, { page: `/session/?open=${token}`, files });
}

/** Imports them once, so that a fault is reported here and not in a browser tab. */
async function checkedFiles(paths: string[], choice: ThreadChoice): Promise<OfferedFile[]> {
  const found = await findTranscript(...paths);
  const files = await readFiles(found);
  // Where there are several runs, the page asks which.
  await loadTranscript(files, { ...choice, run: choice.run ?? 1 });
  return files.map(({ name, blob, isContext }, index) => ({
    name,
    isContext,
    source: found[index].path,
    version: `${blob.size}`,
    size: blob.size,
    open: async (from, to) => blobBytes(blob.slice(from, to)),
  }));
}

/** Not checked: an agent that has only just started may have written nothing yet. */
async function liveFiles(paths: string[]): Promise<OfferedFile[]> {
  if (paths.includes(STANDARD_STREAM)) throw new InputError('--watch needs a file, not standard input.');
  return Promise.all(
    (await findTranscript(...paths)).map(async ({ name, path, isContext }) => {
      const { size, ctimeMs, ino } = await stat(path).catch(cannot(`read ${path}`));
      return {
        name,
        isContext,
        source: path,
        version: `${size}-${ctimeMs}`,
        size,
        inode: ino,
        open: (from: number, to?: number) => readRange(path, from, to),
      };
    }),
  );
}

async function readRange(path: string, from: number, to = Infinity): Promise<ByteSource> {
  if (to <= from) return [];
  const file = await openFile(path).catch(cannot(`read ${path}`));
  return file.createReadStream({ start: from, end: to - 1, highWaterMark: CHUNK_BYTES });
}
