// One file may hold several sessions, and one session may be spread over two files.

import type { JsonObject } from '../wire/fields';
import type { FileRecords } from './importer';

/** Cuts the records before each header, as where session files were joined with `cat`. */
export function splitAt(
  records: readonly JsonObject[],
  isHeader: (record: JsonObject) => boolean,
): JsonObject[][] {
  const groups: JsonObject[][] = [];
  for (const record of records) {
    if (groups.length === 0 || isHeader(record)) groups.push([]);
    groups[groups.length - 1].push(record);
  }
  return groups;
}

/** Has each file say what it lacks, if `describe` finds that it lacks something. */
export const withGaps = <File extends FileRecords>(
  files: readonly File[],
  describe: (records: readonly JsonObject[]) => string | false,
): File[] => files.map((file) => ({ ...file, lacks: describe(file.records) || undefined }));

/** A sidecar is a file that adds to a transcript. Its records go after those of the transcript whose name has its key. */
export function absorbSidecars<File extends FileRecords>(
  files: readonly File[],
  isSidecarRecord: (record: JsonObject) => boolean,
  keyOf: (name: string) => string,
): File[] {
  const sidecars = new Set(files.filter(({ records }) => isSidecarRecord(records[0])));
  const unused = new Map([...sidecars].map((file) => [keyOf(file.name), file]));
  const absorbed = new Set<File>();
  const joined = files.map((file) => {
    const sidecar = sidecars.has(file) ? undefined : unused.get(keyOf(file.name));
    if (!sidecar) return file;
    unused.delete(keyOf(file.name));
    absorbed.add(sidecar);
    return { ...file, records: [...file.records, ...sidecar.records] };
  });
  return joined.filter((file) => !absorbed.has(file));
}
