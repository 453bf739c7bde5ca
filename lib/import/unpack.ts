import { Gunzip, Unzip, UnzipPassThrough, unzipSync } from 'fflate';
import { unpackTar } from 'modern-tar';
import { blobBytes } from '../core/payload/chunks';
import { pause } from '../core/payload/pause';
import { zstdDecoder } from '../core/payload/zstd';
import { isSessionFile } from '../core/session/session-file-gzip';
import { InputError, messageOf } from '../core/text/errors';
import { checkLimit, LimitError, LIMITS } from '../core/text/limits';
import { fromUtf8 } from '../core/text/strings';
import type { InputFile } from './input-file';

/** A file that unpacks to more than this is unpacked twice: once to check its size, and again to keep it. */
const ONE_PASS_BYTES = 50e6;
/** Deflate can grow a thousandfold, so the limit is checked after each small piece. */
const INFLATE_STEP_BYTES = 1 << 15;
const ZSTD_MARK = [0x28, 0xb5, 0x2f, 0xfd];
const ZIP_ZSTD = 93;
const SQLITE_MARK = 'SQLite format 3\0';
/** This byte of a database is 2 if its changes go to a log first. */
const SQLITE_MODE_AT = 18;
const LACKS_LOG =
  'If the agent was running, its newest messages are missing. They are in the file beside this one whose name ends in -wal, so drop the two together.';
const INSPECT_SAMPLE = /^samples\/.+_epoch_\d+\.json$/;
const SYSTEM_FILES = /(^|\/)(__MACOSX\/|\.DS_Store$|Thumbs\.db$|\._)/;
const TAR_BLOCK_BYTES = 512;
/** Where a tar says "ustar", and then a zero byte or, in GNU's form, two spaces and one. */
const TAR_MARK = { start: 257, end: 265, pattern: /^ustar {0,2}\0/ };

export interface Unpacked {
  files: InputFile[];
  /** Archives and databases that could not be read. */
  damaged: { file: InputFile; fault: InputError }[];
}

/** Adds to the totals of unpacked bytes and files, and throws if one passes its limit. */
type Spend = (bytes: number, files?: number) => void;

type Unpacker = (file: InputFile, spend: Spend) => Promise<InputFile[]>;

const blobOf = (bytes: Uint8Array): Blob => new Blob([bytes as Uint8Array<ArrayBuffer>]);

type Decoder = (take: (bytes: Uint8Array) => void) => { push(bytes: Uint8Array, isLast?: boolean): void };

/** Browsers' DecompressionStream refuses gzip files that were joined, as by `cat a.gz b.gz`, so this is fflate. */
const gzipDecoder: Decoder = (take) => new Gunzip(take);

async function decode(blob: Blob, stream: ReturnType<Decoder>): Promise<void> {
  for await (const bytes of blobBytes(blob)) {
    for (let at = 0; at < bytes.length; at += INFLATE_STEP_BYTES)
      stream.push(bytes.subarray(at, at + INFLATE_STEP_BYTES));
    await pause();
  }
  stream.push(new Uint8Array(0), true);
}

const decompress =
  (decoder: Decoder): Unpacker =>
  async ({ name, blob }, spend) => {
    let parts: Blob[] = [];
    let size = 0;
    function measure(bytes: Uint8Array): void {
      spend(bytes.length);
      size += bytes.length;
      if (size <= ONE_PASS_BYTES) parts.push(blobOf(bytes));
    }
    function keep(bytes: Uint8Array): void {
      spend(0);
      parts.push(blobOf(bytes));
    }
    await decode(blob, decoder(measure));
    if (size > ONE_PASS_BYTES) {
      parts = [];
      await decode(blob, decoder(keep));
    }
    return [{ name: name.replace(/\.(gz|zstd?)$/i, ''), blob: new Blob(parts) }];
  };

/** fflate cannot unpack these. Each is handed on as it is, to be unpacked like any zstd file. */
function zstdEntries(zip: Uint8Array): [string, Blob][] {
  const entries: [string, Blob][] = [];
  const reader = new Unzip((entry) => {
    if (entry.compression !== ZIP_ZSTD) return;
    const parts: Blob[] = [];
    entry.ondata = (error, bytes, isLast) => {
      if (error) throw error;
      parts.push(blobOf(bytes));
      if (isLast) entries.push([entry.name, new Blob(parts)]);
    };
    entry.start();
  });
  reader.register(
    class extends UnzipPassThrough {
      static override compression = ZIP_ZSTD;
    },
  );
  // It goes one call deeper for each entry in a piece.
  for (let at = 0; at < zip.length; at += INFLATE_STEP_BYTES)
    reader.push(zip.subarray(at, at + INFLATE_STEP_BYTES));
  return entries;
}

async function unzip({ name, blob }: InputFile, spend: Spend): Promise<InputFile[]> {
  checkLimit('unpackedBytes', blob.size, name);
  const zip = new Uint8Array(await blob.arrayBuffer());
  let [packed, hasZstd] = [0, false];
  // Checking the listed sizes is enough, since fflate never unpacks an entry past its listed size.
  unzipSync(zip, {
    filter({ originalSize, size, compression }) {
      if ((packed += size) > zip.length) throw new Error('it lists more than it holds');
      hasZstd ||= compression === ZIP_ZSTD;
      spend(compression === ZIP_ZSTD ? 0 : Math.max(originalSize, size), 1);
      return false;
    },
  });
  const plain = unzipSync(zip, {
    filter: (entry) => !entry.name.endsWith('/') && entry.compression !== ZIP_ZSTD,
  });
  const entries = new Map(Object.entries(plain).map(([path, bytes]) => [path, blobOf(bytes)]));
  if (hasZstd) for (const [path, bytes] of zstdEntries(zip)) entries.set(path, bytes);
  const files = [...entries].map(([path, bytes]) => ({ name: path, blob: bytes }));
  // The rest of an Inspect log is scores and settings. Its samples have the same names as those of every other log.
  const samples = files.filter((file) => INSPECT_SAMPLE.test(file.name));
  const isInspectLog =
    samples.length > 0 && (entries.has('header.json') || entries.has('_journal/start.json'));
  return isInspectLog ? samples.map((file) => ({ ...file, name: `${name}/${file.name}` })) : files;
}

async function untar({ name, blob }: InputFile, spend: Spend): Promise<InputFile[]> {
  checkLimit('unpackedBytes', blob.size, name);
  // modern-tar's strict mode would also refuse what `tar` opens, such as an archive with no end marker.
  const entries = await unpackTar(await blob.arrayBuffer(), { filter: () => (spend(0, 1), true) });
  const isCut = entries.some(({ header, data }) => data && data.length < header.size);
  if (isCut || blob.size % TAR_BLOCK_BYTES > 0) throw new Error('it ends too soon');
  return entries.flatMap(({ header, data }) => (data ? { name: header.name, blob: blobOf(data) } : []));
}

async function unpackerOf(blob: Blob): Promise<Unpacker | undefined> {
  const head = new Uint8Array(await blob.slice(0, TAR_MARK.end).arrayBuffer());
  const [first, second, third] = head;
  // A saved session is a gzipped tar too, and its payloads may look like transcripts.
  if (first === 0x1f && second === 0x8b) return isSessionFile(head) ? undefined : decompress(gzipDecoder);
  if (ZSTD_MARK.every((byte, at) => head[at] === byte)) return decompress(zstdDecoder);
  if (first === 0x50 && second === 0x4b && (third === 3 || third === 5)) return unzip;
  return TAR_MARK.pattern.test(fromUtf8(head.subarray(TAR_MARK.start))) ? untar : undefined;
}

const isDatabase = async ({ blob }: InputFile): Promise<boolean> =>
  fromUtf8(new Uint8Array(await blob.slice(0, SQLITE_MARK.length).arrayBuffer())) === SQLITE_MARK;

/** Replaces an agent's database, and the two files that SQLite keeps beside it, with its sessions as JSONL. */
async function readDatabase(
  file: InputFile,
  unpacked: Unpacked,
  spend: Spend,
  isDropped: boolean,
): Promise<void> {
  const [log, index] = ['-wal', '-shm'].map((end) =>
    unpacked.files.find(({ name }) => name === file.name + end),
  );
  checkLimit('unpackedBytes', file.blob.size + (log?.blob.size ?? 0), file.name);
  const { sessionsIn } = await import('./database');
  const blob = await sessionsIn(file.blob, log?.blob, spend);
  if (!blob) return;
  const [mode] = new Uint8Array(await file.blob.slice(SQLITE_MODE_AT, SQLITE_MODE_AT + 1).arrayBuffer());
  const lacks = isDropped && !log && mode === 2 ? LACKS_LOG : undefined;
  unpacked.files = unpacked.files.flatMap((each) =>
    each === file ? { ...file, blob, lacks } : each === log || each === index ? [] : each,
  );
}

/** Replaces each zip, gzip, zstd, tar and SQLite file with what it holds. They are recognised by their first bytes. */
export async function unpack(
  files: readonly InputFile[],
  signal?: AbortSignal,
  areDropped = false,
): Promise<Unpacked> {
  checkLimit('files', files.length, 'The selection');
  const unpacked: Unpacked = { files: [], damaged: [] };
  const databases: InputFile[] = [];
  const spent = { bytes: 0, files: files.length };

  function spenderFor({ name, blob }: InputFile): Spend {
    const before = spent.bytes;
    return (bytes, count = 0) => {
      signal?.throwIfAborted();
      checkLimit('files', (spent.files += count), name);
      checkLimit('unpackedBytes', (spent.bytes += bytes), name);
      const grown = spent.bytes - before;
      if (grown > ONE_PASS_BYTES) checkLimit('expansion', grown / blob.size, name);
    };
  }

  async function add(file: InputFile, depth: number, spend: Spend): Promise<void> {
    if (SYSTEM_FILES.test(file.name)) return;
    const unpacker = await unpackerOf(file.blob);
    if (!unpacker) {
      if (await isDatabase(file)) databases.push(file);
      return void unpacked.files.push(file);
    }
    let inside: InputFile[] = [];
    try {
      checkLimit('archiveDepth', depth, file.name);
      inside = await unpacker(file, spend);
    } catch (error) {
      // An archive nested too deep is listed as damaged, so that the other files still open.
      const isTooDeep = depth > LIMITS.archiveDepth.most;
      if ((error instanceof LimitError && !isTooDeep) || signal?.aborted) throw error;
      const cause = error instanceof RangeError ? 'it lists more than it holds' : messageOf(error);
      const message = isTooDeep ? cause : `${file.name} is a damaged archive: ${cause.replace(/\.$/, '')}.`;
      unpacked.damaged.push({ file, fault: new InputError(message) });
    }
    for (const entry of inside) await add({ ...entry, isContext: file.isContext }, depth + 1, spend);
  }

  for (const file of files) await add(file, 1, spenderFor(file));
  for (const file of databases) {
    await readDatabase(file, unpacked, spenderFor(file), areDropped).catch((error: unknown) => {
      if (error instanceof LimitError || signal?.aborted) throw error;
      const cause = messageOf(error).replace(/^.*result code \d+: /, '');
      unpacked.files = unpacked.files.filter((each) => each !== file);
      unpacked.damaged.push({ file, fault: new InputError(`${file.name} is a damaged database: ${cause}.`) });
    });
  }
  return unpacked;
}
