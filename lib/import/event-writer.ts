import type { Block } from '../core/session/blocks';
import { MAIN_THREAD, type SessionEvent } from '../core/session/events';
import { blocksOf } from '../core/session/session';
import type { Workshop, WrittenBlock } from './block-writer';
import { flatten, type ThreadTree } from './join-threads';
import { RevisedLog } from './revised-log';
import { titleOf } from './thread-builder';
import { ThreadWriter } from './thread-writer';
import type { Entry } from './transcript';

const SUB_AGENT = /^agent-(\d+)$/;
const UNTITLED = /^Sub-agent \d+$/;

/** Called after each entry with the length of its text. Writing waits for the promise, if it returns one. */
type OnEntry = (characters: number) => Promise<void> | undefined;

/** What a saved log knows a sub-agent by. */
const openingOf = (time: number | null, title: string): string =>
  `${time} ${UNTITLED.test(title) ? '' : title}`;

/** What a sub-agent is known by when its file is read again. */
const nameOf = ({ file, thread }: ThreadTree): string | undefined =>
  thread.keys[0] && `${file.name} ${thread.keys[0]}`;

/**
 * Turns threads into the events that follow a log's start. A sub-agent's come after the call that began it. Given the
 * threads again when they have grown, it writes what is new, and every thread and block keeps its id.
 */
export class EventWriter {
  readonly log = new RevisedLog();
  readonly main: ThreadWriter;
  private readonly subAgents = new Map<ThreadWriter, { opening: string; name?: string }>();
  private writers = new Map<ThreadTree, ThreadWriter>();
  private lastNumber = 0;

  constructor(private readonly shop: Workshop) {
    this.main = new ThreadWriter(MAIN_THREAD, this.log, shop, 0);
  }

  /** Those of the last call of `write`. */
  get threads(): ThreadWriter[] {
    return [...this.writers.values()];
  }

  /** Offers the ids in an earlier import's log to the same threads and messages. Call it before `write`. */
  remember(saved: readonly SessionEvent[]): void {
    const threads = new Map([[MAIN_THREAD, { writer: this.main, blocks: [] as WrittenBlock[] }]]);
    for (const event of saved) {
      const { thread, time } = event;
      if (event.type === 'thread') {
        const writer = new ThreadWriter(thread, this.log, this.shop, 1);
        this.subAgents.set(writer, { opening: openingOf(time, event.title) });
        this.lastNumber = Math.max(this.lastNumber, Number(SUB_AGENT.exec(thread)?.[1] ?? 0));
        threads.set(thread, { writer, blocks: [] });
      }
      for (const block of blocksOf(event)) {
        threads.get(thread)?.blocks.push({ block, time });
        this.shop.lastBlockId = Math.max(this.shop.lastBlockId, block.id);
      }
    }
    for (const { writer, blocks } of threads.values()) writer.blocks.remember(blocks);
  }

  /** Makes the next call of `write` start from the first entry of every thread. */
  clear(): void {
    for (const writer of this.threads) writer.clear();
  }

  /** `model` is that of the steps which name none. */
  async write(main: ThreadTree, model: string | null, onEntry: OnEntry): Promise<void> {
    const writers = this.match(flatten(main).slice(1)).set(main, this.main);
    const used = new Set(writers.values());
    for (const writer of this.threads) if (!used.has(writer)) writer.clear();
    this.writers = writers;
    await this.writeTree(main, this.main, model, onEntry);
  }

  /** Finds the writers of the sub-agents that were there before, by the surest sign first. */
  private match(trees: ThreadTree[]): Map<ThreadTree, ThreadWriter> {
    const matched = new Map<ThreadTree, ThreadWriter>();
    const free = new Map(this.subAgents);
    const by = (ofWriter: (writer: ThreadWriter) => unknown, ofTree: (tree: ThreadTree) => unknown): void => {
      const signs = new Map<unknown, ThreadWriter[]>();
      for (const writer of [...free.keys()].reverse()) {
        const sign = ofWriter(writer);
        if (sign && !signs.get(sign)?.push(writer)) signs.set(sign, [writer]);
      }
      for (const tree of signs.size > 0 ? trees : []) {
        const writer = matched.has(tree) ? undefined : signs.get(ofTree(tree))?.pop();
        if (writer && free.delete(writer)) matched.set(tree, writer);
      }
    };
    by(
      ({ builder }) => builder,
      ({ thread }) => thread,
    );
    by((writer) => free.get(writer)!.name, nameOf);
    by(
      (writer) => free.get(writer)!.opening,
      ({ thread }) => openingOf(thread.entries[0].time, titleOf(thread)),
    );
    return matched;
  }

  private async writeTree(
    tree: ThreadTree,
    writer: ThreadWriter,
    model: string | null,
    onEntry: OnEntry,
  ): Promise<void> {
    const { thread, children } = tree;
    const waiting = new Set(children);
    const starters = new Set<Entry | undefined>(children.map((child) => child.startedBy));
    const writeChildren = async (isDue: (child: ThreadTree) => boolean): Promise<void> => {
      for (const child of waiting) {
        if (!isDue(child) || !waiting.delete(child)) continue;
        await this.writeTree(child, this.open(child, writer.blocks.of(child.startedBy)), model, onEntry);
      }
    };
    const isWritten = await writer.write(thread, model, (entry, block) => {
      const done = (): Promise<void> | undefined => onEntry(block?.characters ?? 0);
      return starters.has(entry) ? writeChildren((child) => child.startedBy === entry).then(done) : done();
    });
    await writeChildren(() => true);
    const time = thread.entries.at(-1)?.time ?? null;
    if (isWritten && thread.stop) this.log.add({ type: 'stop', thread: writer.id, time, ...thread.stop });
  }

  private open(tree: ThreadTree, call?: Block): ThreadWriter {
    const writer =
      this.writers.get(tree) ?? new ThreadWriter(`agent-${++this.lastNumber}`, this.log, this.shop, 1);
    const thread = writer.id;
    const title = titleOf(tree.thread) || thread.replace(SUB_AGENT, 'Sub-agent $1');
    const time = tree.thread.entries[0].time;
    this.writers.set(tree, writer);
    this.subAgents.set(writer, { opening: openingOf(time, title), name: nameOf(tree) });
    this.log.open({ type: 'thread', thread, time, title, ...(call && { startedBy: call.id }) });
    return writer;
  }
}
