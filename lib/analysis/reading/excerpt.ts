import type { Content } from '../../core/payload/content';
import type { Contents } from '../../core/payload/contents';
import { readSlice } from '../../core/payload/ranges';
import type { Block, BlockId } from '../../core/session/blocks';
import { actionsOf, originalOf, type Thread } from '../../core/session/thread';
import { fromUtf8 } from '../../core/text/strings';
import { hasFailed, textAction, type Attempt } from '../findings/attempts';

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

type Call = Pick<Attempt, 'tool' | 'input'>;

/** The command with which a message ends, for an agent that has no tools. */
export const actionIn = ({ text, end }: Excerpt): Call | undefined => textAction(end ?? text);

export const showsFailure = (call: Call, { text, end }: Excerpt, failed?: boolean): boolean =>
  hasFailed({ ...call, step: 0, output: end ? `${text}\n${end}` : text, failed });

/** The results whose text says that their call failed. Many harnesses do not mark these. */
export async function failedResults(thread: Thread, contents: Contents): Promise<BlockId[]> {
  const actions = actionsOf(thread).map(({ block }) => block);
  const actsInText = !actions.some(({ call }) => call);
  const read = ({ content }: Block): Promise<Excerpt> => excerptOf(content, contents);

  async function callBefore({ kind, call }: Block, before?: Block): Promise<Call | undefined> {
    if (actsInText && kind === 'user' && before?.kind === 'assistant') return actionIn(await read(before));
    const made = kind === 'result' && call && thread.pair(call.pair).call;
    return made ? { tool: call.tool, input: (await read(originalOf(made).block)).text } : undefined;
  }
  const ids: BlockId[] = [];
  for (const [index, block] of actions.entries()) {
    const call = await callBefore(block, actions[index - 1]);
    if (call && showsFailure(call, await read(block), block.failed)) ids.push(block.id);
  }
  return ids;
}
