import type { Block } from '../core/session/blocks';
import type { Change, EventOf, Usage } from '../core/session/events';
import { withListPrice, type ThreadPrice } from '../core/session/record-prices';
import { textOf } from '../wire/parts';
import { BlockWriter, type Workshop } from './block-writer';
import type { RevisedLog } from './revised-log';
import type { ThreadBuilder } from './thread-builder';
import type { Entry, Item, RecordedEdit, Response } from './transcript';

/** What a thread's entries add up to, as far as they are written. */
interface Progress {
  entries: number;
  steps: number;
  tokens: number;
  /** The largest window of any step, as we count it and as the provider reported it. */
  peakCounted: number;
  peakReported: number;
  price: ThreadPrice;
}

/** The point just before a thread's last response. Its builder changes nothing earlier. */
interface Mark extends Progress {
  response: Response;
  usage?: Usage;
  events: number;
  blocks: number;
}

const startOf = (model: string | null): Progress => ({
  entries: 0,
  steps: 0,
  tokens: 0,
  peakCounted: 0,
  peakReported: 0,
  price: { model },
});

/** Turns one thread's entries into events. Given the thread again, it writes only from its last response on. */
export class ThreadWriter {
  readonly blocks: BlockWriter;
  /** The models that its steps name, in order. */
  readonly models = new Set<string>();
  progress = startOf(null);
  builder?: ThreadBuilder;
  private mark?: Mark;

  constructor(
    readonly id: string,
    private readonly log: RevisedLog,
    shop: Workshop,
    /** How many events it has before those of its entries. */
    private readonly headLength: number,
  ) {
    this.blocks = new BlockWriter(shop);
  }

  /** Takes back all that was written. The blocks keep their ids for the next time. */
  clear(): void {
    this.log.cutBack(this.id, 0);
    this.blocks.cutBack(0);
    this.builder = this.mark = undefined;
  }

  /** `model` is the session's. Writing waits for `onEntry`. The result is false if the thread has not changed. */
  async write(
    builder: ThreadBuilder,
    model: string | null,
    onEntry: (entry: Entry, block?: Block) => Promise<void> | undefined,
  ): Promise<boolean> {
    const { entries } = builder;
    const { mark, id: thread } = this;
    const isMarked = mark && builder === this.builder && entries[mark.entries] === mark.response;
    if (isMarked && entries.length === this.progress.entries && mark.usage === mark.response.usage)
      return false;
    this.log.cutBack(thread, isMarked ? mark.events : this.headLength);
    this.blocks.cutBack(isMarked ? mark.blocks : 0);
    if (!isMarked) this.models.clear();
    const progress = (this.progress = isMarked ? { ...mark } : startOf(model));
    [this.builder, this.mark] = [builder, undefined];

    const last = entries.findLast(({ type }) => type === 'response');
    for (; progress.entries < entries.length; progress.entries++) {
      const entry = entries[progress.entries];
      let block: Block | undefined;
      if (entry.type === 'response') await this.writeStep(entry, entry === last);
      else if (entry.type === 'edit') await this.writeEdit(entry);
      else if (entry.type === 'item') block = await this.writeAction(entry);
      else this.log.add({ type: 'interruption', thread, time: entry.time });
      await onEntry(entry, block);
    }
    return true;
  }

  private async writeStep(response: Response, isLast: boolean): Promise<void> {
    const { id: thread, progress } = this;
    const { time, model, usage } = response;
    if (isLast) {
      this.mark = {
        ...progress,
        response,
        usage,
        events: this.log.countOf(thread),
        blocks: this.blocks.count,
      };
    }
    const step: EventOf<'step'> = {
      type: 'step',
      thread,
      time,
      ...(model && { model }),
      ...(usage && { usage }),
    };
    const priced = await withListPrice(step, progress.price);
    this.log.add(priced.step);
    if (model) this.models.add(model);
    progress.price = priced.state;
    progress.steps++;
    progress.peakCounted = Math.max(progress.peakCounted, progress.tokens);
    progress.peakReported = Math.max(progress.peakReported, usage?.input ?? 0);
  }

  private async writeAction(item: Item): Promise<Block> {
    const block = await this.bringIn(item, item.time);
    // Pin every user message before the first step: a harness often sends its notes and the task separately.
    if (item.kind === 'user' && this.progress.steps === 0) block.pinned = true;
    this.log.add({ type: 'action', thread: this.id, time: item.time, block });
    return block;
  }

  private async writeEdit({ time, move, why, summaryUsage, ...edit }: RecordedEdit): Promise<void> {
    const { progress } = this;
    const changes: Change[] = [];
    for (const change of edit.changes) {
      const removed = change.remove.flatMap((item) => this.blocks.of(item) ?? []);
      const original = move === 'offload' ? change.remove.map(textOf).at(0) : undefined;
      const insert: Block[] = [];
      for (const item of change.insert) insert.push(await this.bringIn(item, time, original));
      const before = this.blocks.of(change.before)?.id;
      changes.push({ remove: removed.map(({ id }) => id), insert, ...(before && { before }) });
      for (const block of removed) progress.tokens -= block.tokens;
    }
    progress.peakReported = Math.max(progress.peakReported, summaryUsage?.input ?? 0);
    const summaryCall = summaryUsage && { summaryCall: { usage: summaryUsage, reported: true } };
    this.log.add({
      type: 'edit',
      thread: this.id,
      time,
      edit: { move, by: 'harness', why, changes, ...summaryCall },
    });
  }

  private async bringIn(item: Item, time: number | null, original?: string): Promise<Block> {
    const { block, handle } = await this.blocks.write(item, time, original);
    if (handle) this.log.add({ type: 'handle', thread: this.id, time, handle });
    this.progress.tokens += block.tokens;
    return block;
  }
}
