// Follows one large result through the sessions of a comparison: what each model got in its place, and the answer.
import type { Contents } from '../../core/payload/contents';
import { readPage } from '../../core/payload/page';
import { exchangesOf } from '../../core/session/answers';
import type { Block } from '../../core/session/blocks';
import type { Session } from '../../core/session/session';
import { actionsOf, tokensIn, type PlacedBlock } from '../../core/session/thread';
import { isObject } from '../../core/text/json';
import { clip } from '../../core/text/strings';
import { exactStrings } from '../needed-strings';
import { keyLinesOf, quotes, type KeyLine } from './key-lines';

/** A smaller result is no problem that a room would see. */
const FEWEST_TOKENS = 3000;
const LONGEST_TEXT = 6000;

export interface StorySource {
  session: Session;
  contents: Contents;
}

/** What one session's model was sent when the result arrived. */
export interface Treatment {
  /** The session's place in the comparison. */
  side: number;
  /** A `preview` is a piece of the result, such as its start. A `pointer` describes it. */
  form: 'whole' | 'overflow' | 'preview' | 'pointer';
  tokens: number;
  /** How the text that it was sent begins. */
  text: string;
  /** How many of the key lines that text shows. */
  keyLinesShown: number;
  /** The tokens that the agent read back. Undefined if no copy was stored. */
  tokensRead?: number;
}

export interface Story {
  result: Pick<Block, 'label' | 'bytes' | 'lines' | 'tokens'>;
  /** How the result begins. */
  opening: string;
  keyLines: KeyLine[];
  /** One for each session that got this result. */
  treatments: Treatment[];
  /** The treatment whose pointer shows the most key lines. */
  lead: Treatment;
  /** The lead session's next answer, and the facts that it should have, or else the exact ones that it has. */
  exchange?: { question: string; answer: string; facts: string[] };
}

interface Arrival extends StorySource {
  side: number;
  result: PlacedBlock;
  /** The result, or what a policy put in its place before any model saw it. */
  sent: PlacedBlock;
}

const firstSent = (placed: PlacedBlock): PlacedBlock =>
  placed.from >= placed.until && placed.replacedBy ? firstSent(placed.replacedBy) : placed;

const arrivalsIn = (source: StorySource, side: number): Arrival[] =>
  actionsOf(source.session.main)
    .filter(({ block }) => block.kind === 'result' && !block.retrieval && block.content.type === 'stored')
    .filter(({ block, from }) => block.tokens >= FEWEST_TOKENS && from <= source.session.main.steps.length)
    .map((result) => ({ ...source, side, result, sent: firstSent(result) }));

const isOffloaded = ({ sent }: Arrival): boolean =>
  sent.block.form === 'pointer' && sent.addedBy?.edit.by === 'policy';

/** Of the largest result that a policy replaced by a pointer. There is none if every session treated it alike. */
export async function storyOf(
  sources: readonly StorySource[],
  signal?: AbortSignal,
): Promise<Story | undefined> {
  const all = sources.map(arrivalsIn);
  const largest = all
    .flat()
    .filter(isOffloaded)
    .sort((a, b) => b.result.block.tokens - a.result.block.tokens)
    .at(0);
  if (!largest) return undefined;
  const { content, label, bytes, lines, tokens } = largest.result.block;
  const isSame = ({ result: { block } }: Arrival): boolean =>
    JSON.stringify(block.content) === JSON.stringify(content);
  const arrivals = all.flatMap((own) => own.find(isSame) ?? []);
  if (new Set(arrivals.map(({ sent }) => sent.block.tokens)).size < 2) return undefined;

  const graded = arrivals.flatMap(({ session }) => session.stop?.grade?.checks ?? []);
  const expected = [...new Set(graded.flatMap((check) => check.expected.split(', ')))];
  const facts = graded.length > 0 ? expected : exactStrings((await exchangeAfter(largest))?.answer ?? '');
  const keyLines = await keyLinesOf(content, facts, largest.contents, signal);
  const treatments = await Promise.all(arrivals.map((arrival) => treatmentOf(arrival, keyLines)));
  const lead = treatments
    .filter((_, index) => isOffloaded(arrivals[index]))
    .reduce((best, next) => (next.keyLinesShown >= best.keyLinesShown ? next : best));
  const exchange = await exchangeAfter(arrivals[treatments.indexOf(lead)]);
  return {
    result: { label, bytes, lines, tokens },
    opening: await openingOf(largest.result, largest.contents),
    keyLines,
    treatments,
    lead,
    exchange: exchange && { ...exchange, facts },
  };
}

async function openingOf({ block }: PlacedBlock, contents: Contents): Promise<string> {
  if (block.content.type === 'missing') return '';
  return clip((await readPage(await contents.open(block.content), { from: 0 })).text, LONGEST_TEXT);
}

async function exchangeAfter({
  session,
  contents,
  result,
}: Arrival): Promise<{ question: string; answer: string } | undefined> {
  const exchange = exchangesOf(session, session.main).find(({ answer }) => answer.from > result.from);
  if (!exchange?.question) return undefined;
  return {
    question: await openingOf(exchange.question, contents),
    answer: await openingOf(exchange.answer, contents),
  };
}

/** Whether the policy's pointers show a piece of the result, as the products' do. */
function isPreview({ start: { policy } }: Session): boolean {
  const rules: unknown[] = Array.isArray(policy?.rules) ? policy.rules : [];
  return rules.some((rule) => isObject(rule) && rule.pointer === 'preview');
}

async function treatmentOf(
  { side, session, contents, result, sent }: Arrival,
  keyLines: readonly KeyLine[],
): Promise<Treatment> {
  const { tokens, handles = [], content } = sent.block;
  const stored = session.handles.get(handles[0]);
  const text = await openingOf(sent, contents);
  if (tokens > session.budget.tokens || session.main.steps[result.from - 1].refused) {
    return { side, form: 'overflow', tokens, text: '', keyLinesShown: 0 };
  }
  if (sent === result) return { side, form: 'whole', tokens, text, keyLinesShown: keyLines.length };
  const lines = (await contents.text(content)).split('\n');
  const keyLinesShown = keyLines.filter((key) => lines.some((line) => quotes(line, key))).length;
  const form = sent.block.form === 'pointer' && !isPreview(session) ? 'pointer' : 'preview';
  return { side, form, tokens, text, keyLinesShown, tokensRead: stored && tokensIn(stored.retrievals) };
}
