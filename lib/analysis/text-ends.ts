import type { Contents } from '../core/payload/contents';
import { readSlice } from '../core/payload/ranges';
import type { Block } from '../core/session/blocks';
import { fromUtf8 } from '../core/text/strings';

const WHOLE_BYTES = 64 * 1024;

/** A block's text. Of a long one, only the start and the end are read. */
export async function textEnds({ content, bytes }: Block, contents: Contents): Promise<string> {
  if (content.type === 'missing') return '';
  if (bytes <= WHOLE_BYTES) return contents.text(content);
  const payload = await contents.open(content);
  const start = await readSlice(payload, 0, WHOLE_BYTES / 2);
  const end = await readSlice(payload, bytes - WHOLE_BYTES / 2, bytes);
  return `${fromUtf8(start.bytes)}\n${bytes}\n${fromUtf8(end.bytes)}`;
}
