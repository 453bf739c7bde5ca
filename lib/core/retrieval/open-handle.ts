import type { Digest } from '../digest/digest';
import type { PayloadText } from '../payload/payload-text';
import type { Handle } from '../session/blocks';
import { InputError, messageOf } from '../text/errors';
import { oneLine } from '../text/strings';
import type { HandleScope, ReaderContext, Reply } from './reader';

const HANDLES_SUGGESTED = 8;
const DOT = 0x2e;

export interface Opened {
  handle: Handle;
  text: PayloadText;
}

/** Runs a reader on one handle. Whatever it replies or throws, the reply starts with the handle's name. */
export async function withHandle(
  name: string,
  { handles }: ReaderContext,
  run: (opened: Opened) => Promise<Reply>,
): Promise<Reply> {
  const handle = handles.list().find((candidate) => candidate.name === name);
  if (!handle) throw new InputError(`[${oneLine(name, 40)}] ${await refusal(name, handles)}`);
  try {
    const text = await openText(handle, handles);
    if (text.bytes > 0) return { ...(await run({ handle, text })), handle: name };
    return { text: `[${name}] 0 lines: the payload is empty.`, handle: name, ranges: [] };
  } catch (error) {
    throw new InputError(`[${name}] ${messageOf(error)}`, { cause: error });
  }
}

/** A handle's text. A fault in storage, now or at a later read, says how to get the data again. */
export async function openText(handle: Handle, handles: HandleScope): Promise<PayloadText> {
  const lost = explainLoss(handle);
  let text = await handles.open(handle).catch(lost);
  if (text.charset === 'binary') text = printable(await handles.openRaw(handle).catch(lost));
  return { ...text, read: (index) => text.read(index).catch(lost) };
}

export const digestOf = (handle: Handle, { handles, signal }: ReaderContext): Promise<Digest> =>
  handles.digest(handle, signal).catch(explainLoss(handle));

const explainLoss =
  (handle: Handle) =>
  (error: unknown): never => {
    throw new InputError(`${messageOf(error)} ${recoveryAdvice(handle.source)}`, { cause: error });
  };

export const printableByte = (byte: number): number => (byte >= 0x20 && byte < 0x7f ? byte : DOT);

/** One character for each byte, so that offsets into the text are offsets into the file. */
const printable = (raw: PayloadText): PayloadText => ({
  ...raw,
  read: async (index) => (await raw.read(index)).map((byte) => (byte === 10 ? byte : printableByte(byte))),
});

export const binaryNote = ({ charset }: PayloadText): string =>
  charset === 'binary' ? ' (binary: unprintable bytes are dots)' : '';

/** Whether the source is a tool call. An archive, a user's message and a call's own arguments are not. */
export const isRepeatable = (source: string): boolean => /^[^\s(]+\(/.test(source);

function recoveryAdvice(source: string): string {
  const named = oneLine(source, 200);
  return isRepeatable(source)
    ? `To get the data again, repeat ${named}.`
    : `It held the ${named}, which no one call gives. Repeat the calls that you need, or ask the user.`;
}

async function refusal(name: string, handles: HandleScope): Promise<string> {
  const expired = handles.expired().find(({ handle }) => handle.name === name);
  if (expired) return `This handle has expired. ${recoveryAdvice(expired.handle.source)} ${expired.why}`;

  const known = handles.list();
  const latest = known.slice(-HANDLES_SUGGESTED).map((handle) => handle.name);
  const choice = known.length
    ? `Its ${known.length > latest.length ? 'latest ' : ''}handles: ${latest.join(', ')}.`
    : 'A handle is the name that starts with h_, in brackets at the start of a pointer.';
  const source = await handles.sourceOf(name);
  const advice = source
    ? recoveryAdvice(source)
    : 'If the handle came from elsewhere, repeat the tool call that produced its data.';
  return `No such handle in this session. ${choice} ${advice}`;
}
