import type { FileCounts } from '../core/session/events';
import type { NoteUnknown } from '../wire/api';
import type { JsonObject } from '../wire/fields';
import type { ThreadBuilder } from './thread-builder';

export interface Reading {
  /** Every thread in the file. Each that is not another's sub-agent becomes a run. */
  threads: ThreadBuilder[];
  /** Whole-file figures, where the format's rules differ from counting what is in `threads`. */
  counts?: Partial<FileCounts>;
}

export interface FileRecords {
  name: string;
  records: JsonObject[];
  /** Tells the user which other file this one needs, if that was not opened with it. */
  lacks?: string;
}

/**
 * One transcript format. Its `records` are the lines of a JSONL file, the items of a JSON list, or a
 * lone JSON object. A record that is itself a list arrives as `{messages: list}`.
 * No method may throw, whatever the records hold.
 */
export interface Importer {
  readonly format: string;
  readonly name: string;
  /** In a large file, it is first asked about the opening records alone. */
  detect(records: readonly JsonObject[]): boolean;
  /** For formats that keep each event in a file of its own. A folder's fragments are read as one file. */
  isFragment?(records: readonly JsonObject[]): boolean;
  /** For formats whose files copy from or refer to one another. It gets them all, before any is read. */
  relate?<File extends FileRecords>(files: readonly File[]): File[];
  /** `gaps` has, for each damaged line, the number of records before it. */
  read(records: readonly JsonObject[], unknown: NoteUnknown, gaps?: readonly number[]): Reading;
  /** For formats whose files are only added to. With it, a file that grows is not read again from its start. */
  readonly growth?: Growth;
}

export type Relate = <File extends FileRecords>(files: readonly File[]) => File[];

export interface RecordReader {
  /**
   * Takes the file's next records, and adds to the threads of the last reading, changing nothing before a thread's last
   * response. Undefined if they alter what was read before, as a rewind does: a new reader must then be given all the
   * records. The first call always gives a reading.
   */
  add(records: readonly JsonObject[]): Reading | undefined;
}

interface Growth {
  /** Makes a `relate` that may be given the same lists of records again, once they are longer. */
  relater(): Relate;
  reader(unknown: NoteUnknown): RecordReader;
}

/** An importer that reads a whole file as it would a growing one, all in one piece. */
export const growingImporter = (
  format: Pick<Importer, 'format' | 'name' | 'detect'>,
  growth: Growth,
): Importer => ({
  ...format,
  growth,
  relate: (files) => growth.relater()(files),
  read: (records, unknown) => growth.reader(unknown).add(records)!,
});
