import { arrivalThreshold } from '../../../core/policy/arrival-threshold';
import { usableRules } from '../../../core/policy/live-rules';
import type { WindowPolicy } from '../../../core/policy/window-policy';
import { DEFAULT_BUDGET } from '../../../core/session/defaults';
import { isHeldOut } from '../../../core/session/other-agents';
import { Session } from '../../../core/session/session';
import { toUtf8 } from '../../../core/text/strings';
import { Offloader, type ToolCall } from '../../../live/offloader';
import { Spool } from '../../../live/offloader-spool';
import { placeName } from '../../../live/open-sessions';
import { canOpenPointers, readersIn } from '../../../live/readers-in-requests';
import { hashOf } from '../../../live/store';
import { openScratch } from '../../node/offloader';
import type { Run } from './launch';

export const arrivalPolicy = ({ policy }: Run): WindowPolicy =>
  usableRules(policy, { bindsReasoning: false, onArrivalOnly: true }).policy;

/** What the record of a conversation says about whether its results may become pointers. */
export interface Standing {
  isHeldOut: boolean;
  /** Undefined if no request of its own was recorded with its tools. */
  hasReaders?: boolean;
}

/** Offloads a result before the agent cuts it. The session takes over the handle when it sees the pointer. */
export class WholeResults {
  private readonly offloader: Offloader;

  constructor(private readonly run: Run) {
    const { store, scope, onNotice } = run;
    const policy = arrivalPolicy(run);
    this.offloader = new Offloader({
      store,
      policy,
      scope,
      onNotice,
      origin: { via: 'hook' },
      records: false,
    });
  }

  /** `conversation` is the agent's name for it, as in `Hints`. Undefined if it has not been recorded. */
  async standingOf(conversation: string): Promise<Standing | undefined> {
    const { store } = this.run;
    const place = await store.place(placeName('conversation', conversation, hashOf(store)));
    const events = place && (await store.read(place.session))?.events;
    if (!place || !events?.length) return undefined;
    const { start, threads } = Session.from(events);
    const tools = threads.get(place.thread)?.window.filter(({ block }) => block.kind === 'tools') ?? [];
    return {
      isHeldOut: isHeldOut(start),
      hasReaders:
        tools.length > 0
          ? canOpenPointers(tools.flatMap(({ block }) => readersIn(block.label, '')))
          : undefined,
    };
  }

  /** What takes the result's place, or undefined if it is to stay. `isAllowed` is asked only about a large one. */
  async standInFor(
    parts: AsyncIterable<Uint8Array> | string,
    call: ToolCall,
    isAllowed: () => Promise<boolean>,
  ): Promise<string | undefined> {
    const spool = new Spool(openScratch);
    try {
      for await (const part of typeof parts === 'string' ? [toUtf8(parts)] : parts) await spool.append(part);
      // A text has no more tokens or lines than bytes.
      const isSmall = spool.size < (arrivalThreshold(this.run.policy, DEFAULT_BUDGET) ?? Infinity) / 10;
      return !isSmall && (await isAllowed()) ? await this.offloader.standInFor(spool, call) : undefined;
    } finally {
      await spool.close();
    }
  }
}
