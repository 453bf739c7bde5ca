// What Spillway saved a live session. Both sides are priced by one model of the cache, fitted to the reported usage.

import type { Block, BlockId } from '../core/session/blocks';
import { calibrated } from '../core/session/calibration';
import { isModelOutput } from '../core/session/categories';
import { checkEdit } from '../core/session/check-edit';
import type { EventOf, SessionEvent } from '../core/session/events';
import { Meter } from '../core/session/meter';
import { isHeldOut, isOtherAgentsRun } from '../core/session/other-agents';
import { costOf, NO_OWN_PRICES, type PriceTable } from '../core/session/prices';
import { Session } from '../core/session/session';
import type { Step, Thread } from '../core/session/thread';
import { formatUsd, plural } from '../core/text/format';
import { append, sumOf } from './lists';
import { isMadeEarlier, readerDefinedBy, readerReplyTo, withoutCalls } from './reader-use';
import { calibrate } from './what-if/calibrate';
import { carryOver } from './what-if/recorded-edits';

export interface Saving {
  /** An estimate. It is negative if Spillway cost more than it saved. */
  savingUsd: number;
  /** Sentences that say how it was measured. */
  explanation: string;
}

const METHOD =
  'This is an estimate. It compares what the agent sent to Spillway with what went on to the model, and allows for the prompt cache. ' +
  'The cost of the tools that read stored results, and of the calls to them, is taken off.';

/** Undefined unless it is a live session that has called a model. */
export function savingOf(session: Session, table: PriceTable = NO_OWN_PRICES): Saving | undefined {
  const { start } = session;
  const threads = [...session.threads.values()].filter(({ steps }) => steps.length > 0);
  if (start.origin.type !== 'live' || !isOtherAgentsRun(start) || threads.length === 0) return undefined;
  if (isHeldOut(start)) {
    return {
      savingUsd: 0,
      explanation: 'This session was held out: it was chosen at random to run with no policy.',
    };
  }
  if (!Array.isArray(start.policy?.rules) || start.policy.rules.length === 0) {
    return { savingUsd: 0, explanation: 'Spillway only recorded this session, and changed nothing in it.' };
  }
  const unmanaged = unmanagedLogs.get(session) ?? new UnmanagedLog(session);
  unmanagedLogs.set(session, unmanaged.catchUp());
  const savingUsd = sumOf(threads, (thread) => savingIn(thread, unmanaged, table));
  const earlier = [...session.handles.values()].filter(({ handle }) => isMadeEarlier(handle, session)).length;
  const uncredited = ` It takes no credit for ${plural(earlier, 'result')} that a hook or a tool server replaced first, since the agent might have cut such output anyway.`;
  return {
    savingUsd: Number(savingUsd.toFixed(6)) + 0,
    explanation: METHOD + (earlier > 0 ? uncredited : ''),
  };
}

export const formatSaving = ({ savingUsd }: Saving): string =>
  `${savingUsd < 0 ? '−' : ''}${formatUsd(Math.abs(savingUsd))}`;

function savingIn(thread: Thread, unmanaged: UnmanagedLog, table: PriceTable): number {
  const { start, budget } = unmanaged.recorded;
  const calibration = calibrate(thread);
  const [real, plain] = [0, 1].map(() => new Meter(start.model, table, calibration));
  const cost = (meter: Meter, step: Step): number => costOf(meter.send(step).at(-1)!, meter.price);
  return sumOf(unmanaged.log.thread(thread.id).steps, (step) => {
    const sent = thread.steps[step.number - 1];
    const paid = cost(real, sent);
    const { isStepGone = false, tokens = 0 } = unmanaged.unmade.get(sent) ?? {};
    if (isStepGone) return (plain.follow(step), -paid);
    const saved = cost(plain, { ...step, outputTokens: sent.outputTokens - tokens }) - paid;
    // The provider would have refused this request, and what the agent would then have done is unknown.
    return calibrated(step.tokens, calibration) > budget.tokens ? Math.min(0, saved) : saved;
  });
}

const unmanagedLogs = new WeakMap<Session, UnmanagedLog>();

/** A live session as it would have been with no policy and no readers. It grows with its original. */
class UnmanagedLog {
  readonly log: Session;
  /** For each recorded step that called a reader, how much of its response that was. */
  readonly unmade = new Map<Step, { isStepGone: boolean; tokens: number }>();
  /** By thread, the events since its last step. Only a call's reply shows that it was a reader's, so they wait for that. */
  private readonly waiting = new Map<string, SessionEvent[]>();
  private readonly editsSeen = new Map<string, number>();
  private eventsRead = 1;

  constructor(readonly recorded: Session) {
    this.log = new Session(recorded.start);
  }

  catchUp(): this {
    for (const event of this.recorded.events.slice(this.eventsRead)) {
      if (event.type === 'action' || event.type === 'edit') append(this.waiting, event.thread, event);
      if (event.type === 'step') this.takeWaiting(this.recorded.thread(event.thread));
      if (event.type === 'step' || event.type === 'thread') this.log.append(event);
    }
    this.eventsRead = this.recorded.events.length;
    return this;
  }

  private takeWaiting(thread: Thread): void {
    const events = this.waiting.get(thread.id)?.splice(0) ?? [];
    const response = events.flatMap((event) =>
      event.type === 'action' && isModelOutput(event.block) ? event.block : [],
    );
    const step = thread.steps[this.log.thread(thread.id).steps.length - 1];
    const { gone, isStepGone } = withoutCalls(response, (call) => !!readerReplyTo(call, thread));
    if (step) this.unmade.set(step, { isStepGone, tokens: sumOf(gone, ({ tokens }) => tokens) });
    const goneIds = new Set<BlockId>(gone.map(({ id }) => id));
    const stays = (block: Block): boolean =>
      !goneIds.has(block.id) && !block.retrieval && !readerDefinedBy(block);
    for (const event of events) {
      if (event.type === 'edit') this.takeEdit(event, thread, stays);
      else if (event.type === 'action' && stays(event.block)) this.log.append(event);
    }
  }

  private takeEdit(event: EventOf<'edit'>, { id, edits }: Thread, stays: (block: Block) => boolean): void {
    const index = this.editsSeen.get(id) ?? 0;
    this.editsSeen.set(id, index + 1);
    // No agent could have sent a result that is larger than the whole window, so it is cut on both sides.
    const isForced = edits[index].removed.some(({ block }) => block.tokens > this.recorded.budget.tokens);
    if (event.edit.by === 'policy' && !isForced) return;
    const thread = this.log.thread(id);
    const edit = carryOver(edits[index], this.recorded, this.log, thread);
    for (const change of edit.changes) change.insert = change.insert.filter(stays);
    if (edit.changes.length > 0 && !checkEdit(thread, edit)) this.log.append({ ...event, edit });
  }
}
