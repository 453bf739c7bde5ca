import type { ToolDefinition } from '../../../core/session/blocks';
import type { Usage } from '../../../core/session/events';
import { parseJson } from '../../../core/text/json';
import type { NoteUnknown } from '../../../wire/api';
import { asCount, asObject, asObjects, asString, type JsonObject } from '../../../wire/fields';
import { readParts, readTools, textOf } from '../../../wire/parts';
import { ThreadBuilder } from '../../thread-builder';
import type { Item, Response } from '../../transcript';
import { isCallItem, isModelItem, isResultItem } from '../../../wire/responses';
import { compactedWindow } from './compaction';
import { addCodexItem, idsOf, isHeader, isUnsent, spawnOf } from './lines';
import type { ModelCalls } from './model-calls';
import { limitOf, truncateResults, type Limit } from './truncation';

/** From GPT-5.6, Codex asks the API to read the reasoning of all turns. */
const KEEPS_REASONING = /gpt-(5\.([6-9]|\d\d)|[6-9])/;

/** Builds a thread from a rollout's lines, and gives each response its token count. */
export class Rollout {
  readonly thread = new ThreadBuilder();
  private instructions?: Item;
  private readonly tools = new Map<string, ToolDefinition>();
  /** The response that may still get items or its usage. */
  private open?: Response;
  /** Usage that is waiting for its response or summary. Rollouts from 2025 report it before the response's items. */
  private earlyUsage?: Usage;
  /** Results that have not been sent yet, each with the limit that Codex will cut it to. */
  private readonly uncut: [Item, Limit][] = [];
  private lastLine: JsonObject = {};
  private truncationPolicy: JsonObject = {};

  constructor(
    private readonly calls: ModelCalls,
    private readonly unknown: NoteUnknown,
  ) {}

  add(line: JsonObject): void {
    const payload = asObject(line.payload);
    const { thread } = this;
    thread.at(line.timestamp);
    if (line.type === 'event_msg' || line.type === 'token_usage_record') return this.addReport(line);
    if (isUnsent(line) || isUnsent(payload)) return;

    if (line.type === 'response_item') this.addItem(line);
    else if (isHeader(line)) this.addHeader(payload);
    else if (line.type === 'turn_context') this.addSettings(payload);
    else if (line.type === 'compacted') this.compact(payload);
    else if (line.type === 'inter_agent_communication') thread.user(asString(payload.content));
    // Return early, so that a line of an unknown type does not separate a response from its usage.
    else return this.unknown(line.type);
    if (line.type !== 'response_item') this.open = undefined;
    this.lastLine = line;
  }

  /** The lines so far were copied from the thread that this one forked from. */
  fork(): void {
    truncateResults(this.thread, this.uncut.splice(0));
    this.thread.fork();
    this.open = this.earlyUsage = undefined;
  }

  /** Usage that no items followed still shows a model call, so it gets an empty step. Returns whether there was any. */
  flushUsage(): boolean {
    return !!this.earlyUsage && !!this.startResponse();
  }

  private startResponse(): Response {
    truncateResults(this.thread, this.uncut.splice(0));
    const response = this.thread.response({ usage: this.earlyUsage });
    this.earlyUsage = undefined;
    return response;
  }

  /** A fork repeats its parent's header after its own. */
  private addHeader(header: JsonObject): void {
    const { thread } = this;
    if (thread.keys.length > 0) return;
    const { id, parentId } = idsOf(header);
    const spawn = spawnOf(header);
    thread.parentKey = parentId;
    thread.project = asString(header.cwd);
    thread.keys.push(id, `${parentId}/${id}`, `${parentId}/${asString(spawn.agent_path) || id}`);
    thread.title = [spawn.agent_nickname, spawn.agent_role].map(asString).filter(Boolean).join(', ');
    this.instructions = thread.system(readParts(header.base_instructions));
    this.addTools(header.dynamic_tools);
  }

  private addTools(listed: unknown): void {
    const tools = asObjects(listed).flatMap((tool) => (tool.type === 'namespace' ? tool.tools : tool));
    for (const tool of readTools(tools)) this.tools.set(tool.name, tool);
    this.thread.tools([...this.tools.values()]);
  }

  /** For some models, Codex repeats the tools and the header's instructions as items. Returns true for such an item. */
  private takePreamble(item: JsonObject): boolean {
    if (item.type === 'additional_tools') {
      this.addTools(item.tools);
      return true;
    }
    const { instructions } = this;
    return (
      item.role === 'developer' && !!instructions && textOf(readParts(item.content)) === textOf(instructions)
    );
  }

  private addSettings({ model, truncation_policy }: JsonObject): void {
    this.thread.model = asString(model) || this.thread.model;
    this.truncationPolicy = asObject(truncation_policy);
  }

  private addReport(line: JsonObject): void {
    const { thread } = this;
    const [event, usage] = [asObject(line.payload), this.calls.usages.get(line)];
    const size = asCount(event.model_context_window ?? asObject(event.info).model_context_window);
    thread.contextWindow = Math.max(thread.contextWindow, size);
    if (event.type === 'turn_aborted' && event.reason === 'interrupted') thread.interrupt();
    if (!usage) return;
    const isSummary = this.calls.summaries.has(line);
    if (this.open && !this.open.usage && !isSummary) this.open.usage = usage;
    else {
      this.flushUsage();
      this.earlyUsage = usage;
      if (!isSummary && this.lastLine.type !== 'turn_context') this.flushUsage();
    }
    this.open = undefined;
  }

  private addItem(line: JsonObject): void {
    const { thread } = this;
    const item = asObject(line.payload);
    if (this.takePreamble(item)) return;
    if (isModelItem(item)) {
      // Calls and results can alternate within one response, which its token count ends.
      const followsResult = isResultItem(asObject(this.lastLine.payload));
      if (!this.open || (followsResult && (!isCallItem(item) || this.calls.usages.size === 0))) {
        this.open = this.startResponse();
      }
    } else if (item.role === 'user') this.startTurn();

    const added = addCodexItem(thread, item, this.unknown);
    if (added?.kind !== 'result') return;
    this.uncut.push([added, limitOf(line, this.truncationPolicy)]);
    if (added.call?.tool === 'spawn_agent') {
      const { agent_id: id, task_name: path } = asObject(parseJson(textOf(added)));
      // Under this thread's id, because another run may have a sub-agent at the same path.
      const child = `${thread.keys[0]}/${asString(id ?? path)}`;
      thread.links.push({ child, call: thread.findCall(added.call.id) });
    }
  }

  /** The API reads only the reasoning since the last user message: the reported input falls at each one. */
  private startTurn(): void {
    this.open = undefined;
    if (KEEPS_REASONING.test(this.thread.model)) return;
    const kept = this.thread.window.filter(({ kind }) => kind !== 'reasoning');
    this.thread.rewrite('clear', 'The API drops earlier reasoning at each user message.', kept);
  }

  private compact(compacted: JsonObject): void {
    const recorded = asObjects(compacted.replacement_history).filter((item) => !this.takePreamble(item));
    const { window } = this.thread;
    const fixed = window.filter((item) => item === this.instructions || item.kind === 'tools');
    const history = window.filter((item) => !fixed.includes(item));
    const next = [...fixed, ...compactedWindow(history, compacted, recorded, this.unknown)];
    this.thread.rewrite('compact', 'Codex compacted the history.', next, this.earlyUsage);
    this.earlyUsage = undefined;
  }
}
