import type { FileCounts, ImportedFile } from '../core/session/events';
import { InputError } from '../core/text/errors';
import { checkLimit } from '../core/text/limits';
import { clip } from '../core/text/strings';
import { asId, type JsonObject } from '../wire/fields';
import { countThreads } from './file-counts';
import type { Reading, RecordReader } from './importer';
import type { ThreadInFile } from './join-threads';
import { missedContent } from './missed-content';
import type { ParsedFile } from './read-file';
import { UnknownFormatError } from './registry';
import type { ThreadBuilder } from './thread-builder';

/** Runs a file's importer. When the file has grown, an importer that can go on is given only the new records. */
export class ThreadReader {
  private readonly unknown = new Map<string, number>();
  private reader?: RecordReader;
  private last?: { records: JsonObject[]; count: number; threads: ThreadBuilder[]; counts: FileCounts };

  /** Returns the threads that are not empty. */
  read(parsed: ParsedFile): ThreadInFile[] {
    const { name, importer, records, skipped, lacks } = parsed;
    const { threads, counts } = this.goOn(records) ?? this.begin(parsed);
    this.last = { records, count: records.length, threads, counts };
    checkLimit('threads', threads.length, name);
    const file: ImportedFile = {
      name,
      format: importer.format,
      counts,
      skipped: skipped.map(({ line, reason }) => ({ line, reason })),
      unknown: Object.fromEntries(this.unknown),
      ...(lacks && { lacks }),
    };
    const filled = threads.filter(({ entries }) => entries.length > 0);
    if (filled.length === 0) throw new InputError(`${name} holds no messages.`);
    return filled.map((thread) => ({ thread, file }));
  }

  private goOn(records: JsonObject[]): Found | undefined {
    const { last } = this;
    if (!last || (records !== last.records && !startsWith(records, last.records, last.count)))
      return undefined;
    if (records.length === last.count) return last;
    const reading = this.reader?.add(records.slice(last.count));
    return reading && foundIn(reading);
  }

  private begin({ name, importer, records, skipped }: ParsedFile): Found {
    const noteUnknown = (type: unknown): void => {
      const key = clip(asId(type), 80) || 'untyped';
      this.unknown.set(key, (this.unknown.get(key) ?? 0) + 1);
    };
    this.unknown.clear();
    this.reader = importer.growth?.reader(noteUnknown);
    const gaps = skipped.map(({ recordsBefore }) => recordsBefore);
    const found = foundIn(this.reader?.add(records) ?? importer.read(records, noteUnknown, gaps));
    checkLimit('threads', found.threads.length, name);
    const missed = missedContent(records, found.threads, found.counts);
    if (!missed) return found;
    throw new UnknownFormatError(
      `${name} resembles the ${importer.name} format, but its ${missed} are written another way, so it is not`,
    );
  }
}

interface Found {
  threads: ThreadBuilder[];
  counts: FileCounts;
}

function foundIn({ threads: own, counts }: Reading): Found {
  const threads = own.flatMap((thread) => (thread.sideThread ? [thread, thread.sideThread] : thread));
  const none = countThreads([]);
  const isComplete = Object.keys(none).every((figure) => counts && figure in counts);
  return { threads, counts: { ...(isComplete ? none : countThreads(threads)), ...counts } };
}

function startsWith(records: JsonObject[], earlier: JsonObject[], count: number): boolean {
  for (let at = 0; at < count; at++) if (records[at] !== earlier[at]) return false;
  return true;
}
