import type { Block, BlockId } from './blocks';
import { CATEGORIES, categoryOf, isModelOutput, type Category } from './categories';
import type { Edit, EventOf, RecordedRequest, Sent, Usage } from './events';
import type { Price } from './prices';

/** A block and its lifetime. It is in the window from step `from` up to, but not including, step `until`. */
export interface PlacedBlock {
  readonly block: Block;
  readonly thread: string;
  readonly time: number | null;
  readonly from: number;
  until: number;
  addedBy?: PlacedEdit;
  removedBy?: PlacedEdit;
  /** The block that this one replaced, and the one that replaced it. */
  replaces?: PlacedBlock;
  replacedBy?: PlacedBlock;
}

export interface PlacedEdit {
  /** Its place among the thread's edits. */
  readonly index: number;
  readonly edit: Edit;
  readonly thread: string;
  readonly time: number | null;
  /** The first step whose window shows it. */
  readonly step: number;
  readonly removed: PlacedBlock[];
  readonly inserted: PlacedBlock[];
  readonly tokensBefore: number;
  tokensAfter: number;
}

/** A window at a model call, as a prompt cache sees it. */
export interface RequestShape {
  readonly time: number | null;
  /** The window, as we count it. */
  readonly tokens: number;
  readonly blocks: number;
  /** How many leading blocks are as they were at the call before: all that a prompt cache can reuse. */
  readonly unchangedBlocks: number;
  readonly unchangedTokens: number;
  /** The system text and tool definitions at the top of the window. */
  readonly preamble: { readonly blocks: number; readonly tokens: number };
}

export interface Step extends RequestShape {
  readonly number: number;
  readonly model?: string;
  readonly usage?: Usage;
  /** Its model's list price, if it may differ from that of the step before. */
  readonly price?: Price | null;
  readonly sent?: Sent;
  readonly request?: RecordedRequest;
  readonly refused: boolean;
  readonly skipped?: true;
  readonly byCategory: Readonly<Record<Category, number>>;
  /** In a what-if: the calls that asked for its estimated retrievals. They are not steps. */
  readonly retrievalCalls: readonly RequestShape[];
  /** How many more tokens the window would hold if nothing had been replaced by a pointer. */
  readonly offloadedTokens: number;
  outputTokens: number;
}

export interface CallPair {
  call?: PlacedBlock;
  result?: PlacedBlock;
}

export const isEdit = (entry: PlacedBlock | PlacedEdit): entry is PlacedEdit => 'edit' in entry;

/** The thread's blocks as they first arrived, without the replacements that edits inserted. */
export const actionsOf = (thread: Thread): PlacedBlock[] =>
  thread.history.filter((entry): entry is PlacedBlock => !isEdit(entry));

export const isVisibleAt = (placed: PlacedBlock, step: number): boolean =>
  placed.from <= step && step < placed.until;

export const tokensIn = (blocks: readonly PlacedBlock[]): number =>
  blocks.reduce((total, { block }) => total + block.tokens, 0);

/** The block as it first arrived, before any edit replaced it. */
export function originalOf(placed: PlacedBlock): PlacedBlock {
  return placed.replaces ? originalOf(placed.replaces) : placed;
}

/** The step that a block is listed under: the one that wrote or called for it, or else the first that was sent it. */
export function stepOfBlock(placed: PlacedBlock): number {
  const { block, from, addedBy } = originalOf(placed);
  const isResponse = !addedBy && (isModelOutput(block) || block.kind === 'result');
  return isResponse ? Math.max(1, from - 1) : from;
}

interface Link {
  placed: PlacedBlock;
  previous?: Link;
}

/** One context window over time. It keeps each block once, with a lifetime, and no copy per step. */
export class Thread {
  readonly steps: Step[] = [];
  readonly edits: PlacedEdit[] = [];
  /** Calls whose responses were not used, each with the step that it came before. */
  readonly discarded: (EventOf<'discarded'> & { step: number })[] = [];
  /** The steps during which the log says that the user stopped the agent. */
  readonly interruptions: number[] = [];
  /** Actions and edits, in the log's order. */
  readonly history: (PlacedBlock | PlacedEdit)[] = [];
  /** The window as it stands, which is the next step's. */
  readonly window: PlacedBlock[] = [];
  tokens = 0;
  /** Whether it has ever held a result that can go out of date. */
  hasSnapshots = false;

  private readonly byCategory = Object.fromEntries(CATEGORIES.map((name) => [name, 0])) as Record<
    Category,
    number
  >;
  private readonly pairs = new Map<BlockId, CallPair>();
  /** Every block there ever was, linked in window order. */
  private readonly links = new Map<BlockId, Link>();
  private last?: Link;
  private unchangedBlocks = 0;
  private readonly retrievalCalls: RequestShape[] = [];
  private offloadedTokens = 0;

  constructor(
    readonly id: string,
    readonly title: string,
    readonly startedBy?: BlockId,
  ) {}

  get nextStep(): number {
    return this.steps.length + 1;
  }

  windowAt(step: number): PlacedBlock[] {
    const window: PlacedBlock[] = [];
    for (let link = this.last; link; link = link.previous) {
      if (isVisibleAt(link.placed, step)) window.push(link.placed);
    }
    return window.reverse();
  }

  /** The block, if it is in the window now. */
  present(id: BlockId): PlacedBlock | undefined {
    const placed = this.links.get(id)?.placed;
    return placed?.removedBy ? undefined : placed;
  }

  /** The newest form of a call and of its result, whether or not they are still in the window. */
  pair(pair: BlockId): CallPair {
    return this.pairs.get(pair) ?? {};
  }

  addAction(block: Block, time: number | null): PlacedBlock {
    if (block.estimated && block.kind === 'call') this.retrievalCalls.push(this.sendRequest(time));
    const placed = this.place(block, time);
    this.window.push(placed);
    this.history.push(placed);
    const step = this.steps.at(-1);
    if (step && isModelOutput(block)) step.outputTokens += block.tokens;
    return placed;
  }

  addStep({ time, model, usage, price, sent, request, refused, skipped }: EventOf<'step'>): void {
    const { unchangedBlocks } = this;
    const step = {
      number: this.nextStep,
      model,
      usage,
      price,
      sent,
      request,
      refused: refused ?? false,
      ...(skipped && { skipped }),
      byCategory: { ...this.byCategory },
      retrievalCalls: this.retrievalCalls.splice(0),
      offloadedTokens: this.offloadedTokens,
      outputTokens: 0,
    };
    this.steps.push(Object.assign(step, this.sendRequest(time)));
    // The provider's cache has not seen this window.
    if (skipped) this.unchangedBlocks = unchangedBlocks;
  }

  /** Takes back the last thing that was added, which must be an action. */
  undoAction(): void {
    const { block } = this.window.pop()!;
    this.history.pop();
    this.last = this.last?.previous;
    this.links.delete(block.id);
    if (block.call)
      this.pairs.set(block.call.pair, { ...this.pair(block.call.pair), [block.kind]: undefined });
    this.count(block, -1);
    const step = this.steps.at(-1);
    if (step && isModelOutput(block)) step.outputTokens -= block.tokens;
  }

  /** The same, for a step. */
  undoStep(): void {
    this.unchangedBlocks = this.steps.pop()!.unchangedBlocks;
  }

  /** Describes the window as a request, and remembers it to compare the next request with. */
  private sendRequest(time: number | null): RequestShape {
    const preamble = { blocks: 0, tokens: 0 };
    for (const { block } of this.window) {
      if (block.kind !== 'system' && block.kind !== 'tools') break;
      preamble.blocks++;
      preamble.tokens += block.tokens;
    }
    const { tokens, window, unchangedBlocks } = this;
    const unchangedTokens = tokens - tokensIn(window.slice(unchangedBlocks));
    this.unchangedBlocks = window.length;
    return { time, tokens, blocks: window.length, unchangedBlocks, unchangedTokens, preamble };
  }

  /** Takes an edit that `checkEdit` has passed. */
  addEdit(edit: Edit, time: number | null): PlacedEdit {
    const placedEdit: PlacedEdit = {
      index: this.edits.length,
      edit,
      thread: this.id,
      time,
      step: this.nextStep,
      removed: [],
      inserted: [],
      tokensBefore: this.tokens,
      tokensAfter: this.tokens,
    };
    const insertedBefore = new Map<BlockId | undefined, PlacedBlock[]>();
    for (const { remove, insert, before = remove[0] } of edit.changes) {
      const removed = remove.map((id) => this.evict(id, placedEdit));
      const inserted = insert.map((block) => this.place(block, time, before));
      for (const placed of inserted) placed.addedBy = placedEdit;
      if (removed.length === 1 && inserted.length === 1 && edit.move !== 'compact') {
        removed[0].replacedBy = inserted[0];
        inserted[0].replaces = removed[0];
      }
      for (const placed of inserted) {
        this.offloadedTokens += savedBy(placed);
        placedEdit.inserted.push(placed);
      }
      if (inserted.length > 0)
        insertedBefore.set(before, [...(insertedBefore.get(before) ?? []), ...inserted]);
    }
    this.rebuildWindowTail(placedEdit.removed, insertedBefore);
    placedEdit.tokensAfter = this.tokens;
    this.edits.push(placedEdit);
    this.history.push(placedEdit);
    return placedEdit;
  }

  private place(block: Block, time: number | null, before?: BlockId): PlacedBlock {
    const placed: PlacedBlock = { block, thread: this.id, time, from: this.nextStep, until: Infinity };
    const next = before === undefined ? undefined : this.links.get(before);
    const link: Link = { placed, previous: next ? next.previous : this.last };
    if (next) next.previous = link;
    else this.last = link;
    this.links.set(block.id, link);

    if (block.call) {
      this.pairs.set(block.call.pair, { ...this.pair(block.call.pair), [block.kind]: placed });
    }
    if (block.asOf !== undefined) this.hasSnapshots = true;
    this.count(block, 1);
    return placed;
  }

  private evict(id: BlockId, by: PlacedEdit): PlacedBlock {
    const { placed } = this.links.get(id)!;
    placed.until = by.step;
    placed.removedBy = by;
    by.removed.push(placed);
    this.count(placed.block, -1);
    // A compacted pointer still counts as a saving: without offloading, the session would not have got this far.
    // That does not hold for another program's agent, which would have compacted its history with no help from us.
    const isOurPointer = by.edit.by === 'harness' && placed.addedBy?.edit.by === 'policy';
    if (by.edit.move !== 'compact' || isOurPointer) this.offloadedTokens -= savedBy(placed);
    return placed;
  }

  private count(block: Block, sign: 1 | -1): void {
    this.tokens += sign * block.tokens;
    this.byCategory[categoryOf(block)] += sign * block.tokens;
  }

  /** Rebuilds the window only from the first block that the edit touches, so an edit near the end is cheap. */
  private rebuildWindowTail(
    removed: PlacedBlock[],
    insertedBefore: Map<BlockId | undefined, PlacedBlock[]>,
  ): void {
    const touched = new Set([...removed.map(({ block }) => block.id), ...insertedBefore.keys()]);
    touched.delete(undefined);
    let start = this.window.length;
    while (touched.size > 0) touched.delete(this.window[--start].block.id);
    this.unchangedBlocks = Math.min(this.unchangedBlocks, start);

    for (const placed of [...this.window.splice(start), undefined]) {
      for (const inserted of insertedBefore.get(placed?.block.id) ?? []) this.window.push(inserted);
      if (placed && !placed.removedBy) this.window.push(placed);
    }
  }
}

function savedBy(placed: PlacedBlock): number {
  if (categoryOf(placed.block) !== 'pointers') return 0;
  return originalOf(placed).block.tokens - placed.block.tokens;
}
