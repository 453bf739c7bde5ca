import { decodeChunk, sniffCharset } from './charset';

/** A small file's text. Windows editors and shells may write UTF-16, which `blob.text()` would garble. */
export async function fileText(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return decodeChunk(bytes, sniffCharset(bytes), true).text;
}
