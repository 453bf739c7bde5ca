import { crc32, sha256 } from 'hash-wasm';
import { toUtf8 } from '../text/strings';
import { CHUNK_BYTES } from './chunks';
import { INLINE_BYTES, type Content, type Measured } from './content';
import type { Contents } from './contents';
import { ingest } from './ingest';
import { writePayload } from './store';

/** In UTF-16 units, each of which takes at most three bytes, so a packed text always fits an empty pack. */
const LONGEST_PACKED_TEXT = CHUNK_BYTES / 4;
const NEWLINE = 10;
const encoder = new TextEncoder();

type Stored = Extract<Content, { type: 'stored' }>;

/** The platform's hash is faster and runs on another thread, but a page served without TLS lacks it. */
async function hashOf(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  if (!globalThis.crypto?.subtle) return sha256(bytes);
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Stores many texts in few payloads, of one chunk each. A pack's bytes depend only on the texts so far,
 * so the packs of a file that has grown are the same as before, but for the last.
 */
export class ContentPacker {
  private readonly buffer = new Uint8Array(CHUNK_BYTES);
  private filled = 0;
  private newlines = 0;
  private waiting: Stored[] = [];
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly contents: Contents,
    private readonly signal?: AbortSignal,
  ) {}

  /** The `content` returned names its payload only once `finish` has resolved. */
  async put(text: string): Promise<Measured> {
    if (text.length > LONGEST_PACKED_TEXT)
      return this.contents.putBytes([toUtf8(text)], { signal: this.signal });
    const { read, written } = encoder.encodeInto(text, this.buffer.subarray(this.filled));
    if (read < text.length) {
      await this.closePack();
      return this.put(text);
    }
    const range: [number, number] = [this.filled, this.filled + written];
    const size = this.contents.measure(text, this.buffer.subarray(...range));
    if (written <= INLINE_BYTES) return { content: { type: 'inline', text: text.toWellFormed() }, ...size };

    const content: Content = { type: 'stored', payload: '', range };
    this.waiting.push(content);
    this.filled += written;
    this.newlines += size.lines - (text.endsWith('\n') ? 0 : 1);
    return { content, ...size };
  }

  /** Bytes that are not text get a payload of their own, and are not counted. */
  async putFile(bytes: Uint8Array): Promise<Content> {
    const { record } = await ingest(this.contents.store, [bytes], { signal: this.signal });
    return { type: 'stored', payload: record.id };
  }

  async finish(): Promise<void> {
    if (this.filled > 0) await this.closePack();
    await this.writing;
  }

  /** One pack is hashed and written while the next pack fills. */
  private async closePack(): Promise<void> {
    await this.writing;
    this.writing = this.write(this.buffer.slice(0, this.filled), this.newlines, this.waiting);
    this.writing.catch(() => undefined);
    [this.filled, this.newlines, this.waiting] = [0, 0, []];
  }

  /** Not through `ingest`, which guesses the charset: one text full of zero bytes would garble the rest. */
  private async write(bytes: Uint8Array<ArrayBuffer>, newlines: number, packed: Stored[]): Promise<void> {
    const id = await hashOf(bytes);
    for (const content of packed) content.payload = id;
    const chunk = { bytes: bytes.length, textBytes: bytes.length, newlines, crc32: await crc32(bytes) };
    const lines = newlines + (bytes.at(-1) === NEWLINE ? 0 : 1);
    const record = { id, bytes: chunk.bytes, lines, charset: 'utf-8', chunks: [chunk] };
    await writePayload(this.contents.store, record, [bytes]);
  }
}
