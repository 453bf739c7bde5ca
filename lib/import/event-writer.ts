import { isPreamble } from '../core/session/categories';
import type { ContentPacker } from '../core/payload/content-pack';
import type { Block } from '../core/session/blocks';
import { MAIN_THREAD, type Change, type SessionEvent } from '../core/session/events';
import { callLabel } from '../core/session/labels';
import { plural } from '../core/text/format';
import { parseJson } from '../core/text/json';
import type { HarnessHandles } from './harness-handles';
import { storeImages } from './images';
import type { ThreadTree } from './join-threads';
import { asList } from '../wire/fields';
import { savedOutputPath } from './saved-output';
import { titleOf } from './thread-builder';
import { messageLabel, textOf } from '../wire/parts';
import { type Item, type RecordedEdit } from './transcript';

/** Turns threads into the events that follow a log's start. A sub-agent's come after the call that began it. */
export class EventWriter {
  readonly events: SessionEvent[] = [];
  /** The largest window of any step, as we count it. */
  peakTokens = 0;

  private readonly blocks = new Map<Item, Block>();
  /** The first block of each call and result pair. */
  private readonly pairs = new Map<Item['call'], Block>();
  private lastBlockId = 0;
  private subAgents = 0;

  constructor(
    private readonly packer: ContentPacker,
    private readonly handles: HarnessHandles,
    /** Called after each entry with the length of its text. Writing waits for the promise, if it returns one. */
    private readonly onEntry: (characters: number) => Promise<void> | undefined,
  ) {}

  async write({ thread: { entries, stop }, children }: ThreadTree, thread = MAIN_THREAD): Promise<void> {
    const waiting = new Set(children);
    const starters = new Set(children.map((child) => child.startedBy));
    let [tokens, hasStepped] = [0, false];

    for (const entry of entries) {
      const { time } = entry;
      if (entry.type === 'response') {
        const { model, usage } = entry;
        this.events.push({ type: 'step', thread, time, ...(model && { model }), ...(usage && { usage }) });
        this.peakTokens = Math.max(this.peakTokens, tokens);
        hasStepped = true;
      } else if (entry.type === 'edit') {
        tokens += await this.writeEdit(entry, thread);
      } else if (entry.type === 'interruption') {
        this.events.push({ type: 'interruption', thread, time });
      } else {
        const block = await this.blockOf(entry, thread, time);
        // Pin every user message before the first step: a harness often sends its notes and the task separately.
        if (entry.kind === 'user' && !hasStepped) block.pinned = true;
        this.events.push({ type: 'action', thread, time, block });
        tokens += block.tokens;
        for (const child of starters.has(entry) ? waiting : []) {
          if (child.startedBy === entry && waiting.delete(child)) await this.writeSubAgent(child, block);
        }
      }
      await this.onEntry(entry.type === 'item' ? (this.blocks.get(entry)?.characters ?? 0) : 0);
    }
    for (const child of waiting) await this.writeSubAgent(child);
    if (stop) this.events.push({ type: 'stop', thread, time: entries.at(-1)?.time ?? null, ...stop });
  }

  private async writeSubAgent(tree: ThreadTree, call?: Block): Promise<void> {
    const thread = `agent-${++this.subAgents}`;
    const title = titleOf(tree.thread) || `Sub-agent ${this.subAgents}`;
    const time = tree.thread.entries[0].time;
    this.events.push({ type: 'thread', thread, time, title, ...(call && { startedBy: call.id }) });
    await this.write(tree, thread);
  }

  /** Returns how many tokens the window gains. */
  private async writeEdit(
    { time, move, why, summaryUsage, ...edit }: RecordedEdit,
    thread: string,
  ): Promise<number> {
    const changes: Change[] = [];
    let gain = 0;
    for (const change of edit.changes) {
      const removed = change.remove.flatMap((item) => this.blocks.get(item) ?? []);
      const original = move === 'offload' ? change.remove.map(textOf).at(0) : undefined;
      const insert: Block[] = [];
      for (const item of change.insert) insert.push(await this.blockOf(item, thread, time, original));
      const before = change.before && this.blocks.get(change.before)?.id;
      changes.push({ remove: removed.map(({ id }) => id), insert, ...(before && { before }) });
      for (const block of insert) gain += block.tokens;
      for (const block of removed) gain -= block.tokens;
    }
    const summaryCall = summaryUsage && { summaryCall: { usage: summaryUsage, reported: true } };
    this.events.push({
      type: 'edit',
      thread,
      time,
      edit: { move, by: 'harness', why, changes, ...summaryCall },
    });
    return gain;
  }

  private async blockOf(item: Item, thread: string, time: number | null, original?: string): Promise<Block> {
    const { kind, call, opaque, failed, form } = item;
    const text = textOf(item);
    const first = call && this.pairs.get(call);
    const id = ++this.lastBlockId;
    const block: Block = { id, kind, label: first?.label ?? labelOf(item), ...(await this.packer.put(text)) };
    this.blocks.set(item, block);
    if (isPreamble(item)) block.pinned = true;
    if (opaque.length > 0) block.opaque = await storeImages(opaque, this.packer);
    if (failed) block.failed = true;
    if (form) block.form = form;
    if (call) block.call = first?.call ?? { pair: id, id: call.id, tool: call.tool };
    if (call && !first) this.pairs.set(call, block);
    if (form === 'cleared' || (kind !== 'result' && kind !== 'user')) return block;

    const opened = call && !failed ? this.handles.namedIn(call.arguments) : undefined;
    if (opened) block.retrieval = await this.handles.retrieval(opened, text);
    const path = savedOutputPath(text);
    if (path && path !== opened?.path) {
      const handle = await this.handles.grant(path, block.label, original);
      this.events.push({ type: 'handle', thread, time, handle });
      block.form = 'pointer';
      block.handles = [handle.name];
    }
    return block;
  }
}

function labelOf(item: Item): string {
  if (item.call) return callLabel(item.call.tool, item.call.arguments);
  if (item.kind === 'tools') return plural(asList(parseJson(textOf(item))).length, 'tool definition');
  return messageLabel(item.kind, item);
}
