import { measuredOf, type Measured } from '../core/payload/content';
import type { ContentPacker } from '../core/payload/content-pack';
import type { Block, BlockId, Handle } from '../core/session/blocks';
import { isPreamble } from '../core/session/categories';
import { callLabel } from '../core/session/labels';
import { plural } from '../core/text/format';
import { parseJson } from '../core/text/json';
import { asList } from '../wire/fields';
import { messageLabel, textOf } from '../wire/parts';
import type { HarnessHandles } from './harness-handles';
import { storeImages } from './images';
import { savedOutputPath } from './saved-output';
import type { Item } from './transcript';

export interface WrittenBlock {
  block: Block;
  time: number | null;
  /** Absent if the block is known only from a saved log. */
  item?: Item;
  /** For the output that the block points to. */
  handle?: Handle;
}

/** What the threads of one import share. */
export interface Workshop {
  packer: ContentPacker;
  handles: HarnessHandles;
  lastBlockId: BlockId;
}

/** What tells a message from the others of its thread, however often its file is read. */
const keyOf = (kind: string, time: number | null, label: string, call?: { id: string }): string =>
  `${kind} ${time} ${call?.id} ${label}`;

const hasSameImages = (a: Item, b: Item): boolean =>
  a.opaque.length === b.opaque.length &&
  a.opaque.every(({ bytes, base64 }, at) => bytes === b.opaque[at].bytes && base64 === b.opaque[at].base64);

/** Turns one thread's items into blocks. An item that is written again keeps its id, and is not counted or stored again. */
export class BlockWriter {
  private readonly written: WrittenBlock[] = [];
  private readonly blocks = new Map<Item, Block>();
  /** The first block of each call and result pair. */
  private readonly pairs = new Map<Item['call'], Block>();
  /** Blocks that were taken back. Under each key, the earliest is last. */
  private readonly spare = new Map<string, WrittenBlock[]>();

  constructor(private readonly shop: Workshop) {}

  get count(): number {
    return this.written.length;
  }

  of(item: Item | undefined): Block | undefined {
    return item && this.blocks.get(item);
  }

  /** Offers the ids of a saved log's blocks to the same messages. */
  remember(saved: WrittenBlock[]): void {
    for (const each of saved.toReversed()) this.setAside(each);
  }

  /** Takes back all but the first `count` blocks. */
  cutBack(count: number): void {
    for (const each of this.written.splice(count).reverse()) {
      const { item, block, handle } = each;
      this.blocks.delete(item!);
      if (this.pairs.get(item!.call) === block) this.pairs.delete(item!.call);
      if (handle) this.shop.handles.withdraw(handle);
      this.setAside(each);
    }
  }

  /** `original` is the text that the item stands in for. */
  async write(item: Item, time: number | null, original?: string): Promise<WrittenBlock> {
    const { kind, call, opaque, failed, form } = item;
    const { packer, handles } = this.shop;
    const text = textOf(item);
    const first = call && this.pairs.get(call);
    const label = first?.label ?? labelOf(item);
    const old = this.spare.size > 0 ? this.spare.get(keyOf(kind, time, label, call))?.pop() : undefined;
    const id = old?.block.id ?? ++this.shop.lastBlockId;
    const isSame = old?.item && textOf(old.item) === text && hasSameImages(old.item, item);
    const measured: Measured = isSame ? measuredOf(old.block) : await packer.put(text);
    const block: Block = { id, kind, label, ...measured };
    const written: WrittenBlock = { block, time, item };
    this.written.push(written);
    this.blocks.set(item, block);
    if (isPreamble(item)) block.pinned = true;
    if (opaque.length > 0) block.opaque = isSame ? old.block.opaque : await storeImages(opaque, packer);
    if (failed) block.failed = true;
    if (form) block.form = form;
    if (call) block.call = first?.call ?? { pair: id, id: call.id, tool: call.tool };
    if (call && !first) this.pairs.set(call, block);
    if (form === 'cleared' || (kind !== 'result' && kind !== 'user')) return written;

    const opened = call && !failed ? handles.namedIn(call.arguments) : undefined;
    if (opened) block.retrieval = await handles.retrieval(opened, text);
    const path = savedOutputPath(text);
    if (path && path !== opened?.path) {
      written.handle = await handles.grant(path, label, original);
      block.form = 'pointer';
      block.handles = [written.handle.name];
    }
    return written;
  }

  private setAside(written: WrittenBlock): void {
    const { kind, label, call } = written.block;
    const key = keyOf(kind, written.time, label, call);
    if (!this.spare.get(key)?.push(written)) this.spare.set(key, [written]);
  }
}

function labelOf(item: Item): string {
  if (item.call) return callLabel(item.call.tool, item.call.arguments);
  if (item.kind === 'tools') return plural(asList(parseJson(textOf(item))).length, 'tool definition');
  return messageLabel(item.kind, item);
}
