import type { Handle } from '../../core/session/blocks';
import { HANDLE_PATTERN } from '../../core/session/handle-names';
import { formatList, formatTokens, plural } from '../../core/text/format';
import { oneLine } from '../../core/text/strings';
import { holds, yieldPeriodically } from '../holders';
import { canRead } from '../reach';
import { nameOf, stepsIn, weightOf, were, type Case, type Detector, type Subject } from './finding';

/** Shorter expected answers are not looked for: "42" would turn up in any large payload by chance. */
const SHORTEST_ANSWER = 4;
/** A pointer this short, not counting its handle or path, has room only to say that output was saved. */
const VAGUE_CHARACTERS = 120;

export const unopenedHandle: Detector = async (subject) => {
  const { session, thread } = subject;
  // A recorded agent never saw a what-if's handles, and without a reader no agent can open one.
  const couldOpen = canRead(session) && session.start.origin.type !== 'replay';
  const searched = await handlesSearched(subject);
  const cases: Case[] = [];
  let hasMisled = false;
  for (const { handle, pointer, retrievals } of subject.handles) {
    if (!pointer || retrievals.length > 0 || searched.has(handle.name) || !(couldOpen || handle.path))
      continue;
    if (pointer.until <= pointer.from || thread.steps[pointer.from - 1]?.refused !== false) continue;
    const missed = await missedAnswersIn(handle, subject);
    hasMisled ||= missed.length > 0;
    const size = handle.tokens > 0 ? ` of ${formatTokens(handle.tokens)}` : '';
    const holding = missed.length > 0 ? ` It holds the expected ${formatList(missed)}.` : '';
    cases.push({
      step: pointer.from,
      block: pointer.block.id,
      handle: handle.name,
      text: `${nameOf(handle.source)}: the model saw ${formatTokens(pointer.block.tokens)}${size}.${holding}`,
      tokens: weightOf([pointer], subject),
    });
  }
  return {
    cases,
    message: `${were(cases, 'handle')} never opened. ${verdict(subject, hasMisled)}`,
    isAvoidable: hasMisled,
  };
};

function verdict({ session }: Subject, hasMisled: boolean): string {
  const grade = session.stop?.grade;
  if (!grade) return 'The right answer is not known, so neither is whether the pointer was enough.';
  if (grade.passed) return 'The run passed, so the pointer was enough.';
  if (hasMisled) return 'An answer that the run missed was in there, so the pointer misled.';
  return 'The run failed, but nothing shows that the pointer misled.';
}

/** The labels of the failed checks whose answer is in the payload. There are none if the run did not answer. */
async function missedAnswersIn(
  handle: Handle,
  { session: { stop }, contents, signal }: Subject,
): Promise<string[]> {
  const labels: string[] = [];
  for (const { label, expected, passed } of (stop?.reason === 'answered' && stop.grade?.checks) || []) {
    if (passed || expected.length < SHORTEST_ANSWER) continue;
    if (await holds(handle, expected, contents, signal)) labels.push(`“${label}”`);
  }
  return labels;
}

/** The handles that a search over all handles quoted. They count as opened, although no call named them. */
async function handlesSearched({ blocks, contents }: Subject): Promise<Set<string>> {
  const names = new Set<string>();
  for (const { block } of blocks) {
    if (!block.retrieval || block.retrieval.handle || block.failed) continue;
    for (const name of (await contents.text(block.content)).match(HANDLE_PATTERN) ?? []) names.add(name);
  }
  return names;
}

export const vaguePointer: Detector = async (subject) => {
  const cases: Case[] = [];
  for (const [index, { handle, pointer, retrievals }] of subject.handles.entries()) {
    const where = handle.path ?? handle.name;
    if (!pointer || pointer.block.characters - where.length > VAGUE_CHARACTERS) continue;
    if (stepsIn(pointer, subject) === 0) continue;
    await yieldPeriodically(index, subject.signal);
    const said = oneLine(await subject.contents.text(pointer.block.content), VAGUE_CHARACTERS);
    cases.push({
      step: pointer.from,
      block: pointer.block.id,
      handle: handle.name,
      text: `${nameOf(handle.source)}: “${said}” led to ${plural(retrievals.length, 'retrieval')}.`,
      tokens: weightOf([pointer, ...retrievals], subject),
    });
  }
  const message = `${plural(cases.length, 'pointer')} said next to nothing of the content, so the model had to search blind or go without.`;
  return { cases, message, isAvoidable: true };
};
