import { Decompress } from 'fzstd';
import { concatBytes } from '../text/strings';

/** The largest window that the zstd command accepts by default. */
const ZSTD_WINDOW_BYTES = 1 << 27;

/** Gives `take` each block as it is decoded, so that it can stop one that grows too large by throwing. */
export function zstdDecoder(take: (bytes: Uint8Array) => void): Decompress {
  const stream = new Decompress((bytes) => {
    // fzstd has no limit on a frame's window and copies it after each block, so a huge one would hang.
    const window = (stream as unknown as { s?: { w?: Uint8Array } }).s?.w;
    if (window && window.length > ZSTD_WINDOW_BYTES) throw new Error('it asks for too much memory');
    take(bytes);
  });
  return stream;
}

/** About the first `enough` bytes of a file, from the start of its packed form. */
export function zstdStart(packed: Uint8Array, enough: number): Uint8Array {
  const blocks: Uint8Array[] = [];
  let bytes = 0;
  const stream = zstdDecoder((block) => (blocks.push(block), (bytes += block.length)));
  // A little at a time, since a few packed bytes can stand for very many.
  for (let at = 0; at < packed.length && bytes < enough; at += 1024) {
    stream.push(packed.subarray(at, at + 1024));
  }
  return concatBytes(blocks);
}
