import { formatTokens, plural } from '../../core/text/format';
import { isReadable } from '../compactions';
import { reachOf } from '../holders';
import { canRead } from '../reach';
import { nameOf, were, type Case, type Detector, type ThreadHandle } from './finding';
import { remainingCopy } from './futile-offloads';

const about = ({ handle: { name, source, tokens } }: ThreadHandle): string =>
  `${name} holds ${nameOf(source)}${tokens > 0 ? ` (${formatTokens(tokens)})` : ''}`;

/** Outputs that a harness saved (they have a `path`) need no reader: its own file tools open them. */
export const noReader: Detector = (subject) => {
  const cases = (canRead(subject.session) ? [] : subject.handles)
    .filter((own) => !own.handle.path && own.step < subject.thread.nextStep && !remainingCopy(own, subject))
    .map((own): Case => ({
      step: own.step,
      ...(own.pointer && { block: own.pointer.block.id }),
      handle: own.handle.name,
      text: `${about(own)}.`,
      tokens: own.handle.tokens,
    }));
  const message = `${were(cases, 'handle')} made, but the model had no tool to open one, so what they hold was as good as deleted.`;
  return { cases, message, isAvoidable: true };
};

export const lostHandle: Detector = async ({ session, thread, handles, contents, signal }) => {
  const cases: Case[] = [];
  const reach = handles.length > 0 ? await reachOf(session, thread.id, contents, signal) : undefined;
  for (const own of handles) {
    const { name, tokens } = own.handle;
    const lost = reach?.ranges({ blocks: [], handles: [name] }).find(({ state }) => state === 'lost');
    const cause = lost?.edit && thread.edits[lost.edit.index];
    if (!lost || !cause || !isReadable(cause)) continue;
    const by = cause.edit.move === 'compact' ? 'a compaction' : 'an edit';
    cases.push({
      step: lost.fromStep,
      handle: name,
      edit: lost.edit,
      text: `${about(own)}, and ${by} removed the last mention of it.`,
      tokens: tokens || (own.pointer?.block.tokens ?? 0),
    });
  }
  const message = `${plural(cases.length, 'handle')} dropped out of the window. The data was still stored, but the model no longer knew where.`;
  return { cases, message, isAvoidable: true };
};
