import type { Content } from '../../core/payload/content';
import { answerBlocks } from '../../core/session/answers';
import { isArchive, type Handle } from '../../core/session/blocks';
import type { Edit } from '../../core/session/events';
import { clipKeepingFileName, shortCallLabel } from '../../core/session/labels';
import { EARLIER_THREAD } from '../../core/session/lineage';
import type { PlacedHandle } from '../../core/session/session';
import { tokensIn, type PlacedBlock, type PlacedEdit } from '../../core/session/thread';
import { formatCompact, formatInteger, plural } from '../../core/text/format';
import { clip } from '../../core/text/strings';
import { figuresOf } from '../what-if/figures';
import { editChange } from '../edit-change';
import type { Side } from './sides';
import { endingOf, quoted } from './verdict';

const LONGEST_CHECK = 60;
const LONGEST_CALL = 48;
/** An edit that keeps more than this share of the window is too small to see on a projected chart. */
const VISIBLE_DROP = 0.9;

/** A place to pause a comparison, and what to say there. */
export interface Moment {
  kind:
    | 'overflow'
    | 'truncation'
    | 'offload'
    | 'retrieval'
    | 'compaction'
    | 'clearing'
    | 'rewrite'
    | 'delegation'
    | 'memory'
    | 'answer'
    | 'stop'
    | 'end';
  step: number;
  /** The index of the side that it happened to. The `end` moment has none. */
  side?: number;
  headline: string;
  detail: string;
  /** What the model said, to be shown in place of `detail` once it has been read. */
  quote?: Content;
}

type FoundMoment = Omit<Moment, 'side'> | undefined;

/** The step at which a side ends. A what-if's log goes on after an overflow, but an agent would stop there. */
export const endStepOf = ({ session, steps }: Side): number =>
  figuresOf(session)?.overflowStep ?? steps.length;

export const lastStepOf = (sides: readonly Side[]): number =>
  Math.max(1, ...sides.map(({ steps }) => steps.length));

/** Each side's first moment of each kind, in its main thread, in step order. The last is always the end. */
export function momentsOf(sides: readonly Side[]): Moment[] {
  const disagreement = firstDisagreement(sides);
  const moments = sides.flatMap((side, index) =>
    [...FIRST_MOVES.map((find) => find(side)), answer(side, disagreement), failure(side)].flatMap((found) =>
      found && found.step <= endStepOf(side) ? [{ ...found, side: index }] : [],
    ),
  );
  const { headline, detail } = endingOf(sides);
  const end: Moment = {
    kind: 'end',
    step: lastStepOf(sides),
    headline,
    detail: `${detail} ${firstFailedCheck(sides)}`.trim(),
  };
  return [...moments.sort((a, b) => a.step - b.step), end];
}

const answersOf = (side: Side): PlacedBlock[] => (isWhatIf(side) ? [] : answerBlocks(side.session.main));

/**
 * The index of the first question that two sides answered differently, or -1. Earlier answers are dull to show:
 * they may be only "Ready."
 */
function firstDisagreement(sides: readonly Side[]): number {
  const texts = sides.map((side) => answersOf(side).map(({ block }) => JSON.stringify(block.content)));
  const [longest] = texts.toSorted((a, b) => b.length - a.length);
  return longest.findIndex((text, index) => texts.some((other) => (other[index] ?? text) !== text));
}

/** The first answer that differs between the sides, or else the longest. */
function answer(side: Side, disagreement: number): FoundMoment {
  const answers = answersOf(side);
  if (answers.length === 0) return undefined;
  const chosen = answers[disagreement] ?? answers.reduce((a, b) => (b.block.tokens > a.block.tokens ? b : a));
  const { content, label } = chosen.block;
  const verb = answers.length > 1 ? `answers question ${answers.indexOf(chosen) + 1}` : 'gives its answer';
  return {
    kind: 'answer',
    step: Math.max(1, chosen.from - 1),
    headline: `${quoted(side)} ${verb}`,
    detail: label,
    quote: content.type === 'missing' ? undefined : content,
  };
}

/** Names the first failed check, because a wrong answer can look right to an audience. */
function firstFailedCheck(sides: readonly Side[]): string {
  for (const side of sides) {
    const { stop } = side.session;
    const check = stop?.reason === 'answered' && stop.grade?.checks.find(({ passed }) => !passed);
    if (check) return `The first check that ${quoted(side)} failed: ${clip(check.label, LONGEST_CHECK)}.`;
  }
  return '';
}

function failure(side: Side): FoundMoment {
  const { session, steps, outcome } = side;
  const step = endStepOf(side);
  if (!session.stop || session.stop.reason === 'answered' || step === 0) return undefined;
  if (session.stop.reason !== 'overflow') {
    const detail = session.stop.detail ?? '';
    return { kind: 'stop', step, headline: `${quoted(side)} ${outcome.predicate}`, detail };
  }
  const { size } = steps[step - 1];
  const budget = session.budget.tokens;
  const times = size >= budget * 2 ? `, ${formatInteger(size / budget)} times` : ', over';
  return {
    kind: 'overflow',
    step,
    headline: `${quoted(side)} ${isWhatIf(side) ? 'would overflow' : 'overflows'} the window`,
    detail: `Step ${step} needs ${formatCompact(size)} tokens${times} the budget of ${formatCompact(budget)}. The run stops here.`,
  };
}

const shortened = (name: string): string => clipKeepingFileName(name, LONGEST_CALL);

/** A block's size is always our own count, so this says "counted" when the chart shows other figures. */
const counted = ({ totals }: Side, tokens: number): string =>
  `${formatCompact(tokens)} ${totals.basis === 'counted' ? '' : 'counted '}tokens`;

/** A what-if copies its original's answers, retrievals and edits, so only its policy's changes are moments. */
const isWhatIf = ({ session }: Side): boolean => session.start.origin.type === 'replay';

const firstEdit = (side: Side, move: Edit['move']): PlacedEdit | undefined =>
  side.session.main.edits.find(
    ({ edit, removed }) =>
      edit.move === move && removed.length > 0 && (edit.by === 'policy' || !isWhatIf(side)),
  );

function subjectOf({ removed }: PlacedEdit): string {
  if (removed.length > 1) return plural(removed.length, 'block');
  const { call, kind, label } = removed[0].block;
  if (!call) return 'a message';
  return `the ${kind === 'call' ? 'call' : 'result of'} “${shortened(shortCallLabel(label))}”`;
}

function truncation(side: Side): FoundMoment {
  const placed = firstEdit(side, 'truncate');
  if (!placed) return undefined;
  const hasWayBack = placed.inserted.some(({ block }) => block.handles?.length);
  return {
    kind: 'truncation',
    step: placed.step,
    headline: `${quoted(side)} cuts ${counted(side, tokensIn(placed.removed))} down to ${formatCompact(tokensIn(placed.inserted))}`,
    detail: `What was cut from ${subjectOf(placed)} is ${hasWayBack ? 'kept outside the window' : 'gone, with no handle to open it by'}.`,
  };
}

function offload(side: Side): FoundMoment {
  const placed = firstEdit(side, 'offload');
  if (!placed) return undefined;
  return {
    kind: 'offload',
    step: placed.step,
    headline: `${quoted(side)} moves ${counted(side, tokensIn(placed.removed))} out of the window`,
    detail: `A pointer of ${counted(side, tokensIn(placed.inserted))} stands in for ${subjectOf(placed)}.`,
  };
}

function retrieval(side: Side): FoundMoment {
  const [first] = [...side.session.handles.values()]
    .flatMap(({ handle, retrievals }) => retrievals.map((reply) => ({ handle, reply })))
    .filter(({ reply }) => reply.thread === side.session.main.id && !reply.block.failed)
    .filter(({ reply }) => reply.block.estimated || !isWhatIf(side))
    .sort((a, b) => a.reply.from - b.reply.from);
  if (!first) return undefined;
  const { block, from } = first.reply;
  const { title, content, tokens } = first.handle;
  const size =
    content.type === 'missing' ? 'whose text was not recorded' : `which has ${counted(side, tokens)}`;
  const source = `${shortened(title)}, ${size}`;
  // An estimated read can take several pages.
  const pages = side.session.handles.get(first.handle.name)!.retrievals.filter((page) => page.from === from);
  const fetched = block.estimated ? tokensIn(pages) : block.tokens;
  return {
    kind: 'retrieval',
    step: from,
    headline: `${quoted(side)} ${block.estimated ? 'would fetch about' : 'fetches'} ${plural(fetched, 'token')} back`,
    detail: block.estimated
      ? `On a cautious estimate, the agent opens ${source}.`
      : `The agent calls ${block.call?.tool ?? 'a reader'} on ${source}.`,
  };
}

function compaction(side: Side): FoundMoment {
  const placed = firstEdit(side, 'compact');
  if (!placed) return undefined;
  const { step, removed, inserted } = placed;
  const { before, after, basis } = editChange(placed, side.steps);
  const unit = side.totals.basis === 'counted' && basis === 'counted' ? 'tokens' : `${basis} tokens`;
  const handles = new Set(inserted.flatMap(({ block }) => block.handles ?? [])).size;
  const replaced = `Before step ${step} is sent, a summary replaces ${plural(removed.length, 'block')}, and names ${handles ? plural(handles, 'handle') : 'no handle'}.`;
  return {
    kind: 'compaction',
    step,
    headline: `${quoted(side)} compacts its window from ${formatCompact(before)} to ${formatCompact(after)} ${unit}`,
    detail: inserted.length > 0 ? replaced : `It drops ${plural(removed.length, 'block')}, with no summary.`,
  };
}

function clearing(side: Side): FoundMoment {
  const placed = firstEdit(side, 'clear');
  if (!placed) return undefined;
  return {
    kind: 'clearing',
    step: placed.step,
    headline: `${quoted(side)} clears ${subjectOf(placed)} from the window`,
    detail: `${counted(side, tokensIn(placed.removed))} give way to ${formatCompact(tokensIn(placed.inserted))}.`,
  };
}

function rewrite(side: Side): FoundMoment {
  const placed = side.session.main.edits.find(
    ({ edit, tokensBefore, tokensAfter }) =>
      edit.move === 'rewrite' && edit.by === 'model' && tokensAfter < tokensBefore * VISIBLE_DROP,
  );
  if (!placed) return undefined;
  return {
    kind: 'rewrite',
    step: placed.step,
    headline: `${quoted(side)} lets the agent edit its own window`,
    detail: `It goes from ${formatCompact(placed.tokensBefore)} to ${counted(side, placed.tokensAfter)}.`,
  };
}

function delegation(side: Side): FoundMoment {
  const { threads, blocks, main } = side.session;
  const steps = [...threads.values()].flatMap(({ startedBy }) => {
    const call = blocks.get(startedBy ?? 0);
    return call?.thread === main.id ? Math.min(call.from, main.steps.length) : [];
  });
  if (steps.length === 0 || isWhatIf(side)) return undefined;
  const step = Math.min(...steps);
  return {
    kind: 'delegation',
    step,
    headline: `${quoted(side)} starts ${plural(steps.filter((each) => each === step).length, 'sub-agent')}`,
    detail: 'A sub-agent works in a window of its own. Only its report comes back to this one.',
  };
}

function secondSession(side: Side): FoundMoment {
  if (!side.session.threads.has(EARLIER_THREAD) || side.steps.length === 0 || isWhatIf(side))
    return undefined;
  const tokens = side.steps[0].step.byCategory.memory;
  return {
    kind: 'memory',
    step: 1,
    headline: `${quoted(side)} starts again with ${tokens > 0 ? `${counted(side, tokens)} of memory` : 'no memory in its window'}`,
    detail: 'The first session has ended, and its window is gone.',
  };
}

/** Each of these finds the first time that one technique was used on a side's window. */
const FIRST_MOVES = [
  secondSession,
  delegation,
  truncation,
  offload,
  retrieval,
  clearing,
  rewrite,
  compaction,
];

function canBeRead({ session: { start } }: Side, { handle, expired }: PlacedHandle): boolean {
  const readers = start.policy?.readers;
  if (Array.isArray(readers) && !readers.includes('read_handle')) return false;
  // A what-if's archives are not in the store until it is saved.
  if (start.origin.type === 'replay' && isArchive(handle)) return false;
  return !expired && handle.content.type !== 'missing' && handle.lines > 0;
}

/** The largest payload that some side can still read by its lines, and that side. */
export function largestPayload(sides: readonly Side[]): { side: Side; handle: Handle } | undefined {
  return sides
    .flatMap((side) =>
      [...side.session.handles.values()]
        .filter((placed) => canBeRead(side, placed))
        .map(({ handle }) => ({ side, handle })),
    )
    .sort((a, b) => b.handle.tokens - a.handle.tokens)[0];
}
