// The .spillway file: a gzipped tar of a manifest, the log and its payloads. See docs/stored-formats.md.
import { z } from 'zod';
import { inBulk } from '../payload/bulk-writes';
import { CHUNK_BYTES } from '../payload/chunks';
import { isFirstFormat } from '../payload/first-format';
import { ingest } from '../payload/ingest';
import { payloadRecord, storedBytes, storedChunk } from '../payload/payload-text';
import { readAhead } from '../payload/read-ahead';
import type { ByteSource, PayloadRecord, PayloadStore } from '../payload/store';
import { describeIssues, InputError, messageOf } from '../text/errors';
import { checkJsonExtent } from '../text/json-extent';
import { checkLimit } from '../text/limits';
import { toUtf8 } from '../text/strings';
import { annotationSchema, type Annotation } from './annotation-schema';
import { SESSION_FORMAT } from './defaults';
import { eventSchema, FORMAT_VERSION, type SessionEvent } from './events';
import { Session } from './session';
import { compress, damaged, decompress } from './session-file-gzip';
import { TarReader, writeTar, type TarEntry } from './session-file-tar';
import { payloadsOf } from './session-store';

export { isSessionBlob, isSessionFile } from './session-file-gzip';

const MANIFEST = 'manifest.json';
const LOG = 'events.jsonl';
const payloadName = (id: string): string => `payloads/${id}`;
const SUBJECT = 'The session file';
const EVENTS_PER_PART = 1000;

const manifestSchema = z.object({
  format: z.literal(SESSION_FORMAT),
  version: z.int().positive(),
  /** The payloads to decode as release 0.1.0 did. That release wrote no list, so no list means all of them. */
  firstFormat: z.array(z.string()).optional(),
  notes: z.array(annotationSchema).optional(),
});

export interface ReadSessionOptions {
  signal?: AbortSignal;
  /** Bytes of the file read so far. */
  onProgress?(bytes: number): void;
  /** Given the file's annotations, once all of it has been verified. */
  onAnnotations?(annotations: Annotation[]): void;
}

/** The same log and payloads always give the same bytes. */
export function writeSessionFile(
  events: readonly SessionEvent[],
  store: PayloadStore,
  annotations: Annotation[] = [],
): AsyncIterable<Uint8Array> {
  return compress(writeTar(entriesOf(events.slice(), store, annotations)));
}

async function* entriesOf(
  events: readonly SessionEvent[],
  store: PayloadStore,
  notes: Annotation[],
): AsyncGenerator<TarEntry> {
  // A missing payload, or a file too large to open again, is reported before the first byte is written.
  const records = await Promise.all(payloadsOf(events).map((id) => payloadRecord(store, id)));
  const manifest: z.infer<typeof manifestSchema> = {
    format: SESSION_FORMAT,
    version: FORMAT_VERSION,
    firstFormat: records.filter(isFirstFormat).map(({ id }) => id),
    ...(notes.length > 0 && { notes }),
  };
  const head = [jsonLinesEntry(MANIFEST, [manifest]), jsonLinesEntry(LOG, events)];
  const sizes = [...head.map(({ size }) => size), ...records.map(({ bytes }) => bytes)];
  checkLimit('eventBytes', head[0].size, SUBJECT);
  checkLimit('logBytes', head[1].size, SUBJECT);
  checkLimit(
    'sessionFileBytes',
    sizes.reduce((sum, size) => sum + size),
    SUBJECT,
  );
  yield* head;
  const groups = groupsOf(records);
  const load = (index: number): Promise<TarEntry[]> =>
    Promise.all(groups[index].map((record) => payloadEntry(record, store)));
  for await (const entries of readAhead(groups.length, load)) yield* entries;
}

/** Runs of about a chunk's size. A store answers a run's reads together. */
function groupsOf(records: PayloadRecord[]): PayloadRecord[][] {
  const groups: PayloadRecord[][] = [];
  let bytes = Infinity;
  for (const record of records) {
    if (bytes >= CHUNK_BYTES) [groups[groups.length], bytes] = [[], 0];
    groups[groups.length - 1].push(record);
    bytes += record.bytes;
  }
  return groups;
}

/** A one-chunk payload is loaded ahead of its turn: a long session has thousands, too many to wait for one by one. */
async function payloadEntry(record: PayloadRecord, store: PayloadStore): Promise<TarEntry> {
  const bytes =
    record.chunks.length === 1 ? [await storedChunk(store, record, 0)] : storedBytes(store, record.id);
  return { name: payloadName(record.id), size: record.bytes, bytes };
}

function jsonLinesEntry(name: string, values: readonly unknown[]): TarEntry {
  const parts: Uint8Array[] = [];
  for (let at = 0; at < values.length; at += EVENTS_PER_PART) {
    const lines = values.slice(at, at + EVENTS_PER_PART).map((value) => `${JSON.stringify(value)}\n`);
    parts.push(toUtf8(lines.join('')));
  }
  return { name, size: parts.reduce((size, part) => size + part.length, 0), bytes: parts };
}

/** Puts the file's payloads in `store` and returns its log, once all of the file has been verified. */
export async function readSessionFile(
  source: ByteSource,
  store: PayloadStore,
  options: ReadSessionOptions = {},
): Promise<SessionEvent[]> {
  const archive = new TarReader(decompress(watched(source, options)));
  let unpackedBytes = 0;
  async function nextEntry(name: string): Promise<ByteSource> {
    const entry = await archive.next();
    if (entry?.name !== name) throw damaged(`${name} is missing`);
    if (name === MANIFEST || name === LOG) checkLimit('logBytes', entry.size, SUBJECT);
    checkLimit('sessionFileBytes', (unpackedBytes += entry.size), SUBJECT);
    return entry.bytes;
  }

  try {
    const [manifest] = await readJsonLines(MANIFEST, await nextEntry(MANIFEST), manifestSchema);
    checkVersion(manifest.version);
    let [steps, threads] = [0, 1];
    const events = await readJsonLines(LOG, await nextEntry(LOG), eventSchema, ({ type }) => {
      if (type === 'step') checkLimit('steps', ++steps, SUBJECT);
      if (type === 'thread') checkLimit('threads', ++threads, SUBJECT);
    });
    checkLog(events);
    await inBulk(store, async (bulk) => {
      for (const id of payloadsOf(events)) {
        const { record } = await ingest(bulk, await nextEntry(payloadName(id)), {
          signal: options.signal,
          firstFormat: manifest.firstFormat?.includes(id) ?? true,
        });
        if (record.id !== id) throw damaged(`payload ${id.slice(0, 12)} does not match its hash`);
      }
    });
    await archive.finish();
    options.onAnnotations?.(manifest.notes ?? []);
    return events;
  } finally {
    await archive.close();
  }
}

async function* watched(
  source: ByteSource,
  { signal, onProgress }: ReadSessionOptions,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const part of source) {
    signal?.throwIfAborted();
    yield part;
    bytes += part.length;
    onProgress?.(bytes);
  }
}

async function readJsonLines<Value>(
  name: string,
  bytes: ByteSource,
  schema: z.ZodType<Value>,
  check?: (value: Value) => void,
): Promise<Value[]> {
  const values: Value[] = [];
  const fault = (cause: string): InputError => damaged(`line ${values.length + 1} of ${name} ${cause}`);
  function parse(line: string): Value {
    try {
      return schema.parse(JSON.parse(line));
    } catch (error) {
      throw fault(error instanceof z.ZodError ? `is not valid (${describeIssues(error)})` : 'is not JSON');
    }
  }

  let innerValues = 0;
  function add(line: string): void {
    checkLimit('events', values.length + 1, SUBJECT);
    innerValues = checkJsonExtent(line, SUBJECT, innerValues);
    const value = parse(line);
    check?.(value);
    values.push(value);
  }

  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const part of bytes) {
    const lines = decoder.decode(part, { stream: true }).split('\n');
    lines[0] = unfinished + lines[0];
    checkLimit('eventBytes', lines[0].length, SUBJECT);
    unfinished = lines.pop() ?? '';
    for (const line of lines) add(line);
  }
  if (unfinished !== '') add(unfinished);
  if (values.length === 0) throw damaged(`${name} is empty`);
  return values;
}

function checkVersion(version: number): void {
  if (version <= FORMAT_VERSION) return;
  throw new InputError(
    `The session file has format version ${version}, and this release of Spillway reads up to version ${FORMAT_VERSION}. Update Spillway to open it.`,
  );
}

function checkLog(events: readonly SessionEvent[]): void {
  try {
    Session.from(events);
  } catch (error) {
    throw new InputError(`The session file is damaged. ${messageOf(error)}`);
  }
}
