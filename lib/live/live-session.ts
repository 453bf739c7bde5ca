import { windowPresetById, type WindowPolicy } from '../core/policy/window-policy';
import type { BlockId } from '../core/session/blocks';
import { chooseBudget } from '../core/session/choose-budget';
import { DEFAULT_BUDGET, MAIN_THREAD } from '../core/session/defaults';
import { LogWriter } from '../core/session/log-writer';
import { isHeldOut } from '../core/session/other-agents';
import { Session } from '../core/session/session';
import { LIMITS } from '../core/text/limits';
import { copyString } from '../core/text/strings';
import { recordingFault, type LiveContext } from './context';
import { Queue } from './queue';
import { restoreEntries, type Entry } from './entries';
import { FollowedThread } from './followed-thread';
import { ManagedWindow } from './managed-window';
import { quoteFrom } from './matching';
import { promptOf, type SeenRequest } from './seen';
import { newSessionId, type SessionLog } from './store';

/** A thread's id starts with its kind, so that a resumed session knows it again. */
export type ThreadKind = 'agent' | 'side';

export const isSideThread = ({ id }: FollowedThread): boolean => id.startsWith('side-');

const ANSWERS_REMEMBERED = 8;

/** A session that this process is writing: the threads of one agent, and their log in the store. */
export class LiveSession {
  readonly threads = new Map<string, FollowedThread>();
  /** The agent names its conversations, so a request without a name is none of this session's. */
  isNamed = false;
  private readonly windows = new Map<FollowedThread, ManagedWindow>();
  private readonly writing = new Queue();
  private readonly saving = new Queue();
  private readonly scoped = new Set<string>();
  private quotes: string[] = [];
  private isAnnounced = false;
  private budgetedFor = '';
  /** How many events belong to tasks that have ended. A result must never be saved without its replacement. */
  private settled = 0;

  private constructor(
    readonly id: string,
    private readonly writer: LogWriter,
    private readonly log: SessionLog,
    private readonly context: LiveContext,
    private saved: number,
  ) {}

  static start(request: SeenRequest, heldOut: boolean, context: LiveContext): LiveSession {
    const { origin, policy, contents, clock, store } = context;
    const agent = origin.agent ?? request.hints.agent ?? '';
    const writer = LogWriter.start(
      {
        title: titleOf(request),
        origin: { type: 'live', ...origin, agent, ...(heldOut && { heldOut }) },
        encoding: contents.counter.encoding,
        budget: { tokens: DEFAULT_BUDGET, source: 'default' },
        model: request.model || null,
        policy: heldOut ? UNMANAGED : policy,
      },
      clock,
    );
    const id = newSessionId();
    const session = new LiveSession(id, writer, store.newLog(id), context, 0);
    session.add(writer);
    return session;
  }

  /** Undefined if it is gone, or another process is writing it. */
  static async resume(id: string, context: LiveContext): Promise<LiveSession | undefined> {
    const { log, events } = (await context.store.resumeLog(id)) ?? {};
    if (!log || !events) return undefined;
    try {
      const state = Session.from(events);
      const writer = new LogWriter(state, state.main, context.clock);
      const session = new LiveSession(id, writer, log, context, events.length);
      for (const thread of state.threads.values()) {
        const threadLog = writer.to(thread);
        session.add(threadLog, await restoreEntries(threadLog, context.contents));
        const last = thread.window.at(-1)?.block;
        if (last?.kind === 'assistant' && last.content.type !== 'missing') {
          session.noteAnswer(await context.contents.text(last.content));
        }
      }
      return session;
    } catch (error) {
      await log.close();
      throw error;
    }
  }

  get main(): FollowedThread {
    return this.threads.get(MAIN_THREAD)!;
  }

  get isHeldOut(): boolean {
    return isHeldOut(this.writer.session.start);
  }

  get policy(): WindowPolicy {
    return this.isHeldOut ? UNMANAGED : this.context.policy;
  }

  get isSaved(): boolean {
    return this.saved === this.writer.session.events.length;
  }

  get isBusy(): boolean {
    return [...this.threads.values()].some(({ busy }) => busy);
  }

  /** It has reached half of a limit. The rest is room for the turns that are under way. */
  get isFull(): boolean {
    const { events, threads } = this.writer.session;
    const steps = [...threads.values()].reduce((total, thread) => total + thread.steps.length, 0);
    const counts = { events: events.length, threads: threads.size, steps };
    return (['events', 'threads', 'steps'] as const).some((name) => counts[name] >= LIMITS[name].most / 2);
  }

  /** Block ids are the session's, so its threads take turns to write. */
  write<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.writing.run(() => task().finally(() => (this.settled = this.writer.session.events.length)));
  }

  windowOf(thread: FollowedThread): ManagedWindow {
    return this.windows.get(thread)!;
  }

  openThread(kind: ThreadKind, request: SeenRequest): FollowedThread {
    const title =
      kind === 'side' ? `Side call: ${request.hints.purpose ?? titleOf(request)}` : titleOf(request);
    const startedBy = kind === 'agent' ? this.callGiving(request) : undefined;
    return this.add(this.writer.openThread(`${kind}-${this.threads.size}`, title, startedBy));
  }

  /** The unanswered call that gave this request its prompt. Of several, the first that has started no thread yet. */
  callGiving(request: SeenRequest): BlockId | undefined {
    const prompt = request.items.findLast(({ kind }) => kind === 'user')?.text() ?? '';
    const calls = [...this.threads.values()].flatMap((thread) => thread.callsGiving(prompt));
    const used = new Set([...this.threads.values()].map(({ log }) => log.thread.startedBy));
    return calls.find((call) => !used.has(call)) ?? calls.at(0);
  }

  /** An answer with no calls may be a summary that the agent is about to put in place of its history. */
  noteAnswer(text: string): void {
    const quote = quoteFrom(text);
    if (quote) this.quotes = [...this.quotes, copyString(quote)].slice(-ANSWERS_REMEMBERED);
  }

  quotesAnAnswer(text: string): boolean {
    return this.quotes.some((quote) => text.includes(quote));
  }

  /** Takes the title, model and budget from the main thread, which a side call may have come before. */
  async describeBy(request: SeenRequest, peakCounted = 0): Promise<void> {
    const { session } = this.writer;
    const { model, hints } = request;
    if (this.saved === 0) Object.assign(session.start, { title: titleOf(request), model: model || null });
    const peakReported = session.main.steps.at(-1)?.usage?.input ?? 0;
    const peak = Math.max(peakReported, session.budget.source === 'default' ? peakCounted : 0);
    const use = `${model} ${hints.contextWindow}`;
    if (use === this.budgetedFor && peak <= session.budget.tokens) return;
    this.budgetedFor = use;
    const time = this.context.clock.now();
    const budget = await chooseBudget({ contextWindow: 0, models: [model], time, peakReported, peakCounted });
    budget.tokens = Math.max(budget.tokens, hints.contextWindow ?? 0);
    if (hints.contextWindow) budget.source = 'model';
    if (this.saved === 0) session.budget = session.start.budget = budget;
    else if (budget.tokens !== session.budget.tokens) this.writer.write({ type: 'budget', budget });
  }

  /** Lets the agent's reader tools list and search the handles that the session has gained. */
  async shareHandles(): Promise<void> {
    const { scope, store, onNotice } = this.context;
    const { handles } = this.writer.session;
    if (!scope || handles.size === this.scoped.size) return;
    for (const name of [...handles.keys()].filter((each) => !this.scoped.has(each))) {
      await store.addToScope(scope, name).then(
        () => this.scoped.add(name),
        (error: unknown) => onNotice(recordingFault(error)),
      );
    }
  }

  /** Events that cannot be saved now are kept, and saved with the next ones. */
  save({ isLast = false } = {}): Promise<void> {
    return this.saving.run(async () => {
      await this.context.sentForms.save();
      const { events } = this.writer.session;
      // The start event cannot change once it is saved, so it waits for the main thread.
      if (this.settled <= Math.max(this.saved, 1)) return;
      if (this.main.entries.length === 0 && !isLast) return;
      const [from, to] = [this.saved, this.settled];
      this.saved = to;
      try {
        await this.log.append(events.slice(from, to));
      } catch (error) {
        this.saved = from;
        return this.context.onNotice(recordingFault(error));
      }
      if (!this.isAnnounced) this.context.onSession?.(this.id);
      this.isAnnounced = true;
    });
  }

  async close(): Promise<void> {
    await this.save({ isLast: true });
    await this.log.close().catch((error: unknown) => this.context.onNotice(recordingFault(error)));
  }

  private add(log: LogWriter, entries?: Entry[]): FollowedThread {
    const thread = new FollowedThread(log, entries);
    this.threads.set(thread.id, thread);
    this.windows.set(thread, new ManagedWindow(log, this.context, this.id));
    return thread;
  }
}

const titleOf = (request: SeenRequest): string => promptOf(request)?.label || 'Untitled conversation';

const UNMANAGED = windowPresetById('none');
