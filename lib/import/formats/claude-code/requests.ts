// Newer versions record each request: its system text and tools once for each "shape", and as a "blob" each message
// that differs from the transcript's own lines. A response names its request in `requestRef`.

import { asId, asList, asObject, asObjects, asString, asText, type JsonObject } from '../../../wire/fields';
import { blocksOf, readParts, readTools, textOf } from '../../../wire/parts';
import type { ThreadBuilder } from '../../thread-builder';
import { newItem, type Item } from '../../transcript';

/** The field that names each type of record. */
const KEYS = new Map<unknown, string>([
  ['api-request', 'id'],
  ['api-request-shape', 'shapeHash'],
  ['api-request-blob', 'hash'],
]);
/** The provider takes this block off the system text. */
const ATTRIBUTION = 'x-anthropic-billing-header:';
/** In a snapshot, this marks where the cached part ends. It is not sent. */
const BOUNDARY = '__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__';
const WRAPPER = /^<\/?system-reminder>$/;

/** A file's records of requests, by their names. */
export class RequestRecords {
  private readonly records = new Map<string, JsonObject>();
  private readonly asked = new Set<string>();
  /** A record came, or changed, after a response had needed it. */
  isLate = false;

  /** Returns whether the line is such a record. */
  add(line: JsonObject): boolean {
    const field = KEYS.get(line.type);
    if (!field) return false;
    const key = `${asString(line.type)} ${asId(line[field])}`;
    if (!this.asked.has(key)) this.records.set(key, line);
    else this.isLate ||= field === 'id' || !this.records.has(key);
    return true;
  }

  get(type: 'api-request' | 'api-request-shape' | 'api-request-blob', name: unknown): JsonObject | undefined {
    const key = `${type} ${asId(name)}`;
    this.asked.add(key);
    return this.records.get(key);
  }
}

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());

/** Brings one thread's window in line with what its requests are recorded to have held. */
export class SentRequests {
  private shape?: JsonObject;
  /** The requests and the messages that have been dealt with. */
  private readonly done = new Set<unknown>();
  /** Every line of the messages in the first `scanned` entries. */
  private readonly known = new Set<string>();
  private scanned = 0;

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly records: RequestRecords,
  ) {}

  /** Whether the thread's system text and tools are now those of this shape or snapshot. */
  goesBy(shape: JsonObject | undefined): boolean {
    return !!shape && shape === this.shape;
  }

  /** Call it before a response. `snapshot` is the `prompt_snapshot` to go by if the request was not recorded. */
  follow(response: JsonObject, snapshot?: JsonObject): void {
    const request = this.records.get('api-request', response.requestRef);
    const shape = asObject(this.records.get('api-request-shape', request?.shapeHash)).shape;
    if (shape) this.setShape(asObject(shape));
    else if (snapshot) this.setShape(snapshot);
    for (const hash of this.newMessages(request)) {
      const { role, content } = asObject(this.records.get('api-request-blob', hash)?.message);
      if (role === 'user' || role === 'system') this.complete(blocksOf(content));
    }
  }

  private setShape(shape: JsonObject): void {
    if (shape === this.shape) return;
    this.shape = shape;
    const parts = shape.system
      ? readParts(shape.system).texts
      : [shape.cliPrefix, ...asList(shape.systemPrompt)].map(asString);
    const sent = parts.filter((text) => text && text !== BOUNDARY && !text.startsWith(ATTRIBUTION));
    this.thread.instructions(sent.join('\n\n'));
    // A deferred tool is not in the prompt until a result refers to it.
    const tools = asObjects(shape.tools).map((tool) => asObject(tool.schema ?? tool));
    this.thread.tools(readTools(tools.filter((tool) => !tool.defer_loading)));
  }

  /** A request lists only the messages that follow those of its `base`, which may have got no response. */
  private newMessages(request: JsonObject | undefined): unknown[] {
    const hashes: unknown[] = [];
    for (; request && !this.done.has(request); request = this.records.get('api-request', request.base)) {
      this.done.add(request);
      hashes.unshift(...asList(request.tail).filter((hash) => !this.done.has(hash)));
    }
    for (const hash of hashes) this.done.add(hash);
    return hashes;
  }

  /** Adds whatever a message held that the transcript's lines do not. */
  private complete(blocks: JsonObject[]): void {
    const texts = blocks.map((block) =>
      block.type === 'tool_result' ? this.completeResult(block) : asString(block.text),
    );
    if (!texts.some((text) => text.trim())) return;
    this.scan();
    const missing = texts
      .flatMap((text) => text.split('\n'))
      .filter((line) => !this.known.has(line.trim()) && !WRAPPER.test(line.trim()))
      .join('\n')
      .trim();
    if (missing) this.thread.user(`<system-reminder>\n${missing}\n</system-reminder>`);
  }

  /** Returns the text that was added to the result. If it was changed in another way, that is an edit. */
  private completeResult(block: JsonObject): string {
    const id = asId(block.tool_use_id);
    const item = this.thread.window.findLast(({ kind, call }) => kind === 'result' && call?.id === id);
    if (!item) return '';
    this.loadTools(asObjects(block.content).map((part) => part.tool_name));
    const [recorded, sent] = [textOf(item).trim(), readParts(block.content)];
    const place = textOf(sent).indexOf(recorded);
    if (place >= 0) return textOf(sent).slice(0, place) + textOf(sent).slice(place + recorded.length);
    this.thread.replace('rewrite', 'Claude Code sent another text in place of a result.', [item], () => sent);
    return '';
  }

  /** The provider puts a deferred tool's definition where a result refers to it. */
  private loadTools(names: unknown[]): void {
    const loaded = asObjects(this.shape?.tools).filter(
      (tool) => tool.defer_loading && names.includes(tool.name),
    );
    if (loaded.length > 0) this.thread.inherit([newItem('tools', asText(readTools(loaded)))]);
  }

  private scan(): void {
    const isMessage = ({ kind }: Item): boolean => kind === 'user' || kind === 'summary';
    for (const entry of this.thread.entries.slice(this.scanned)) {
      const inserted = entry.type === 'edit' ? entry.changes.flatMap(({ insert }) => insert) : [];
      for (const item of (entry.type === 'item' ? [entry] : inserted).filter(isMessage)) {
        for (const line of linesOf(textOf(item))) this.known.add(line);
      }
    }
    this.scanned = this.thread.entries.length;
  }
}
