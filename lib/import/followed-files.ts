import { charsetAtStart, decodeChunk } from '../core/payload/charset';
import { parseJson } from '../core/text/json';
import { checkLimit } from '../core/text/limits';
import { concatBytes, fromUtf8 } from '../core/text/strings';
import type { ImportOptions, InputFile, ListedFile } from './input-file';
import { opensDocument } from './json-values';
import { TranscriptReader, type TranscriptRun } from './read-transcripts';
import { isSavedOutput } from './saved-output';

/** A file that has grown must still have this much of its start, and of its former end, or it was rewritten. */
const EDGE_BYTES = 4096;
const LINE_FEED = 10;
const JSON_START = /^\s*\{/;

/** Gives bytes `[from, to)` of a file, or as many of them as there are. */
export type ReadBytes = (file: ListedFile, from?: number, to?: number) => Promise<Uint8Array>;

interface Followed {
  listed: ListedFile;
  input: InputFile;
  /** How much of it has been taken, and the number of the next line. Only JSONL in UTF-8 has lines. */
  size: number;
  line?: number;
  head: Uint8Array;
  tail: Uint8Array;
}

/** Keeps up with files that an agent is writing, by reading only what is added to them. */
export class FollowedFiles {
  /** The names of the files that have lost some of what they held. The caller may clear it. */
  readonly rewritten = new Set<string>();
  private readonly reader = new TranscriptReader();
  private files = new Map<number, Followed>();

  /** If the files may grow, a last line that is half written waits for its end. */
  constructor(
    private readonly readBytes: ReadBytes,
    private readonly mayGrow: boolean,
  ) {}

  get inputs(): InputFile[] {
    return [...this.files.values()].map(({ input }) => input);
  }

  /** Catches up with the listed files. One that is no longer listed is kept as it was if `isKept`, and else forgotten. */
  async update(listing: readonly ListedFile[], isKept: (name: string) => boolean): Promise<void> {
    const next = new Map<number, Followed>();
    const size = listing.reduce((total, file) => total + file.size, 0);
    for (const listed of listing) {
      const known = this.files.get(listed.number);
      const isSame = known?.listed.version === listed.version && known.listed.isContext === listed.isContext;
      if (this.mayGrow) checkLimit('transcriptBytes', size, listed.name);
      next.set(listed.number, isSame ? known : await this.catchUp(listed, known));
    }
    for (const [number, file] of this.files)
      if (!next.has(number) && isKept(file.listed.name)) next.set(number, file);
    this.files = next;
  }

  runs(options?: ImportOptions): Promise<TranscriptRun[]> {
    return this.reader.read(this.inputs, options);
  }

  private async catchUp(listed: ListedFile, known?: Followed): Promise<Followed> {
    // A file that was saved again at the same length, or put in another's place, may differ anywhere.
    const hasGrown = known && listed.size > known.listed.size && listed.inode === known.listed.inode;
    const added = hasGrown && (await this.addedTo(known, listed));
    if (known && !added) this.rewritten.add(listed.name);
    if (
      !added ||
      !known.line ||
      !this.reader.canAppend(known.input) ||
      listed.isContext !== known.input.isContext
    ) {
      return this.readWhole(listed);
    }

    const lines = wholeLines(added);
    this.reader.append(known.input, (await decodeChunk(lines, 'utf-8', false)).text, known.line);
    const tail = concatBytes([known.tail, lines.subarray(-EDGE_BYTES)]).slice(-EDGE_BYTES);
    return Object.assign(known, {
      listed,
      tail,
      size: known.size + lines.length,
      line: known.line + countFeeds(lines),
    });
  }

  /** The bytes that follow those which were taken. Undefined if the file no longer starts and ends as it did. */
  private async addedTo({ size, head, tail }: Followed, listed: ListedFile): Promise<Uint8Array | undefined> {
    const [start, rest] = await Promise.all([
      this.readBytes(listed, 0, head.length),
      this.readBytes(listed, size - tail.length),
    ]);
    return startsWith(start, head) && startsWith(rest, tail) ? rest.subarray(tail.length) : undefined;
  }

  private async readWhole(listed: ListedFile): Promise<Followed> {
    const { name, isContext } = listed;
    const all = await this.readBytes(listed);
    const hasLines = this.mayGrow && !isSavedOutput(name) && isJsonLines(all);
    const bytes = hasLines ? wholeLines(all) : all;
    return {
      listed,
      input: { name, isContext, blob: new Blob([bytes as Uint8Array<ArrayBuffer>]) },
      size: bytes.length,
      line: hasLines ? countFeeds(bytes) + 1 : undefined,
      head: bytes.slice(0, EDGE_BYTES),
      tail: bytes.slice(-EDGE_BYTES),
    };
  }
}

function isJsonLines(bytes: Uint8Array): boolean {
  const start = bytes.subarray(0, EDGE_BYTES);
  if (charsetAtStart(start) !== 'utf-8' || !JSON_START.test(fromUtf8(start))) return false;
  return !opensDocument(fromUtf8(bytes.subarray(0, bytes.indexOf(LINE_FEED) + 1 || undefined)));
}

/** Leaves out a last line that has no end yet, unless it is a whole record. */
function wholeLines(bytes: Uint8Array): Uint8Array {
  const end = bytes.lastIndexOf(LINE_FEED) + 1;
  const rest = fromUtf8(bytes.subarray(end));
  return JSON_START.test(rest) && parseJson(rest) !== undefined ? bytes : bytes.subarray(0, end);
}

function countFeeds(bytes: Uint8Array): number {
  let count = 0;
  for (let at = -1; (at = bytes.indexOf(LINE_FEED, at + 1)) >= 0;) count++;
  return count;
}

const startsWith = (bytes: Uint8Array, start: Uint8Array): boolean =>
  start.every((byte, at) => bytes[at] === byte);
