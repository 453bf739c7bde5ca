import { InputError } from '../text/errors';
import type { Block, BlockId, Handle } from './blocks';
import { checkEdit } from './check-edit';
import type { Budget, EventOf, SessionEvent } from './events';
import { Thread, type PlacedBlock } from './thread';

export interface PlacedHandle {
  readonly handle: Handle;
  readonly thread: string;
  /** The first step at which the model has it. */
  readonly step: number;
  /** Replies that opened it, from any thread. */
  readonly retrievals: PlacedBlock[];
  /** `step` is the first, in the handle's own thread, at which it no longer opens. */
  expired?: Pick<EventOf<'expire'>, 'by' | 'why'> & { step: number };
}

/** How the log of a transcript changes as its file grows. A later line may amend the last step, or undo many. */
export interface Revision {
  /** The first event, which has the file's counts. */
  start: EventOf<'start'>;
  /** How many of the log's events stay, counting the first. */
  kept: number;
  events: SessionEvent[];
}

/** The state that a log adds up to: everything that views and rules read. Only `append` and `revise` change it. */
export class Session {
  readonly events: SessionEvent[] = [];
  readonly threads = new Map<string, Thread>();
  readonly blocks = new Map<BlockId, PlacedBlock>();
  readonly handles = new Map<string, PlacedHandle>();
  readonly main: Thread;
  budget: Budget;
  /** How the main thread ended, unless it has gone on since. */
  stop?: EventOf<'stop'>;
  highestBlockId = 0;
  /** Rises with every change, so that what is derived from the session can tell when it is out of date. */
  changes = 0;

  constructor(public start: EventOf<'start'>) {
    this.main = new Thread(start.thread, start.title);
    this.threads.set(start.thread, this.main);
    this.budget = start.budget;
    this.events.push(start);
  }

  static from(events: readonly SessionEvent[]): Session {
    const start = events[0];
    if (start?.type !== 'start') throw new InputError('The log does not begin with a start event.');
    const session = new Session(start);
    for (let index = 1; index < events.length; index++) session.append(events[index]);
    return session;
  }

  thread(id: string): Thread {
    const thread = this.threads.get(id);
    if (thread) return thread;
    throw new InputError(
      `There is no thread "${id}". The threads are: ${[...this.threads.keys()].join(', ')}.`,
    );
  }

  /** Throws, and changes nothing, if the event does not fit the log so far. */
  append(event: SessionEvent): void {
    const fault = this.faultOf(event);
    if (fault) throw new InputError(`Event ${this.events.length + 1} (${event.type}) is refused: ${fault}.`);
    this.project(event);
    this.events.push(event);
    this.changes++;
  }

  /** The session after a revision. That is this one, changed in place, unless an edit or a thread must be undone. */
  revise({ start, kept, events }: Revision): Session {
    const undone = this.events.slice(kept);
    const isSimple = undone.every(({ type }) => type === 'action' || type === 'step' || type === 'handle');
    if (!isSimple || start.title !== this.start.title) {
      return Session.from([start, ...this.events.slice(1, kept), ...events]);
    }
    for (const event of undone.reverse()) this.undo(event);
    if (this.budget === this.start.budget) this.budget = start.budget;
    this.events.length = kept;
    this.events[0] = this.start = start;
    this.changes++;
    for (const event of events) this.append(event);
    return this;
  }

  private undo(event: SessionEvent): void {
    if (event.type === 'step') this.thread(event.thread).undoStep();
    if (event.type === 'handle') this.handles.delete(event.handle.name);
    if (event.type !== 'action') return;
    this.thread(event.thread).undoAction();
    this.blocks.delete(event.block.id);
    this.handles.get(event.block.retrieval?.handle ?? '')?.retrievals.pop();
  }

  private faultOf(event: SessionEvent): string | null {
    if (event.type === 'start') return 'the session has already started';
    const thread = this.threads.get(event.thread);
    if (event.type === 'thread') return thread ? `thread "${event.thread}" already exists` : null;
    if (!thread) return `thread "${event.thread}" was never opened`;
    if (event.type === 'handle' && this.handles.has(event.handle.name)) {
      return `handle ${event.handle.name} already exists`;
    }
    if (event.type === 'expire') {
      const placed = this.handles.get(event.handle);
      if (!placed) return `there is no handle ${event.handle}`;
      if (placed.expired) return `handle ${event.handle} has already expired`;
    }
    const ids = blocksOf(event).map((block) => block.id);
    if (new Set(ids).size < ids.length || ids.some((id) => this.blocks.has(id))) {
      return 'a block id is used twice';
    }
    return event.type === 'edit' ? checkEdit(thread, event.edit) : null;
  }

  private project(event: SessionEvent): void {
    if (event.type === 'thread') {
      this.threads.set(event.thread, new Thread(event.thread, event.title, event.startedBy));
      return;
    }
    const thread = this.thread(event.thread);
    switch (event.type) {
      case 'budget':
        this.budget = event.budget;
        break;
      case 'action': {
        const placed = thread.addAction(event.block, event.time);
        this.register(placed);
        if (thread === this.main) this.stop = undefined;
        this.handles.get(event.block.retrieval?.handle ?? '')?.retrievals.push(placed);
        break;
      }
      case 'step':
        thread.addStep(event);
        if (thread === this.main) this.stop = undefined;
        break;
      case 'discarded':
        thread.discarded.push({ ...event, step: thread.nextStep });
        break;
      case 'interruption':
        thread.interruptions.push(thread.steps.length);
        break;
      case 'handle': {
        const { handle } = event;
        this.handles.set(handle.name, { handle, thread: thread.id, step: thread.nextStep, retrievals: [] });
        break;
      }
      case 'expire': {
        const placed = this.handles.get(event.handle)!;
        placed.expired = { by: event.by, why: event.why, step: this.thread(placed.thread).nextStep };
        break;
      }
      case 'edit':
        for (const placed of thread.addEdit(event.edit, event.time).inserted) this.register(placed);
        break;
      case 'stop':
        if (thread === this.main) this.stop = event;
        break;
      case 'start':
        break;
    }
  }

  private register(placed: PlacedBlock): void {
    this.blocks.set(placed.block.id, placed);
    this.highestBlockId = Math.max(this.highestBlockId, placed.block.id);
  }
}

/** The new blocks in an event. */
export function blocksOf(event: SessionEvent): Block[] {
  if (event.type === 'action') return [event.block];
  return event.type === 'edit' ? event.edit.changes.flatMap((change) => change.insert) : [];
}
