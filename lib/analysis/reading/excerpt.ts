import type { Content } from '../../core/payload/content';
import type { Contents } from '../../core/payload/contents';
import { readSlice } from '../../core/payload/ranges';
import type { BlockId } from '../../core/session/blocks';
import { actionsOf, originalOf, type Thread } from '../../core/session/thread';
import { fromUtf8 } from '../../core/text/strings';
import { hasFailed } from '../findings/attempts';

const START_BYTES = 64_000;
const END_BYTES = 2000;

/** As much of a text as the conversation shows. */
export interface Excerpt {
  text: string;
  /** Set if `text` is only the start. */
  end?: string;
}

export async function excerptOf(content: Content, contents: Contents): Promise<Excerpt> {
  if (content.type !== 'stored') return { text: content.type === 'inline' ? content.text : '' };
  const payload = await contents.open(content);
  const read = async (from: number, to: number): Promise<string> =>
    fromUtf8((await readSlice(payload, from, to)).bytes);
  const { bytes } = payload;
  if (bytes <= START_BYTES + END_BYTES) return { text: await read(0, bytes) };
  return { text: await read(0, START_BYTES), end: await read(bytes - END_BYTES, bytes) };
}

export const showsFailure = (
  tool: string,
  input: Excerpt,
  { text, end }: Excerpt,
  failed?: boolean,
): boolean => hasFailed({ step: 0, tool, input: input.text, output: end ? `${text}\n${end}` : text, failed });

/** The results whose text says that their call failed. Many harnesses do not mark these. */
export async function failedResults(thread: Thread, contents: Contents): Promise<BlockId[]> {
  const ids: BlockId[] = [];
  for (const { block } of actionsOf(thread)) {
    const call = block.kind === 'result' && block.call && thread.pair(block.call.pair).call;
    if (!call) continue;
    const input = await excerptOf(originalOf(call).block.content, contents);
    if (showsFailure(block.call!.tool, input, await excerptOf(block.content, contents))) ids.push(block.id);
  }
  return ids;
}
