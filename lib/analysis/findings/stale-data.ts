import { FRESH_SECONDS } from '../../core/policy/rules/requery';
import { isModelOutput } from '../../core/session/categories';
import { isVisibleAt, originalOf, type PlacedBlock } from '../../core/session/thread';
import { formatAge, formatClock, plural } from '../../core/text/format';
import { oneLine } from '../../core/text/strings';
import { append } from '../lists';
import { exactStrings, readableParts } from '../needed-strings';
import { noteUses } from '../note-uses';
import { StringFinder } from '../string-finder';
import { nameOf, were, type Case, type Detector, type Subject } from './finding';

/** A string that a response used, and the newest result that had it. The result is one that can go out of date. */
interface Quote {
  text: string;
  copy: PlacedBlock;
}

/** Finds responses that rely on a result which is old, or which a newer result of the same call contradicts. */
export const staleCopy: Detector = async (subject) => {
  const actions = subject.blocks.filter(({ addedBy }) => !addedBy);
  const copies = actions.filter(({ block }) => block.asOf !== undefined);
  const queries = new Map<PlacedBlock, string>();
  for (const copy of copies) queries.set(copy, await queryOf(copy, subject));
  const cases: Case[] = [];
  for (const [step, quotes] of copies.length > 0 ? await quotesByStep(actions, subject) : []) {
    const now = actions.findLast(({ from, block }) => from <= step && !isModelOutput(block))?.time ?? 0;
    const isOld = ({ from, block }: PlacedBlock): boolean =>
      from < step && now - block.asOf! >= FRESH_SECONDS * 1000;
    const newest = (copy: PlacedBlock): PlacedBlock =>
      copies.findLast((other) => other.from <= step && queries.get(other) === queries.get(copy))!;
    // A response that also quotes the newest result is comparing the two, and not relying on the old one.
    const quoted = new Set(quotes.map(({ copy }) => copy));
    const stale = quotes.find(
      ({ copy }) =>
        (newest(copy) === copy ? isOld(copy) : !quoted.has(newest(copy))) && couldSee(copy, step, subject),
    );
    if (!stale) continue;
    const { id, label, asOf = now } = stale.copy.block;
    const newer = newest(stale.copy) === stale.copy ? '' : ' A newer result no longer had it.';
    cases.push({
      step,
      block: id,
      text:
        `The response used “${oneLine(stale.text, 40)}” from ${nameOf(label)}, as of ${formatClock(asOf)} ` +
        `and by then ${formatAge(now - asOf)} old.${newer}`,
      tokens: subject.thread.steps[step - 1].tokens,
    });
  }
  const message = `${were(cases, 'decision')} made on an old copy of facts that change. A “requery” rule, as in the policy fresh-facts, makes the model ask again.`;
  return { cases, message, isAvoidable: false };
};

/** Identifies a call by its full arguments, because two long calls can have the same shortened label. */
async function queryOf({ block }: PlacedBlock, { thread, contents }: Subject): Promise<string> {
  const call = block.call && thread.pair(block.call.pair).call;
  let query = block.label;
  if (call) for await (const part of readableParts(originalOf(call).block, contents)) query += `\n${part}`;
  return query;
}

/** A what-if repeats recorded responses, so one may quote a copy that this policy had already removed. */
function couldSee(copy: PlacedBlock, step: number, { session }: Subject): boolean {
  if (session.start.origin.type !== 'replay') return true;
  for (let form: PlacedBlock | undefined = copy; form; form = form.replacedBy) {
    if (isVisibleAt(form, step)) return form.block.form !== 'cleared';
  }
  return false;
}

/**
 * By step, the strings that the response can only have got from results that go out of date. A string that also has
 * a permanent source, such as an id, is left out.
 */
async function quotesByStep(
  actions: PlacedBlock[],
  { contents, signal }: Subject,
): Promise<Map<number, Quote[]>> {
  const said = new Map<PlacedBlock, string[]>();
  for (const placed of actions.filter(
    ({ block, from }) => from > 1 && ['assistant', 'call'].includes(block.kind),
  )) {
    for await (const part of readableParts(placed.block, contents)) {
      for (const text of exactStrings(part)) append(said, placed, text);
    }
  }
  const finder = new StringFinder([...said.values()].flat());
  const lasting = new Set<string>();
  const copyOf = new Map<string, PlacedBlock>();
  const quotes = new Map<number, Quote[]>();
  for (const placed of actions) {
    signal?.throwIfAborted();
    for (const text of said.get(placed) ?? []) {
      const copy = copyOf.get(text);
      if (copy && !lasting.has(text)) append(quotes, placed.from - 1, { text, copy });
    }
    // A reader's reply or a note only repeats another block, so it is not a source.
    const { block } = placed;
    if (isModelOutput(block) || block.retrieval || block.memory) continue;
    const found = new Set<string>();
    for await (const part of readableParts(block, contents)) finder.findIn(part, found);
    for (const text of found) {
      if (block.asOf === undefined || block.label.includes(text)) lasting.add(text);
      else copyOf.set(text, placed);
    }
  }
  return quotes;
}

/** A write to a shared note that replaced a version which its thread had never seen. */
export const lostUpdate: Detector = ({ session, thread }) => {
  const cases = noteUses(session)
    .filter(({ outcome, placed }) => outcome === 'overwrote' && placed.thread === thread.id)
    .map(({ placed, name, version, seen, previous }): Case => {
      const other = previous && session.thread(previous.placed.thread);
      const lost = other?.pair(previous?.placed.block.call?.pair ?? 0).call;
      const basis = seen > 0 ? `last saw version ${seen} of "${name}"` : `had not seen "${name}"`;
      const author = other ? `the thread "${nameOf(other.title)}"` : 'a writer outside this session';
      const text = `It ${basis}, and replaced version ${version - 1}, by ${author}.`;
      return { step: placed.from, block: placed.block.id, text, tokens: lost?.block.tokens ?? 0 };
    });
  const message =
    `${plural(cases.length, 'write')} to a shared note replaced a version that this thread had never seen, and ` +
    'neither writer was told. A policy that checks versions would have refused it, and shown the newer text.';
  return { cases, message, isAvoidable: false };
};
