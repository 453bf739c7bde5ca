import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isSessionBlob } from '../../../core/session/session-file';
import { checkLimit, LIMITS } from '../../../core/text/limits';
import type { InputFile } from '../../../import/input-file';
import { isSavedOutput } from '../../../import/saved-output';
import { cannot } from '../../../storage/node/system-errors';
import { openInput, STANDARD_STREAM } from '../input';
import { claudeCompanions, codexCompanions } from './companion-files';
import { findFiles, type FoundFile } from './find-files';
import { sidecarsOf } from './sidecar-files';
import { findStored } from './stored-session';

export type ReadFile = InputFile & Pick<FoundFile, 'stored'>;

const OUR_OUTPUT = /\/[^/]+\.(html?|spillway)$/i;

/** The files and folders that the user named, and what their sub-agents wrote elsewhere. */
export async function findTranscript(...paths: string[]): Promise<FoundFile[]> {
  const stored = paths.length === 1 ? await findStored(paths[0]) : undefined;
  if (stored) return [{ name: paths[0], path: paths[0], stored }];
  const found: FoundFile[][] = [];
  for (const path of paths) found.push(await findFiles(path));
  const named = found.flat();
  for (const path of paths) found.push(await claudeCompanions(path), await sidecarsOf(path));
  found.push(await codexCompanions(named));
  const unique = new Map<string, FoundFile>();
  for (const file of found.flat()) if (!unique.has(resolve(file.path))) unique.set(resolve(file.path), file);
  return [...unique.values()];
}

/**
 * The files that `--out` may not replace. A report or a saved session that an earlier command left in a folder
 * is no part of the transcript, and may be written again.
 */
export const pathsToKeep = (files: FoundFile[]): string[] =>
  files
    .filter(({ name }) => files.length === 1 || !OUR_OUTPUT.test(name) || isSavedOutput(name))
    .map(({ path }) => path);

/** Copies them into memory, since an agent may be writing to one while it is imported. */
export async function readFiles(files: FoundFile[]): Promise<ReadFile[]> {
  if (files[0]?.stored) return [{ name: files[0].name, blob: new Blob([]), stored: files[0].stored }];
  checkLimit('files', files.length, 'The selection');
  let [expected, copied] = [0, 0];
  for (const { name, path } of files.filter((file) => file.path !== STANDARD_STREAM)) {
    expected += (await stat(path).catch(cannot(`read ${path}`))).size;
    if (expected <= LIMITS.transcriptBytes.most) continue;
    // A saved session has a higher limit, and is read as a stream.
    const blob = await openAsBlob(path).catch(cannot(`read ${path}`));
    if (files.length === 1 && (await isSessionBlob(blob))) return [{ name, blob }];
    checkLimit('transcriptBytes', expected, name);
  }

  const read: InputFile[] = [];
  for (const { name, path, isContext } of files) {
    const parts: Blob[] = [];
    for await (const bytes of (await openInput(path)).bytes) {
      checkLimit('transcriptBytes', (copied += bytes.length), name);
      parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    }
    read.push({ name, blob: new Blob(parts), isContext });
  }
  return read;
}
