// Node 20's own TextDecoder reads Windows-1252 as Latin-1. In a browser, this one is the browser's.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { fromUtf8, toUtf8, validUtf8, type Charset } from '../text/strings';

const HEAD_BYTES = 8192;
const TEXT_CONTROLS = new Set([7, 8, 9, 10, 11, 12, 13, 26, 27]);

/** The charset that a byte-order mark names, `binary` if the first bytes are not text, or else UTF-8. */
export const charsetAtStart = (head: Uint8Array): Charset =>
  getBOMEncoding(head) ?? (isBinary(head.subarray(0, HEAD_BYTES)) ? 'binary' : 'utf-8');

/**
 * Compressed data is about 9% control bytes. A lone zero is not counted, since logs have them.
 * This is not a library's test: isbinaryfile and istextorbinary both call a log binary if it has one stray
 * zero near its start, or is Russian in Windows-1251.
 * Saved sessions also depend on the answer staying the same.
 */
function isBinary(head: Uint8Array): boolean {
  let controls = 0;
  for (let at = 0; at < head.length; at++) {
    const byte = head[at];
    if (byte >= 32) continue;
    // In lines of UTF-16, every other byte of a Greek, Cyrillic, Hebrew or Arabic word is the same one of these.
    if (byte >= 3 && byte <= 6 && (head[at + 2] === byte || head[at - 2] === byte)) continue;
    if (byte === 0 ? head[at + 1] === 0 : !TEXT_CONTROLS.has(byte)) controls++;
  }
  return controls > head.length * 0.03;
}

export interface DecodedChunk {
  text: string;
  /** The same text as valid UTF-8. It is the chunk itself if that needed no change. */
  utf8: Uint8Array;
  /** Absent if it needed no change. `utf-8` is UTF-8 with invalid bytes in it. */
  convertedFrom?: Charset;
}

/** A UTF-8 byte-order mark is kept as text, so that byte offsets match the file's. */
export async function decodeChunk(
  chunk: Uint8Array,
  charset: Charset,
  isFirst: boolean,
): Promise<DecodedChunk> {
  const valid = charset === 'utf-8' ? validUtf8(chunk) : undefined;
  if (valid !== undefined) return { text: valid, utf8: chunk };
  // The detector's models are a megabyte, which most files never need.
  const convertedFrom =
    charset === 'utf-8' ? (await import('./detect-charset')).detectCharset(chunk) : charset;
  const text = decodeAs(chunk, convertedFrom, isFirst);
  return { text, utf8: toUtf8(text), convertedFrom };
}

/** Line by line where it can, which is faster: one accent makes a whole string two bytes a character. */
export async function decodeInPieces(
  chunk: Uint8Array,
  charset: Charset,
  isFirst: boolean,
): Promise<string[]> {
  const lines: string[] = [];
  for (let start = 0, end; start < chunk.length; start = end) {
    end = chunk.indexOf(10, start) + 1 || chunk.length;
    const line = charset === 'utf-8' ? validUtf8(chunk.subarray(start, end)) : undefined;
    if (line === undefined) return [(await decodeChunk(chunk, charset, isFirst)).text];
    lines.push(line);
  }
  return lines;
}

export const decodeAs = (chunk: Uint8Array, charset: Charset, isFirst: boolean): string =>
  charset === 'utf-8' || charset === 'binary'
    ? fromUtf8(chunk)
    : new TextDecoder(charset, { ignoreBOM: !isFirst }).decode(chunk);

/** A small file's text. Windows editors and shells may write UTF-16, which `blob.text()` would garble. */
export async function fileText(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return (await decodeChunk(bytes, charsetAtStart(bytes), true)).text;
}
