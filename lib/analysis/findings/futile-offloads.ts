import { isVisibleAt, tokensIn, type PlacedBlock } from '../../core/session/thread';
import { formatTokens, plural } from '../../core/text/format';
import { isMadeEarlier } from '../reader-use';
import {
  nameOf,
  stepsIn,
  weightOf,
  were,
  type Case,
  type Detector,
  type ThreadHandle,
  type Subject,
} from './finding';

/**
 * An offload saved nothing if its pointer and replies, line numbers and headings included, reach this share of the
 * payload.
 */
const READ_BACK_SHARE = 0.9;

/** The block that still shows a whole payload in the window after it was stored, if there is one. */
export function remainingCopy(
  { handle, step, pointer }: ThreadHandle,
  { session }: Subject,
): PlacedBlock | undefined {
  const isWhole = pointer && handle.tokens > 0 && pointer.block.tokens >= handle.tokens;
  if (!isWhole && isMadeEarlier(handle, session)) return undefined;
  const original = isWhole ? pointer : session.blocks.get(handle.block ?? 0);
  return original && isVisibleAt(original, step) ? original : undefined;
}

export const copyNotEvicted: Detector = (subject) => {
  const cases = subject.handles.flatMap((own): Case | [] => {
    const copy = remainingCopy(own, subject);
    if (!copy || stepsIn(copy, subject) === 0) return [];
    const { name, source, tokens } = own.handle;
    return {
      step: copy.from,
      block: copy.block.id,
      handle: name,
      text: `${nameOf(source)}: ${formatTokens(tokens)} stored as ${name}, and in the window for ${plural(stepsIn(copy, subject), 'step')}.`,
      tokens: weightOf([copy], subject),
    };
  });
  const message = `${were(cases, 'result')} stored and also left in the window. A copy saves nothing until the original goes.`;
  return { cases, message, isAvoidable: true };
};

export const pointlessOffload: Detector = (subject) => {
  const cases = subject.handles.flatMap(({ handle, pointer, retrievals }): Case | [] => {
    if (!pointer || retrievals.length === 0 || handle.tokens === 0) return [];
    if (tokensIn([pointer, ...retrievals]) < READ_BACK_SHARE * handle.tokens) return [];
    const calls = new Set(
      retrievals.map(({ thread, from }) => subject.session.thread(thread).steps[from - 2]),
    );
    return {
      step: pointer.from,
      block: pointer.block.id,
      handle: handle.name,
      text:
        `${nameOf(handle.source)}: ${formatTokens(handle.tokens)} went out, and ${formatTokens(tokensIn([pointer, ...retrievals]))} ` +
        `came in as a pointer and ${plural(retrievals.length, 'reply', 'replies')}.`,
      tokens: [...calls].reduce((total, step) => total + (step?.tokens ?? 0), weightOf([pointer], subject)),
    };
  });
  const message = `${were(cases, 'result')} offloaded and then read back at about the same size or more, which saved no room and took extra calls.`;
  return { cases, message, isAvoidable: false };
};
