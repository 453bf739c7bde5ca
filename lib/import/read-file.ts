import { blobBytes } from '../core/payload/chunks';
import { SESSION_FORMAT } from '../core/session/defaults';
import { isSessionBlob } from '../core/session/session-file-gzip';
import { InputError } from '../core/text/errors';
import { plural } from '../core/text/format';
import { checkLimit } from '../core/text/limits';
import { folderOf } from '../core/text/paths';
import type { FileRecords, Importer, Relate } from './importer';
import type { InputFile } from './input-file';
import type { JsonObject } from '../wire/fields';
import { precheckLimits } from './precheck-limits';
import { readRecords, type Records } from './records';
import { IMPORTERS } from './registry';

export interface ParsedFile extends Records, FileRecords {
  source: InputFile;
  importer: Importer;
}

/** Undefined if the format is not known. `bytesBefore` is the size of the transcripts read before it. */
export async function parseFile(
  file: InputFile,
  onBytes: (bytes: number) => void,
  bytesBefore: number,
  signal?: AbortSignal,
): Promise<ParsedFile | undefined> {
  const { name, blob } = file;
  if (blob.size === 0) throw new InputError(`${name} is empty.`);
  if (await isSessionBlob(blob)) {
    throw new InputError(`${name} is a saved session. Open it by itself, outside any archive or folder.`);
  }
  async function* source(): AsyncGenerator<Uint8Array> {
    for await (const bytes of blobBytes(blob)) {
      onBytes(bytes.length);
      yield bytes;
    }
  }
  // Only a transcript is limited in size. Any other file can still be attached to a task.
  function importerOf(records: JsonObject[]): Importer | undefined {
    const importer = IMPORTERS.find((each) => each.detect(records));
    if (importer) checkLimit('transcriptBytes', bytesBefore + blob.size, name);
    return importer;
  }
  async function isWanted(opening: JsonObject[]): Promise<boolean> {
    const importer = importerOf(opening);
    if (importer) await precheckLimits(file, importer, signal);
    return !!importer;
  }
  const found = await readRecords(name, source(), isWanted, blob.size);
  if (found.records[0]?.format === SESSION_FORMAT) {
    throw new InputError(
      `${name} is part of a saved session that was unpacked. Open the .spillway file as it was exported.`,
    );
  }
  const importer = importerOf(found.records);
  return importer && { name, source: file, importer, lacks: file.lacks, ...found };
}

/** Makes one file of the fragments in each folder, in the order of their names. */
export function joinFragments(fragments: readonly ParsedFile[]): ParsedFile[] {
  const sortKey = ({ name }: ParsedFile): string =>
    name.replace(/\d+/g, (digits) => digits.padStart(12, '0'));
  const folders = new Map<string, ParsedFile[]>();
  for (const fragment of fragments.toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))) {
    const folder = folderOf(fragment.name);
    if (!folders.has(folder)) folders.set(folder, []);
    folders.get(folder)?.push(fragment);
  }
  return [...folders].map(([folder, files]) => ({
    name: files.length === 1 ? files[0].name : folder || plural(files.length, 'file'),
    source: files[0].source,
    importer: files[0].importer,
    records: files.flatMap(({ records }) => records),
    skipped: files.flatMap(({ skipped }) => skipped),
  }));
}

/** Completes each file from those that it refers to, and joins the fragments in each folder. */
export function relateFiles(
  files: readonly ParsedFile[],
  relaters = new Map<Importer, Relate>(),
): ParsedFile[] {
  const fragments = new Set(files.filter(({ importer, records }) => importer.isFragment?.(records)));
  const whole = files.filter((file) => !fragments.has(file));
  const related = new Map(
    IMPORTERS.map((importer) => {
      const own = whole.filter((file) => file.importer === importer);
      if (importer.growth && !relaters.has(importer)) relaters.set(importer, importer.growth.relater());
      return [importer, (relaters.get(importer)?.(own) ?? importer.relate?.(own) ?? own).values()];
    }),
  );
  // Put the files back in the order given, which is the order of the runs.
  const placed = whole.flatMap(({ importer }) => related.get(importer)?.next().value ?? []);
  return [...placed, ...joinFragments([...fragments])];
}
