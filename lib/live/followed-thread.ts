import { isModelOutput } from '../core/session/categories';
import type { Measured } from '../core/payload/content';
import type { Block, BlockId, Handle } from '../core/session/blocks';
import type { LogWriter } from '../core/session/log-writer';
import { parseJson } from '../core/text/json';
import { copyString } from '../core/text/strings';
import { asObject } from '../wire/fields';
import type { SegmentOffsets } from '../wire/recorded-request';
import { compare, type Row } from './comparison';
import type { Entry } from './entries';
import { historyEdit } from './history-edit';
import { blockFor, type NewItem } from './new-items';
import { historyOf, type SeenItem, type SeenRequest } from './seen';

/** Keeps one thread of a log equal to the history that an agent sends. */
export class FollowedThread {
  /** Settles when the request that is under way has ended. */
  busy?: Promise<void>;
  /** Of the last request whose body was recorded. */
  offsets: SegmentOffsets = new Map();
  /** The agent has a name for it, so a request under another name is none of this thread's. */
  isNamed = false;
  history: Entry[];
  /** The last entry of each response that the provider has kept, by the name that a later request can give. */
  private readonly responseEnds = new Map<string, Entry | undefined>();

  constructor(
    readonly log: LogWriter,
    public entries: Entry[] = [],
  ) {
    this.history = historyOf(entries);
  }

  get id(): string {
    return this.log.thread.id;
  }

  /** The calls of the last response that have this prompt as an argument, as a call that starts a sub-agent does. */
  callsGiving(prompt: string): BlockId[] {
    const gives = (value: unknown): boolean =>
      typeof value === 'string' && value.trim().length >= 12 && prompt.trimEnd().endsWith(value.trim());
    return this.entries
      .slice(this.entries.findLastIndex((entry) => !isModelOutput(entry)) + 1)
      .filter(({ argumentsText = '' }) => Object.values(asObject(parseJson(argumentsText))).some(gives))
      .map(({ placed }) => placed.block.id);
  }

  compare(request: SeenRequest): Row[] {
    const { entries } = this;
    if (request.continues === undefined) return compare(request, entries);
    // After a restart, the response is taken to be the last one.
    const end = this.responseEnds.get(request.continues) ?? entries.findLast(isModelOutput);
    return compare(request, entries, entries.slice(0, end ? entries.lastIndexOf(end) + 1 : 0));
  }

  /** Logs how the rows differ from the thread, and gives each row its entry. */
  follow(rows: readonly Row[], added: ReadonlyMap<Row, NewItem>): void {
    const { log, entries } = this;
    const blocks = this.blocksFor(added);
    // Up to here, a new item is part of a change to the history. From here on, it is added to its end.
    const end =
      entries.length === 0 ? 0 : rows.findLastIndex((row) => row.entry || added.get(row)!.isSummary) + 1;
    const edit = historyEdit(
      entries,
      rows.slice(0, end).map((row) => blocks.get(row) ?? row.place),
    );
    if (edit) log.write({ type: 'edit', edit });
    for (const block of blocks.values()) {
      if (!log.session.blocks.has(block.id)) log.write({ type: 'action', block });
    }

    for (const row of rows) {
      const entry = (row.entry ??= this.entryFor(row.item, blocks.get(row)!.id));
      entry.itemId ??= row.item.itemId;
      if (entry.kind === 'call') entry.label = row.item.label;
    }
    this.setEntries(rows.map(({ entry }) => entry!));
  }

  /** Adds what the model wrote. The step must be in the log already. */
  addOutput(output: readonly { item: SeenItem; size: Measured }[], responseId?: string): void {
    for (const entry of this.history) entry.argumentsText &&= undefined;
    const added = output.map(({ item, size }): Entry => {
      const block = blockFor(item, size, this.log.nextBlockId);
      this.log.write({ type: 'action', block });
      const entry = this.entryFor(item, block.id);
      if (item.kind === 'call') entry.argumentsText = copyString(item.text());
      return entry;
    });
    this.setEntries([...this.entries, ...added]);
    if (responseId) this.responseEnds.set(copyString(responseId), this.entries.at(-1));
  }

  private blocksFor(added: ReadonlyMap<Row, NewItem>): Map<Row, Block> {
    const blocks = new Map<Row, Block>();
    const isAtStart = !this.history.some(isModelOutput);
    for (const [row, { size, isSummary, retrieval, presents }] of added) {
      const block = blockFor(row.item, size, this.log.nextBlockId + blocks.size);
      blocks.set(row, block);
      if (block.kind === 'user' && isAtStart) block.pinned = true;
      if (isSummary) block.kind = 'summary';
      if (retrieval) block.retrieval = retrieval;
      if (row.call) {
        block.call = (row.call.entry?.placed.block ?? blocks.get(row.call))!.call;
        block.label = row.call.item.label;
        const earlier = this.log.thread.pair(block.call!.pair).result?.block;
        if (earlier && size.tokens < earlier.tokens && presents.length === 0) block.form = 'cleared';
      }
      this.adoptHandles(block, presents);
    }
    return blocks;
  }

  /** The first block to show a stored handle brings it into the session. If that is a result, it is a pointer. */
  private adoptHandles(block: Block, presented: Handle[]): void {
    const handles = presented.filter(({ name }) => !this.log.session.handles.has(name));
    if (handles.length === 0) return;
    for (const handle of handles) this.log.write({ type: 'handle', handle: { ...handle, block: block.id } });
    block.handles = handles.map(({ name }) => name);
    if (block.kind === 'result') block.form = 'pointer';
  }

  private entryFor({ kind, identity, length, itemId }: SeenItem, block: BlockId): Entry {
    return { kind, identity, length, itemId, placed: this.log.session.blocks.get(block)! };
  }

  private setEntries(entries: Entry[]): void {
    this.entries = entries;
    this.history = historyOf(entries);
  }
}
