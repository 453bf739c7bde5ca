import { characterStart, type Charset } from '../text/strings';
import { charsetAtStart } from './charset';
import { readAhead } from './read-ahead';
import type { ByteSource } from './store';

export const CHUNK_BYTES = 1 << 20;

export interface Chunk {
  /** Never a view of a larger buffer, because IndexedDB would store the whole of that buffer. */
  bytes: Uint8Array;
  charset: Charset;
  isLast: boolean;
}

/** Cuts a stream into chunks that decode alone. The cuts do not depend on how the stream was split. */
export async function* cutChunks(source: ByteSource, charsetOf = charsetAtStart): AsyncGenerator<Chunk> {
  const capacity = CHUNK_BYTES + 1;
  let buffer = new Uint8Array(0);
  let filled = 0;
  let charset: Charset | undefined;

  for await (const part of source) {
    for (let at = 0; at < part.length;) {
      const taken = Math.min(part.length - at, capacity - filled);
      if (filled + taken > buffer.length) {
        const grown = new Uint8Array(Math.min(capacity, Math.max(filled + taken, buffer.length * 2)));
        grown.set(buffer);
        buffer = grown;
      }
      buffer.set(part.subarray(at, at + taken), filled);
      at += taken;
      filled += taken;
      if (filled < capacity) continue;

      charset ??= charsetOf(buffer);
      const end = chunkEnd(buffer, CHUNK_BYTES, charset);
      yield { bytes: buffer.slice(0, end), charset, isLast: false };
      buffer.copyWithin(0, end);
      filled -= end;
    }
  }
  if (filled > 0) {
    const bytes = filled === buffer.length ? buffer : buffer.slice(0, filled);
    yield { bytes, charset: charset ?? charsetOf(bytes), isLast: true };
  }
}

/** Where to end a chunk of at most `limit` bytes. `bytes` must be longer than that. */
function chunkEnd(bytes: Uint8Array, limit: number, charset: Charset): number {
  if (charset !== 'utf-16le' && charset !== 'utf-16be') {
    return bytes.lastIndexOf(10, limit - 1) + 1 || characterStart(bytes, limit);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const unitBefore = (end: number): number => view.getUint16(end - 2, charset === 'utf-16le');
  for (let end = limit; end > 0; end -= 2) if (unitBefore(end) === 10) return end;
  return (unitBefore(limit) & 0xfc00) === 0xd800 ? limit - 2 : limit;
}

export function blobBytes(blob: Blob): AsyncGenerator<Uint8Array> {
  const read = async (part: number): Promise<Uint8Array> =>
    new Uint8Array(await blob.slice(part * CHUNK_BYTES, (part + 1) * CHUNK_BYTES).arrayBuffer());
  return readAhead(Math.ceil(blob.size / CHUNK_BYTES), read);
}
