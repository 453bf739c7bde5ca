// What `codex exec --json` prints: the agent's doings, without the prompt, times or any one call's usage.

import { formatInteger } from '../../core/text/format';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asId, asObject, asString, type JsonObject } from '../../wire/fields';
import { readParts, type Body } from '../../wire/parts';
import type { Importer } from '../importer';
import { withGaps } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';

const STATUS_EVENTS = new Set<unknown>(['thread.started', 'turn.started', 'item.updated', 'error']);

interface Use {
  tool: string;
  input: unknown;
  output: Body;
}

/** Early versions wrote `item_type`. */
const typeOf = (item: JsonObject): string => asString(item.type ?? item.item_type);

function useIn(item: JsonObject): Use | undefined {
  const { command, changes, query, items, prompt, status, result, error } = item;
  const tool = typeOf(item);
  switch (tool) {
    case 'command_execution':
      return { tool: 'shell', input: { command }, output: asString(item.aggregated_output) };
    case 'file_change':
      return { tool: 'apply_patch', input: { changes }, output: asString(status) };
    case 'todo_list':
      return { tool: 'update_plan', input: { items }, output: '' };
    case 'web_search':
      return { tool, input: { query }, output: '' };
    case 'collab_tool_call':
      return { tool: asString(item.tool), input: { prompt }, output: readParts(item.agents_states) };
    case 'mcp_tool_call': {
      const output = readParts(asObject(error).message ?? asObject(result).content);
      return { tool: `mcp__${asString(item.server)}__${asString(item.tool)}`, input: item.arguments, output };
    }
    default:
      return undefined;
  }
}

/** Nothing marks where a response starts, so whatever the model writes after a result counts as a new one. */
class ExecReader {
  readonly thread = new ThreadBuilder();
  private isResponding = false;
  /** Items are numbered afresh each time that Codex is started. */
  private starts = 0;
  private readonly begun = new Set<string>();

  constructor(private readonly unknown: NoteUnknown) {}

  add({ type, item, error }: JsonObject): void {
    if (type === 'item.started' || type === 'item.completed') {
      return this.addItem(asObject(item), type === 'item.completed');
    }
    if (type === 'thread.started') this.starts++;
    if (type === 'turn.started') [this.isResponding, this.thread.stop] = [false, undefined];
    if (type === 'turn.completed') this.thread.stop = { reason: 'answered' };
    else if (type === 'turn.failed')
      this.thread.stop = { reason: 'error', detail: asString(asObject(error).message) };
    else if (!STATUS_EVENTS.has(type)) this.unknown(type);
  }

  private addItem(item: JsonObject, isComplete: boolean): void {
    const [type, use] = [typeOf(item), useIn(item)];
    if (use) return this.use(item, use, isComplete);
    if (!isComplete || type === 'error') return;
    if (type === 'reasoning') this.respond().reasoning(asString(item.text));
    else if (/^(agent|assistant)_message$/.test(type)) this.respond().assistant(asString(item.text));
    else this.unknown(type);
  }

  private use(item: JsonObject, { tool, input, output }: Use, isComplete: boolean): void {
    const id = `${asId(item.id)}${this.starts > 1 ? `_${this.starts}` : ''}`;
    const isNew = !this.begun.has(id);
    // A plan is answered at once, though its item stays open until the turn ends.
    const isPlan = tool === 'update_plan';
    // A search has no query until it ends.
    if (tool === 'web_search' && !isComplete) return;
    this.begun.add(id);
    if (isNew) this.respond().call(id, tool, input);
    if (isPlan ? !isNew : !isComplete) return;
    this.thread.result(id, output, { failed: item.status === 'failed' || item.status === 'declined' });
    this.isResponding = false;
  }

  private respond(): ThreadBuilder {
    if (!this.isResponding) this.thread.response();
    this.isResponding = true;
    return this.thread;
  }
}

/** A turn's usage is a sum over many calls, so it says nothing of the size of any one window. */
function describeGaps(records: readonly JsonObject[]): string {
  const usage = asObject(records.findLast(({ type }) => type === 'turn.completed')?.usage);
  const [input, output] = [usage.input_tokens, usage.output_tokens].map((count) =>
    formatInteger(asCount(count)),
  );
  const total = usage.input_tokens ? ` (its last total is ${input} input and ${output} output tokens)` : '';
  return `It has neither the prompt nor each call's usage${total}. The thread's rollout in ~/.codex/sessions has both.`;
}

const isEvent = ({ type, thread_id: id, item }: JsonObject): boolean =>
  (type === 'thread.started' && typeof id === 'string') ||
  (type === 'item.completed' &&
    /^(command_execution|(agent|assistant)_message)$/.test(typeOf(asObject(item))));

export const codexExec: Importer = {
  format: 'codex-exec',
  name: 'codex exec',
  detect: (records) => records.some(isEvent),
  relate: (files) => withGaps(files, describeGaps),
  read(records, unknown) {
    const readers = new Map<unknown, ExecReader>();
    let id: unknown;
    for (const record of records) {
      if (record.type === 'thread.started') id = record.thread_id;
      if (!readers.has(id)) readers.set(id, new ExecReader(unknown));
      readers.get(id)?.add(record);
    }
    return { threads: [...readers.values()].map(({ thread }) => thread) };
  },
};
