import { pause } from '../../core/payload/pause';
import { extractiveSummariser } from '../../core/policy/summariser';
import type { WindowPolicy } from '../../core/policy/window-policy';
import type { Handle } from '../../core/session/blocks';
import type { EventOf, SessionEvent } from '../../core/session/events';
import { LogWriter } from '../../core/session/log-writer';
import { modelArchives } from '../../core/session/model-archives';
import { isOtherAgentsRun } from '../../core/session/other-agents';
import { NO_OWN_PRICES, priceFor, type PriceTable } from '../../core/session/prices';
import type { Comparison, ReplayOrigin } from '../../core/session/replay-origin';
import { Session } from '../../core/session/session';
import { formatInteger } from '../../core/text/format';
import { isMadeEarlier } from '../reader-use';
import type { WhatIfBase } from './base';
import { Facts } from './facts';
import type { Habits } from './habits';
import { HolderIndex } from './holder-index';
import type { OverlayContents } from './overlay';
import { holdsTheSame } from './recorded-actions';
import { isCompaction } from './recorded-edits';
import { ThreadReplay, type Shared } from './thread-replay';

const EVENTS_BETWEEN_PAUSES = 100;

/** Only the window rules are replayed. The abilities are read just to warn that their effect is not shown. */
export type ReplayedPolicy = WindowPolicy & {
  memory?: { scratchpad?: object; files?: { write: boolean } };
  contextTools?: { tools: string[] };
  subAgents?: object;
  sharedNotes?: object;
  loadout?: object;
};

export interface WhatIfSettings<Policy = ReplayedPolicy> {
  policy: Policy;
  /** By default, the recorded one. */
  budget?: number;
  /** Whether a harness's own summaries and clearing of old results still happen. By default, they do. */
  keepCompactions?: boolean;
  prices?: PriceTable;
}

/** An ordinary session, some of whose text is only in memory until `keepWhatIf` stores it. */
export class ReplayedSession extends Session {
  /** Reads all of its text. */
  readonly contents: OverlayContents;
  readonly origin: ReplayOrigin;

  constructor(start: EventOf<'start'> & { origin: ReplayOrigin }, base: WhatIfBase) {
    super(start);
    this.origin = start.origin;
    this.contents = base.contents;
    // Recorded blocks keep their ids, so new ones come after all of those.
    this.highestBlockId = base.session.highestBlockId;
  }
}

/** One pass over a recorded log, which writes the log that another policy would have given. */
export class Replay {
  readonly origin: ReplayOrigin;
  readonly session: ReplayedSession;
  readonly facts: Facts;

  private readonly threads = new Map<string, ThreadReplay>();
  private readonly shared: Shared;
  private readonly editsSeen = new Map<string, number>();
  private readonly archives: ReturnType<typeof modelArchives>;
  private time: number | null;

  constructor(
    private readonly base: WhatIfBase,
    private readonly settings: WhatIfSettings,
    habits: Habits,
    private readonly signal?: AbortSignal,
  ) {
    const { session: recorded, contents, textCache } = base;
    const { policy, budget } = settings;
    const { forkedFrom: _, ...start } = recorded.start;
    // A new budget for another program's agent is a correction, so it applies from the first step. On one of our
    // own runs it is a change, which is replayed where it happened.
    const isTranscript = isOtherAgentsRun(recorded.start);
    const recordedBudget = isTranscript ? recorded.budget : start.budget;
    this.origin = originOf(base, settings);
    this.session = new ReplayedSession(
      {
        ...start,
        title: `${start.title} (what if: ${policy.name})`,
        origin: this.origin,
        budget: budget === undefined ? recordedBudget : { tokens: budget, source: 'user' },
        policy,
      },
      base,
    );
    const holders = new HolderIndex(base, this.session, signal);
    this.facts = new Facts(base, this.session, holders);
    this.time = start.time;

    const handles = [...recorded.handles.values()].map(({ handle }) => handle);
    this.archives = modelArchives(recorded.events);
    const reservedNames = new Set(
      [...handles.filter((each) => this.isGiven(each)), ...this.archives.values()].map(({ name }) => name),
    );
    this.shared = {
      base,
      recorded,
      dependencies: { contents, policy, summariser: extractiveSummariser, signal, textCache, reservedNames },
      facts: this.facts,
      holders,
      habits,
      titles: new Map(handles.map(({ block, title }) => [block, title])),
    };
    const clock = { now: () => this.time, elapse: () => undefined };
    this.follow(new LogWriter(this.session, this.session.main, clock));
  }

  get overflows(): Comparison['overflows'] {
    return [...this.threads].flatMap(([thread, { overflow }]) =>
      overflow ? { thread, step: overflow.step } : [],
    );
  }

  async run(): Promise<this> {
    for (const [index, event] of this.base.session.events.entries()) {
      if (index % EVENTS_BETWEEN_PAUSES === 0) await pause();
      this.signal?.throwIfAborted();
      this.time = event.time;
      await this.take(event);
    }
    for (const thread of this.threads.values()) this.reportOverflow(thread);
    return this;
  }

  /** Whether a recorded handle is there under any policy. */
  private isGiven(handle: Handle): boolean {
    return !!(handle.path || handle.transcriptOf) || isMadeEarlier(handle, this.base.session);
  }

  private follow(log: LogWriter): void {
    this.threads.set(log.thread.id, new ThreadReplay(log, this.shared));
  }

  private async take(event: SessionEvent): Promise<void> {
    const thread = this.threads.get(event.type === 'thread' ? this.session.main.id : event.thread)!;
    switch (event.type) {
      case 'thread':
        return this.follow(thread.log.openThread(event.thread, event.title, event.startedBy));
      case 'action':
        return thread.action(event);
      case 'step':
        return thread.step(event);
      case 'edit':
        return this.takeEdit(event, thread);
      case 'handle':
        return event.handle.inherited || this.isGiven(event.handle) ? this.session.append(event) : undefined;
      case 'expire':
        return event.by === 'user' ? this.takeExpiry(event) : undefined;
      case 'interruption':
        return thread.overflow ? undefined : this.session.append(event);
      case 'budget':
        return this.settings.budget === undefined ? this.session.append(event) : undefined;
      case 'stop': {
        // The grade is dropped: it is for the recorded answers, and this policy might have led to others.
        const { grade: _, ...stop } = event;
        return thread.overflow || stop.reason === 'overflow' ? undefined : this.session.append(stop);
      }
      case 'start':
      case 'discarded':
        return undefined;
    }
  }

  private async takeEdit({ thread: id, edit }: EventOf<'edit'>, thread: ThreadReplay): Promise<void> {
    const index = this.editsSeen.get(id) ?? 0;
    this.editsSeen.set(id, index + 1);
    const recorded = this.base.session.thread(id).edits[index];
    if (edit.by !== 'policy' && (this.origin.keepCompactions || !isCompaction(recorded)))
      await thread.edit(recorded, this.archives.get(edit));
  }

  /** A handle that the user expired also expires in the replay, if this policy made one for the same payload. */
  private takeExpiry(event: EventOf<'expire'>): void {
    const recorded = this.base.session.handles.get(event.handle)!.handle;
    const same = [...this.session.handles.values()].find(({ handle }) => holdsTheSame(handle, recorded));
    if (same && !same.expired) this.session.append({ ...event, handle: same.handle.name });
  }

  private reportOverflow({ overflow, log }: ThreadReplay): void {
    if (!overflow) return;
    const detail =
      `Step ${overflow.step} needs ${formatInteger(overflow.tokens)} tokens, and the context limit is ` +
      `${formatInteger(this.session.budget.tokens)}. The agent would have stopped there.`;
    log.write({ type: 'stop', reason: 'overflow', detail });
  }
}

function originOf({ session, calibrations }: WhatIfBase, settings: WhatIfSettings): ReplayOrigin {
  const { keepCompactions = true, prices = NO_OWN_PRICES } = settings;
  const { title, policy, model } = session.start;
  const steps = [...session.threads.values()].flatMap((thread) => thread.steps);
  const embedders = [...session.blocks.values()].map(({ block }) => block.embedding?.model);
  const models = new Set([model, ...steps.map((step) => step.model), ...embedders]);
  const used = new Set([...models].map((id) => priceFor(id, prices)));
  return {
    type: 'replay',
    of: { title, policy: isOtherAgentsRun(session.start) ? null : (policy?.name ?? null) },
    keepCompactions,
    calibrations,
    prices: { asOf: prices.asOf, prices: prices.prices.filter((price) => used.has(price)) },
  };
}
