import type { Content } from '../../core/payload/content';
import { answerBlocks } from '../../core/session/answers';
import type { Edit } from '../../core/session/events';
import { clipKeepingFileName, shortCallLabel } from '../../core/session/labels';
import { EARLIER_THREAD } from '../../core/session/lineage';
import { tokensIn, type PlacedBlock, type PlacedEdit } from '../../core/session/thread';
import { formatCompact, plural } from '../../core/text/format';
import { clip } from '../../core/text/strings';
import { figuresOf } from '../what-if/figures';
import { editChange } from '../edit-change';
import { groupBy, sumOf } from '../lists';
import { isWhatIf, type Side } from './sides';
import { quoted, successesOf } from './verdict';

const LONGEST_CHECK = 60;
const LONGEST_CALL = 48;

/** A place to pause a comparison, and what to say there. */
export interface Moment {
  kind:
    | 'overflow'
    | 'truncation'
    | 'offload'
    | 'ageing'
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

/** For each side, its main way of making room, and its answer or failure. They are in step order, and then the end. */
export function momentsOf(sides: readonly Side[]): Moment[] {
  const disagreement = firstDisagreement(sides);
  const moments = sides.flatMap((side, index) =>
    [
      secondSession(side) ?? delegation(side) ?? mainMove(side),
      failure(side) ?? answer(side, disagreement),
    ].flatMap((found) => (found && found.step <= endStepOf(side) ? [{ ...found, side: index }] : [])),
  );
  const end: Moment = {
    kind: 'end',
    step: lastStepOf(sides),
    headline: 'The whole run, side by side',
    detail: `${successesOf(sides)}. ${firstFailedCheck(sides)}`.trim(),
  };
  // Sides that give the same answer share one slide.
  const said = moments.map(({ quote }) => quote && JSON.stringify(quote));
  const distinct = moments.filter((_, index) => !said[index] || said.indexOf(said[index]) === index);
  return [...distinct.sort((a, b) => a.step - b.step), end];
}

/** A what-if copies its original's answers and edits, so only its policy's changes are moments. */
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

/** The first answer that differs between the sides. If none does, there is nothing to show. */
function answer(side: Side, disagreement: number): FoundMoment {
  const answers = answersOf(side);
  const chosen = disagreement < 0 ? undefined : answers.at(disagreement);
  if (!chosen) return undefined;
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
  return {
    kind: 'overflow',
    step,
    headline: `${quoted(side)} ${isWhatIf(side) ? 'would go' : 'goes'} over the context limit`,
    detail: `Step ${step} needs ${formatCompact(size)} tokens, and the limit is ${formatCompact(budget)} tokens. The run stops here.`,
  };
}

const shortened = (name: string): string => clipKeepingFileName(name, LONGEST_CALL);

const sizeOf = (blocks: readonly PlacedBlock[]): string => `${formatCompact(tokensIn(blocks))} tokens`;

function subjectOf({ removed }: PlacedEdit): string {
  if (removed.length > 1) return `${removed.length} messages, calls and results`;
  const { call, kind, label } = removed[0].block;
  if (!call) return 'a message';
  return `the ${kind === 'call' ? 'call' : 'result of'} “${shortened(shortCallLabel(label))}”`;
}

type Caption = Omit<Moment, 'side' | 'step'>;

function truncation(side: Side, placed: PlacedEdit): Caption {
  const hasWayBack = placed.inserted.some(({ block }) => block.handles?.length);
  return {
    kind: 'truncation',
    headline: `${quoted(side)} cuts ${sizeOf(placed.removed)} down to ${sizeOf(placed.inserted)}`,
    detail: `What was cut from ${subjectOf(placed)} is ${hasWayBack ? 'stored, so the agent can read it back' : 'lost'}.`,
  };
}

const offload = (side: Side, placed: PlacedEdit): Caption => ({
  kind: 'offload',
  headline: `${quoted(side)} stores ${sizeOf(placed.removed)} outside the window`,
  detail: `In place of ${subjectOf(placed)}, the model gets a short note of ${sizeOf(placed.inserted)}, and can read the rest back.`,
});

const ageing = (side: Side, placed: PlacedEdit): Caption => ({
  kind: 'ageing',
  headline: `${quoted(side)} moves ${sizeOf(placed.removed)} of old text out of the window`,
  detail: `It stores ${subjectOf(placed)}, and leaves a line for each, so that the agent can read them back.`,
});

function compaction(side: Side, placed: PlacedEdit): Caption {
  const { before, after } = editChange(placed, side.steps);
  return {
    kind: 'compaction',
    headline: `${quoted(side)} shrinks its window from ${formatCompact(before)} to ${formatCompact(after)} tokens`,
    detail:
      placed.inserted.length > 0
        ? `A summary takes the place of ${subjectOf(placed)}.`
        : `It drops ${subjectOf(placed)}, with no summary.`,
  };
}

const clearing = (side: Side, placed: PlacedEdit): Caption => ({
  kind: 'clearing',
  headline: `${quoted(side)} deletes ${sizeOf(placed.removed)} from the window`,
  detail: `It keeps no copy of ${subjectOf(placed)}.`,
});

const rewrite = (side: Side, { edit, tokensBefore, tokensAfter }: PlacedEdit): Caption => ({
  kind: 'rewrite',
  headline: `${quoted(side)} ${edit.by === 'model' ? 'lets the agent edit its own window' : 'rewrites its window'}`,
  detail: `It goes from ${formatCompact(tokensBefore)} to ${formatCompact(tokensAfter)} tokens.`,
});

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
    headline: `${quoted(side)} starts again with ${tokens > 0 ? `${formatCompact(tokens)} tokens of memory` : 'no memory in its window'}`,
    detail: 'The first session has ended, and its window is gone.',
  };
}

/** What each kind of edit does, in words. */
const MOVES: Record<Edit['move'], (side: Side, placed: PlacedEdit) => Caption> = {
  truncate: truncation,
  offload,
  age: ageing,
  clear: clearing,
  rewrite,
  compact: compaction,
};

/** Of the kind of edit that freed the most room in all, the first that is about as large as any. */
function mainMove(side: Side): FoundMoment {
  const freed = ({ tokensBefore, tokensAfter }: PlacedEdit): number => tokensBefore - tokensAfter;
  const edits = side.session.main.edits.filter(
    (placed) =>
      freed(placed) > 0 && placed.step <= endStepOf(side) && (placed.edit.by === 'policy' || !isWhatIf(side)),
  );
  const kinds = [...groupBy(edits, ({ edit }) => edit.move).values()];
  const kind = kinds.sort((a, b) => sumOf(b, freed) - sumOf(a, freed)).at(0);
  const placed = kind?.find((each) => kind.every((other) => 2 * freed(each) >= freed(other)));
  return placed && { ...MOVES[placed.edit.move](side, placed), step: placed.step };
}
