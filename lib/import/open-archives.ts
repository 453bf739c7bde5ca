import { InputError } from '../core/text/errors';
import { checkLimit } from '../core/text/limits';
import type { InputFile } from './input-file';

/** It goes by the name, because a spreadsheet or a Word document is a zip file too, and its parts are of no use. */
export const isArchive = (name: string): boolean => /\.(zip|gz|tgz|tar|zstd?)$/i.test(name);

/** Replaces each archive among the files attached to a question with the files that it holds. */
export async function openArchives(files: InputFile[], signal?: AbortSignal): Promise<InputFile[]> {
  const opened: InputFile[] = [];
  for (const file of files) opened.push(...(isArchive(file.name) ? await filesIn(file, signal) : [file]));
  return opened;
}

async function filesIn(archive: InputFile, signal?: AbortSignal): Promise<InputFile[]> {
  const { unpack } = await import('./unpack');
  const { files, damaged } = await unpack([archive], signal);
  if (damaged.length > 0) throw damaged[0].fault;
  if (files.length === 0) throw new InputError(`${archive.name} has no files in it.`);
  checkLimit('attachedFiles', files.length, archive.name);
  return files.map((file) => ({ ...file, name: file.name.replace(/^\.\//, '') }));
}
