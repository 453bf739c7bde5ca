import { isModelOutput, isPreamble } from '../core/session/categories';
import type { BlockKind, ToolDefinition } from '../core/session/blocks';
import type { Edit, StopReason, Usage } from '../core/session/events';
import { textLabel } from '../core/session/labels';
import { asText, asTime } from '../wire/fields';
import { isEmpty, isHarnessNote, textOf, type Body } from '../wire/parts';
import { newItem, type Entry, type Item, type ItemChange, type Response } from './transcript';

export interface Compaction {
  /** Absent if the harness only dropped messages. */
  summary?: Body;
  /** What stays, after the summary. System text and tool definitions always stay. */
  keep?: readonly Item[];
  why?: string;
  usage?: Usage;
}

/** A sub-agent and the call that started it. A string is one of the sub-agent's `keys`, or its file's base name. */
export interface Link {
  child: ThreadBuilder | string;
  call?: Item;
}

/**
 * Takes one thread's messages in order, pairs calls with results, and tracks the window for edits. It is not core's
 * `Thread`, which only appends blocks that are already counted and stored. Importers compare plain text and change what
 * they added earlier, and only the run that the user picks is worth counting.
 */
export class ThreadBuilder {
  /** By default, the first user message. */
  title = '';
  /** Names by which other threads, perhaps in other files, know this one. */
  readonly keys: string[] = [];
  /** The key of the thread that started this one. It is used if no thread lists this one in `links`. */
  parentKey = '';
  readonly links: Link[] = [];
  /** The size of the model's window, if the file gives it. */
  contextWindow = 0;
  /** The model of the responses that name none. */
  model = '';
  /** The folder that the agent worked in, if the file gives it. */
  project = '';
  /** Calls on branches that the user left. They are in no window, but were paid for. */
  readonly abandoned: Response[] = [];
  /** Only if the file records how the run ended. */
  stop?: { reason: StopReason; detail?: string };

  readonly entries: Entry[] = [];
  /** How many of the entries are responses. */
  steps = 0;
  /** How many of the first entries a fork copied from its parent. */
  copied = 0;
  /** Holds model calls whose requests are not in the file. */
  sideThread?: ThreadBuilder;
  private items: Item[] = [];
  private time: number | null = null;
  private readonly calls = new Map<string, Item>();
  private unanswered: Item[] = [];
  /** The number of results since the current response's last output. Null if no response is under way. */
  private resultsSinceOutput: number | null = null;

  get window(): readonly Item[] {
    return this.items;
  }

  /** The system text and tool definitions at the top of the window. */
  get preamble(): readonly Item[] {
    const end = this.items.findIndex((item) => !isPreamble(item));
    return this.items.slice(0, end < 0 ? undefined : end);
  }

  /** Sets the time of what follows. See `asTime`. */
  at(timestamp: unknown): this {
    this.time = asTime(timestamp) ?? this.time;
    return this;
  }

  system(body: Body): Item | undefined {
    return this.input('system', body);
  }

  user(body: Body): Item | undefined {
    return this.input('user', body);
  }

  /** A summary of history that is not in the file. For one that replaces messages, see `compact`. */
  summary(body: Body): Item | undefined {
    return this.input('summary', body);
  }

  /** The tools on offer from now on. */
  tools(definitions: readonly ToolDefinition[]): void {
    if (definitions.length > 0) this.setPreamble('tools', asText(definitions), 'The tools changed.');
  }

  /** The system text from now on, where each request gives it apart from its messages. */
  instructions(text: string): void {
    if (text) this.setPreamble('system', text, 'The system text changed.');
  }

  /** Starts a step. The result may be amended, for formats that give the usage later. */
  response({ id, model, usage }: Pick<Response, 'id' | 'model' | 'usage'> = {}): Response {
    const response: Response = { type: 'response', id, time: this.time, model: model || this.model, usage };
    this.entries.push(response);
    this.steps++;
    this.unanswered = [];
    this.resultsSinceOutput = 0;
    return response;
  }

  /** Records a call on a branch that the user left. */
  abandon(timestamp: unknown, call: Pick<Response, 'id' | 'model' | 'usage'>): void {
    this.abandoned.push({ type: 'response', time: asTime(timestamp), ...call });
  }

  assistant(body: Body): Item | undefined {
    const item = newItem('assistant', body, this.time);
    return isEmpty(item) ? undefined : this.output(item);
  }

  reasoning(body: Body): Item | undefined {
    const item = newItem('reasoning', body, this.time);
    return isEmpty(item) ? undefined : this.output(item);
  }

  /** `input` is the arguments, as a string or as a value. */
  call(id: string, tool: string, input: unknown): Item {
    const call = { id, tool: tool || 'unknown', arguments: asText(input) };
    const item = this.output(newItem('call', call.arguments, this.time));
    item.call = call;
    this.calls.set(id, item);
    this.unanswered.push(item);
    return item;
  }

  /** Ids may repeat or be empty, so a result is paired with the last step's first unanswered call that fits. */
  result(id: string, body: Body, { failed = false, tool = '' } = {}): Item {
    const index = this.unanswered.findIndex(({ call }) => !id || call?.id === id);
    const answered = index >= 0 ? this.unanswered.splice(index, 1)[0] : this.calls.get(id);
    const item = newItem('result', body, this.time);
    item.call = answered?.call ?? { id, tool: tool || 'unknown', arguments: '' };
    item.failed = failed;
    if (this.calls.get(item.call.id) === answered) this.calls.delete(item.call.id);
    if (this.resultsSinceOutput !== null) this.resultsSinceOutput++;
    return this.append(item);
  }

  /**
   * Lets `add` write more of the last response's output, ahead of the results and messages that have come since. It
   * returns the new items. If the window was edited since, it does not call `add`, and returns undefined.
   */
  continueResponse(add: () => void): Item[] | undefined {
    const { entries, items, time, resultsSinceOutput } = this;
    const end = entries.findLastIndex((entry) => entry.type !== 'item' || isModelOutput(entry));
    const response = entries.findLast(({ type }, at) => at <= end && type !== 'item');
    if (response?.type !== 'response') return undefined;
    const since = entries.length - 1 - end;
    const size = items.length;
    [this.time, this.resultsSinceOutput] = [response.time, since];
    add();
    [this.time, this.resultsSinceOutput] = [time, resultsSinceOutput];
    return items.slice(size - since, items.length - since);
  }

  /** The user stopped the agent. It is for formats that record this with no message to the model. */
  interrupt(): void {
    this.entries.push({ type: 'interruption', time: this.time });
    this.resultsSinceOutput = null;
  }

  /** Adds messages that no step of this thread wrote, such as a demonstration or another thread's history. */
  inherit(items: readonly Item[]): void {
    for (const item of items) this.append(item);
    if (items.length > 0) this.resultsSinceOutput = null;
  }

  /** Marks everything so far as copied from a parent thread: its window is kept, but not its steps or edits. */
  fork(): void {
    this.entries.length = this.links.length = this.steps = 0;
    for (const item of this.items) this.entries.push(item);
    this.copied = this.entries.length;
    this.sideThread = undefined;
    this.resultsSinceOutput = null;
  }

  /** Returns `sideThread`, set to this thread's time, and makes it if need be. */
  openSideThread(title: string): ThreadBuilder {
    if (!this.sideThread) this.links.push({ child: (this.sideThread = new ThreadBuilder()) });
    return Object.assign(this.sideThread, { title, time: this.time });
  }

  /** The items of the window that were added since there were this many entries. */
  itemsSince(entryCount: number): Item[] {
    const added = new Set(this.entries.slice(entryCount));
    return this.items.filter((item) => added.has(item));
  }

  /** The newest call with this id, in the window or not. */
  findCall(id: string): Item | undefined {
    return this.entries.findLast(
      (entry): entry is Item => entry.type === 'item' && entry.kind === 'call' && entry.call?.id === id,
    );
  }

  compact({ summary = '', keep = [], why = 'The harness compacted the history.', usage }: Compaction): void {
    const summaries = [newItem('summary', summary)].filter((item) => !isEmpty(item));
    const kept = new Set(keep);
    const tail = this.items.filter((item) => kept.has(item) && !isPreamble(item));
    this.rewrite('compact', why, [...this.items.filter(isPreamble), ...summaries, ...tail], usage);
  }

  /** Puts a stand-in, such as "[cleared]", in the place of each item that is still in the window. */
  replace(move: Edit['move'], why: string, items: readonly Item[], standIn: (item: Item) => Body): void {
    const wanted = new Set(items);
    const form = move === 'clear' ? 'cleared' : move === 'truncate' ? 'truncated' : undefined;
    const changes: ItemChange[] = [];
    this.items = this.items.map((old) => {
      if (!wanted.has(old)) return old;
      const item: Item = { ...newItem(old.kind, standIn(old)), call: old.call, failed: old.failed, form };
      changes.push({ remove: [old], insert: [item] });
      return item;
    });
    if (changes.length > 0) this.edit(move, why, changes);
  }

  /** The window becomes `next`: items of the window, which stay, and new ones. */
  rewrite(move: Edit['move'], why: string, next: readonly Item[], summaryUsage?: Usage): void {
    const places = new Map(this.items.map((item, index) => [item, index]));
    const changes: ItemChange[] = [];
    const window: Item[] = [];
    let insert: Item[] = [];
    let passed = 0;
    const closeGap = (end: number): void => {
      if (end === passed && insert.length === 0) return void passed++;
      const remove = this.items.slice(passed, end);
      const before = remove.length > 0 ? undefined : this.items.at(end);
      if (remove.length + insert.length > 0) changes.push({ remove, insert, before });
      [insert, passed] = [[], end + 1];
    };
    for (const item of next) {
      const place = places.get(item) ?? -1;
      // The log cannot move a block or bring one back, so such an item is inserted as a copy.
      window.push(place >= passed ? item : { ...item });
      if (place >= passed) closeGap(place);
      else insert.push(window[window.length - 1]);
    }
    closeGap(this.items.length);
    this.items = window;
    if (changes.length > 0) this.edit(move, why, changes, summaryUsage);
  }

  private setPreamble(kind: BlockKind, text: string, why: string): void {
    const old = this.items.find((item) => item.kind === kind);
    if (old) return textOf(old) === text ? undefined : this.replace('rewrite', why, [old], () => text);
    // It goes on top, though a file may give it after the first messages.
    const place = this.preamble.length;
    const item = newItem(kind, text, this.items.at(place)?.time ?? this.time);
    if (this.entries.some(({ type }) => type !== 'item')) {
      return this.rewrite('rewrite', why, this.items.toSpliced(place, 0, item));
    }
    this.entries.splice(place, 0, item);
    this.items.splice(place, 0, item);
    if (place < this.copied) this.copied++;
  }

  private edit(move: Edit['move'], why: string, changes: ItemChange[], summaryUsage?: Usage): void {
    this.entries.push({ type: 'edit', time: this.time, move, why, changes, summaryUsage });
    this.resultsSinceOutput = null;
  }

  private input(kind: BlockKind, body: Body): Item | undefined {
    const item = newItem(kind, body, this.time);
    if (isEmpty(item)) return undefined;
    this.resultsSinceOutput = null;
    return this.append(item);
  }

  /** Some files put each result right after its call. Output goes before those, to keep the response together. */
  private output(item: Item): Item {
    if (this.resultsSinceOutput === null) this.response();
    const results = this.resultsSinceOutput ?? 0;
    this.entries.splice(this.entries.length - results, 0, item);
    this.items.splice(this.items.length - results, 0, item);
    return item;
  }

  private append(item: Item): Item {
    this.entries.push(item);
    this.items.push(item);
    return item;
  }
}

/** The thread's own title, or else the first thing that a person typed. Empty if there is neither. */
export function titleOf({ title, entries, copied }: ThreadBuilder): string {
  if (title.trim()) return textLabel(title);
  let first: string | undefined;
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[(copied + at) % entries.length];
    if (entry.type !== 'item' || entry.kind !== 'user') continue;
    const typed = entry.texts.find((text) => !isHarnessNote(text));
    if (typed !== undefined) return textLabel(typed);
    first ??= entry.texts.at(0);
  }
  return textLabel(first ?? '');
}
