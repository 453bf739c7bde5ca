import { scalingNotes } from '../../core/policy/scaling';
import { calibrated } from '../../core/session/calibration';
import { SUMMARISER_TITLE } from '../../core/session/lineage';
import type { Calibration, Totals } from '../../core/session/replay-origin';
import type { Session } from '../../core/session/session';
import type { Thread } from '../../core/session/thread';
import { describePrices } from '../../core/session/totals';
import { outputWarning } from '../../core/session/usage-gaps';
import { formatInteger, formatList, formatPercent, plural } from '../../core/text/format';
import { isMadeEarlier } from '../reader-use';
import type { WhatIfBase } from './base';
import { isCompaction } from './recorded-edits';
import type { Replay, ReplayedPolicy } from './replay';

const CACHING: Record<Calibration['caching'], string> = {
  usual: '',
  hour: ' The cache is kept for an hour, as it was in the recording.',
  off: ' Nothing is cached, as nothing was in the recording.',
};

/** What a reader of a what-if's figures should know about them, as sentences. */
export function notesOn(
  base: WhatIfBase,
  replay: Replay,
  policy: ReplayedPolicy,
  reported: Totals | undefined,
): string[] {
  const { session: recorded, calibrations } = base;
  const { session } = replay;
  const isEstimated = [...session.blocks.values()].some(({ block }) => block.estimated);
  return [
    'This is an estimate: a recorded agent cannot react to another window.',
    noResultsNote(recorded, policy),
    ...contextToolNotes(recorded, policy, replay.origin.keepCompactions),
    ...replay.overflows.map(({ thread, step }) => overflowNote(session, thread, step, calibrations[thread])),
    isEstimated &&
      'The agent is taken to open stored results as often, and to read as much, as real models did in public transcripts. Each retrieval is a model call, and its reply stays in the window.',
    calibrationNote(recorded.main, calibrations[recorded.main.id]),
    `Both the recording and the what-if are priced at ${describePrices(session)}.`,
    reported && outputWarning(reported),
    compactionsNote(recorded, replay.origin.keepCompactions),
    [...recorded.threads.values()].some(({ title }) => title === SUMMARISER_TITLE) &&
      'The calls that the agent made to write its summaries are charged in both, at their recorded size.',
    ...(recorded.start.origin.type === 'live' ? liveNotes : ownRunNotes)(recorded, session),
    unreplayedNote(recorded, policy),
    memoryNote(recorded, policy),
    ...scalingNotes(policy, session.budget.tokens),
  ].filter((note) => typeof note === 'string');
}

/** Some harnesses have no tool calls, and give each result as a user's message. */
function noResultsNote({ blocks }: Session, { rules }: ReplayedPolicy): string | undefined {
  const hasResults = [...blocks.values()].some(({ block }) => block.kind === 'result');
  const forResults = rules.filter(({ type }) => ['offload', 'truncate', 'age', 'clear'].includes(type));
  const takesMessages = forResults.some((rule) => 'userMessages' in rule && rule.userMessages);
  if (hasResults || forResults.length === 0 || takesMessages) return undefined;
  return 'There are no tool results for this policy to shorten. A rule with "userMessages": true also shortens what the user sent.';
}

/** A replay repeats recorded actions, so it cannot show what a model would do with tools that it did not have. */
function contextToolNotes(
  recorded: Session,
  { contextTools, rules }: ReplayedPolicy,
  areKept: boolean,
): string[] {
  const called = new Set([...recorded.blocks.values()].map(({ block }) => block.call?.tool));
  const edits = [...recorded.threads.values()]
    .flatMap((thread) => thread.edits)
    .filter((placed) => placed.edit.by === 'model' && isCompaction(placed));
  const tools = contextTools?.tools ?? [];
  const unused = edits.length > 0 ? tools.filter((tool) => !called.has(tool)) : tools;

  const notes: string[] = [];
  if (contextTools && (unused.length > 0 || tools.length === 0)) {
    const missed =
      unused.length > 0
        ? `never call this policy's ${formatList(unused)}`
        : "never heed this policy's warnings";
    const effect =
      unused.length < tools.length
        ? ''
        : rules.length > 0
          ? ', so these figures show its rules alone'
          : ', and it has no rules, so it removes nothing here';
    notes.push(
      `Recorded actions ${missed}${effect}. To see a model manage its own window, run or fork the session under this policy.`,
    );
  }
  if (edits.length > 0) {
    const treatment = areKept
      ? 'Such edits are kept, as compactions are'
      : 'Such edits are left out, but the calls that asked for them are still charged';
    notes.push(`The recorded model made ${plural(edits.length, 'edit')} to its own window. ${treatment}.`);
  }
  return notes;
}

const CHANGING_ACTIONS = { subAgents: 'sub-agents', sharedNotes: 'shared notes', loadout: 'tool loadout' };

function unreplayedNote({ start }: Session, policy: ReplayedPolicy): string | undefined {
  const differing = (Object.keys(CHANGING_ACTIONS) as (keyof typeof CHANGING_ACTIONS)[])
    .filter((key) => JSON.stringify(policy[key]) !== JSON.stringify(start.policy?.[key]))
    .map((key) => CHANGING_ACTIONS[key]);
  if (differing.length === 0) return undefined;
  return `This policy differs in its ${formatList(differing)}, which would change what the agent does. That part stays as recorded: only a new run shows its effect.`;
}

function memoryNote({ start, blocks }: Session, { memory }: ReplayedPolicy): string | undefined {
  const wasUsed = [...blocks.values()].some(({ block }) => block.memory && block.memory.tier !== 'shared');
  const matters = wasUsed || memory?.scratchpad || memory?.files?.write;
  if (!matters || JSON.stringify(memory) === JSON.stringify(start.policy?.memory)) return undefined;
  return 'This policy differs in its memory, but what was noted and read in stays as recorded. Only a new run shows its effect.';
}

function overflowNote(
  { main, budget }: Session,
  thread: string,
  step: number,
  { base }: Calibration,
): string {
  const whose = thread === main.id ? 'The window' : `The window of ${thread}`;
  const cause =
    base >= budget.tokens
      ? ` No policy would fit: the transcript does not show ${plural(base, 'token')} of every request.`
      : '';
  return `${whose} is over the context limit at step ${step}, where the agent would have stopped.${cause} Later steps are charged as if they had fitted.`;
}

function calibrationNote({ steps }: Thread, calibration: Calibration): string {
  const errors = steps
    .flatMap(({ tokens, usage }) =>
      usage ? Math.abs(calibrated(tokens, calibration) / usage.input - 1) : [],
    )
    .sort((a, b) => a - b);
  if (errors.length === 0)
    return 'The session has no token counts from a provider, so the sizes are Spillway’s own counts.';
  const { base, ratio, caching } = calibration;
  const sentences = [
    base > 0 &&
      `Each request is taken to hold ${plural(base, 'token')} that the transcript does not show, such as the system prompt. No policy can remove those.`,
    `The provider counts about ${formatInteger(ratio * 100)} tokens where Spillway counts 100.`,
    `Sizes that are worked out this way are typically within ${formatPercent(errors[errors.length >> 1])} of the provider’s.`,
  ];
  return sentences.filter(Boolean).join(' ') + CACHING[caching];
}

function compactionsNote({ threads }: Session, areKept: boolean): string | undefined {
  const edits = [...threads.values()].flatMap((thread) => thread.edits);
  if (!edits.some((placed) => placed.edit.by !== 'policy' && isCompaction(placed))) return undefined;
  return `The recorded compactions, and any clearing of old results, are ${areKept ? 'kept' : 'left out'}.`;
}

function liveNotes(recorded: Session, replayed: Session): (string | false)[] {
  const leftOut = [...recorded.blocks].filter(
    ([id, { block, addedBy }]) => block.retrieval && !addedBy && !replayed.blocks.has(id),
  );
  const skipped = [...replayed.threads.values()].flatMap(({ steps }) => steps).filter((step) => step.skipped);
  const earlier = [...recorded.handles.values()].filter(({ handle }) => isMadeEarlier(handle, recorded));
  return [
    leftOut.length > 0 &&
      `This policy starts from the original results, and leaves out ${plural(leftOut.length, 'recorded reader call')} that it would not have needed or could not answer, with ${plural(skipped.length, 'step')} that did nothing else.`,
    earlier.length > 0 &&
      `A hook or a tool server had put a pointer in place of ${plural(earlier.length, 'result')} before the agent sent it. Those pointers and their reader calls stay as recorded, since the agent would have cut such output in its own way.`,
  ];
}

function ownRunNotes(recorded: Session, replayed: Session): (string | false)[] {
  const unanswered = [...recorded.blocks].filter(
    ([id, { block, addedBy }]) => block.retrieval && !addedBy && !replayed.blocks.get(id)?.block.retrieval,
  );
  return [
    unanswered.length > 0 &&
      `This policy has no handle or reader for ${plural(unanswered.length, 'recorded retrieval')}. The steps are still charged, but a reply stays only if what it read is in the window.`,
    recorded.stop?.reason === 'overflow' &&
      `The original overflowed at step ${recorded.main.steps.length}, so there is nothing to replay after it.`,
  ];
}
