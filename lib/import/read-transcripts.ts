import { textLabel } from '../core/session/labels';
import { InputError } from '../core/text/errors';
import { checkLimit } from '../core/text/limits';
import { baseName } from '../core/text/paths';
import type { Importer, Relate } from './importer';
import type { ImportOptions, InputFile } from './input-file';
import { flatten, joinThreads, type ThreadTree } from './join-threads';
import { JsonValues } from './json-values';
import { parseFile, relateFiles, type ParsedFile } from './read-file';
import { UnknownFormatError } from './registry';
import { isSavedOutput } from './saved-output';
import { titleOf } from './thread-builder';
import { ThreadReader } from './thread-reader';
import { unpack } from './unpack';

/** One agent run, read but not yet counted or stored. Only `title`, `format` and `steps` can be cloned. */
export interface TranscriptRun {
  title: string;
  format: string;
  /** The main thread's steps. */
  steps: number;
  main: ThreadTree;
  /** The files that gave no thread, and why. Some may hold output that the harness saved. */
  others: { file: InputFile; reason: string }[];
}

/** The runs to offer the user. Sub-agents whose parent is missing are offered only if there is nothing else. */
export function likelyRuns(runs: TranscriptRun[]): TranscriptRun[] {
  const whole = runs.filter(({ main }) => main.thread.parentKey === '');
  return whole.length > 0 ? whole : runs;
}

function checkLength(main: ThreadTree): void {
  let [steps, events] = [0, 0];
  for (const { thread } of flatten(main))
    [steps, events] = [steps + thread.steps, events + thread.entries.length];
  checkLimit('steps', steps, main.file.name);
  checkLimit('events', events, main.file.name);
}

/** Finds every run in some files, folders' contents and archives. Formats are detected by content. */
export const readTranscripts = (
  given: readonly InputFile[],
  options?: ImportOptions,
): Promise<TranscriptRun[]> => new TranscriptReader().read(given, options);

/** Reads files again and again. It does no work for a file that it has seen, but for the lines that `append` added. */
export class TranscriptReader {
  private given: readonly InputFile[] = [];
  private unpacked?: Awaited<ReturnType<typeof unpack>>;
  /** Undefined for a file that is no transcript. */
  private parsed = new Map<InputFile, ParsedFile | InputError | undefined>();
  private readonly readers = new WeakMap<InputFile, ThreadReader>();
  private readonly relaters = new Map<Importer, Relate>();

  async read(given: readonly InputFile[], options: ImportOptions = {}): Promise<TranscriptRun[]> {
    const { files, damaged } = await this.parse(given, options);
    let firstFault = damaged.at(0)?.fault;
    if (files.length === 0) throw firstFault ?? new InputError('There are no files to open.');
    const others = damaged.map(({ file, fault }) => ({ file, reason: fault.message }));

    function setAside(file: InputFile, fault?: InputError): [] {
      others.push({ file, reason: fault?.message ?? `${file.name} is not a transcript.` });
      firstFault ??= fault;
      return [];
    }

    const parsed = [...this.parsed].flatMap(([file, found]) =>
      !found || found instanceof InputError ? setAside(file, found) : found,
    );
    const all = relateFiles(parsed, this.relaters).flatMap((file) => {
      if (file.source.isContext) return [];
      const reader = this.readers.get(file.source) ?? new ThreadReader();
      this.readers.set(file.source, reader);
      try {
        return reader.read(file);
      } catch (fault) {
        this.readers.delete(file.source);
        return setAside(file.source, asInputError(fault));
      }
    });
    if (all.length === 0) {
      const subject = files.length === 1 ? `${files[0].name} is not` : `None of the ${files.length} files is`;
      throw firstFault ?? new UnknownFormatError(subject);
    }
    checkLimit('threads', all.length, all[0].file.name);
    const mains = joinThreads(all);
    mains.forEach(checkLength);
    options.onProgress?.(1);

    return mains.map((main) => ({
      title: titleOf(main.thread) || textLabel(baseName(main.file.name)),
      format: main.file.format,
      steps: main.thread.steps,
      main,
      others,
    }));
  }

  /** Whether `append` can add to this file. Any other that grows must be given whole, as a new file. */
  canAppend(file: InputFile): boolean {
    const parsed = this.parsed.get(file);
    return !!parsed && !(parsed instanceof InputError) && !!parsed.importer.growth;
  }

  /** Adds lines of JSONL to a file that was read. `line` is the number of the first. */
  append(file: InputFile, text: string, line: number): void {
    const { records, skipped } = this.parsed.get(file) as ParsedFile;
    const found = new JsonValues(file.name);
    found.line = line;
    found.addLastLine(found.addLines(text));
    for (const each of found.skipped)
      skipped.push({ ...each, recordsBefore: records.length + each.recordsBefore });
    for (const record of found.takeRecords()) records.push(record);
  }

  private async parse(
    given: readonly InputFile[],
    { signal, onProgress, areDropped }: ImportOptions,
  ): ReturnType<typeof unpack> {
    const isSame = given.length === this.given.length && given.every((file, at) => file === this.given[at]);
    if (isSame && this.unpacked) return this.unpacked;
    const unpacked = await unpack(given, signal, areDropped);
    const { files } = unpacked;
    const total = files.reduce((bytes, { blob }) => bytes + blob.size, 0);
    const parsed: typeof this.parsed = new Map();
    let [read, kept] = [0, 0];

    function onBytes(bytes: number): void {
      signal?.throwIfAborted();
      onProgress?.((read += bytes) / total);
    }

    for (const file of files) {
      let found = this.parsed.get(file);
      if (!this.parsed.has(file) && !(files.length > 1 && isSavedOutput(file.name))) {
        found = await parseFile(file, onBytes, kept, signal).catch(asInputError);
      }
      if (found && !(found instanceof InputError)) kept += file.blob.size;
      parsed.set(file, found);
    }
    const hasLostRecords = [...this.parsed].some(
      ([file, found]) => !parsed.has(file) && found && 'records' in found,
    );
    if (hasLostRecords) this.relaters.clear();
    [this.given, this.parsed] = [given, parsed];
    return (this.unpacked = unpacked);
  }
}

function asInputError(fault: unknown): InputError {
  if (fault instanceof InputError) return fault;
  throw fault;
}
