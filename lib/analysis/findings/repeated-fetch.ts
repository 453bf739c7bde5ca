import { isVisibleAt, type PlacedBlock } from '../../core/session/thread';
import { formatInteger, formatList, formatTokens, plural } from '../../core/text/format';
import { yieldPeriodically } from '../holders';
import { groupBy } from '../lists';
import { nameOf, weightOf, type Case, type Detector, type Subject } from './finding';

/** Smaller results are ignored: checking a status again is routine, and costs little. */
const SMALLEST_TOKENS = 200;
const STEPS_LISTED = 4;

export const repeatedFetch: Detector = async (subject) => {
  const cases: Case[] = [];
  let [repeats, afterLeaving] = [0, 0];
  for (const results of await equalResults(subject)) {
    const again = results.slice(1);
    const gone = again.filter(({ from }, index) => !isVisibleAt(results[index], from - 1)).length;
    repeats += again.length;
    afterLeaving += gone;
    const { id, label, tokens, retrieval } = again[0].block;
    const steps = results.map(({ from }) => from);
    const when =
      steps.length > STEPS_LISTED
        ? `${steps.length} times from step ${steps[0]}`
        : `at steps ${formatList(steps)}`;
    cases.push({
      step: again[0].from,
      block: id,
      ...(retrieval?.handle && { handle: retrieval.handle }),
      ...(again.length > 1 && { times: again.length }),
      text: `${nameOf(label)}: the same ${formatTokens(tokens)} arrived ${when}.`,
      tokens: weightOf(
        again.flatMap((placed) => (placed.replacedBy ? [placed, placed.replacedBy] : placed)),
        subject,
      ),
    });
  }
  const what = `${plural(repeats, 'call')} fetched a result that the model had already been given`;
  return { cases, message: `${what}${cause(repeats, afterLeaving)}`, isAvoidable: false };
};

function cause(repeats: number, afterLeaving: number): string {
  if (afterLeaving === 0) return ', and could still see.';
  return afterLeaving === repeats
    ? ', after it had left the window.'
    : `, ${formatInteger(afterLeaving)} of them after it had left the window.`;
}

/** Groups of equal results of the same call. Only results of equal size are read and hashed. */
async function equalResults({ blocks, contents, signal }: Subject): Promise<PlacedBlock[][]> {
  const results = blocks.filter(
    ({ block, addedBy }) =>
      block.kind === 'result' && !addedBy && !block.failed && block.tokens >= SMALLEST_TOKENS,
  );
  const sizeKeys = results.map(({ block }) => `${block.bytes} ${block.tokens} ${block.label}`);
  // Texts are packed in the store in the log's order, so reading them in that order is fastest.
  const alike = repeatsAmong(results, sizeKeys)
    .flat()
    .sort((a, b) => a.block.id - b.block.id);
  const textKeys: string[] = [];
  for (const [index, { block }] of alike.entries()) {
    await yieldPeriodically(index, signal);
    textKeys.push(`${await contents.sha256(block.content)} ${block.label}`);
  }
  return repeatsAmong(alike, textKeys);
}

const repeatsAmong = (blocks: PlacedBlock[], keys: string[]): PlacedBlock[][] =>
  [...groupBy(blocks, (_, index) => keys[index]).values()].filter(({ length }) => length > 1);
