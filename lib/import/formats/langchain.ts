import type { FileCounts, Usage } from '../../core/session/events';
import { lineage } from '../branches';
import { Tally } from '../file-counts';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import {
  asCount,
  asId,
  asList,
  asObject,
  asObjects,
  asString,
  asTime,
  type JsonObject,
} from '../../wire/fields';
import { addContent, UNSENT, type Piece } from '../mixed-content';
import { readParts, readValue, reasoningParts } from '../../wire/parts';
import { followRequest, itemsOf } from '../snapshots';
import { ThreadBuilder } from '../thread-builder';
import { anthropicUsage, openAiUsage, usageFromUncached, usageOf } from '../../wire/usage';

const CHAT_ROLES: Partial<Record<string, string>> = { user: 'human', assistant: 'ai', developer: 'system' };
const SUMMARY_OPENING = /^Here is a summary of the conversation to date/;
/** Content blocks that repeat `tool_calls` in a provider's spelling. */
const REPEATED_CALLS = /^(tool_use|tool_call|tool_call_chunk|function_call|input_json_delta)$/;

/** A message's fields, out of the `{lc, id, kwargs}` or `{type, data}` wrapper, with a plain `type`. */
export function unwrap(message: JsonObject): JsonObject {
  const isSerialised = message.type === 'constructor';
  const fields = asObject((isSerialised ? message.kwargs : message.data) ?? message);
  const name = asString(isSerialised ? asList(message.id).at(-1) : message.type);
  const type = name.replace(/Message(Chunk)?$/, '').toLowerCase();
  const role = asString(fields.role);
  return { ...fields, type: type === 'chat' ? (CHAT_ROLES[role] ?? role) : type };
}

export function langChainUsage(message: JsonObject): Usage | undefined {
  const usage = asObject(message.usage_metadata);
  const details = asObject(usage.input_token_details);
  const { token_usage: openAi, usage: anthropic } = asObject(message.response_metadata);
  // Where the writes are listed by how long they last, `cache_creation` is 0.
  const listedWrites =
    asCount(details.ephemeral_5m_input_tokens) + asCount(details.ephemeral_1h_input_tokens);
  const figures = {
    input: usage.input_tokens,
    output: usage.output_tokens,
    total: usage.total_tokens,
    cacheRead: details.cache_read,
    cacheWrite: listedWrites || details.cache_creation,
    cacheWriteHour: details.ephemeral_1h_input_tokens || undefined,
  };
  // Some versions pass on Anthropic's own input, which leaves out the cache.
  const raw = asObject(anthropic);
  const isPassedOn = 'cache_read_input_tokens' in raw && raw.input_tokens === usage.input_tokens;
  return (isPassedOn ? usageFromUncached : usageOf)(figures) ?? openAiUsage(openAi) ?? anthropicUsage(raw);
}

export const isLangChainSummary = ({ additional_kwargs: extra, content }: JsonObject): boolean =>
  asObject(extra).lc_source === 'summarization' || SUMMARY_OPENING.test(asString(content));

function readBlock(block: JsonObject): Piece | undefined {
  const type = asString(block.type);
  if (REPEATED_CALLS.test(type)) return UNSENT;
  if (type.endsWith('tool_result')) return { kind: 'message', body: readValue(block) };
  if (!/^(reasoning|thinking|redacted_thinking)$/.test(type)) return undefined;
  const text = asString(block.thinking ?? block.reasoning) || readParts(block.summary).texts.join('\n');
  return {
    kind: 'reasoning',
    body: reasoningParts(text, block.signature ?? block.encrypted_content ?? block.data),
  };
}

function callsIn(message: JsonObject): JsonObject[] {
  const parsed = [...asObjects(message.tool_calls), ...asObjects(message.invalid_tool_calls)];
  if (parsed.length > 0) return parsed;
  // Before `tool_calls` existed, calls stayed in the provider's spelling.
  const raw = asObject(message.additional_kwargs);
  return asObjects(raw.tool_calls ?? [raw.function_call]).map((call) => {
    const { name, arguments: args } = asObject(call.function ?? call);
    return { id: call.id, name, args };
  });
}

function addMessage(thread: ThreadBuilder, message: JsonObject, unknown: NoteUnknown): void {
  const { type, content } = message;
  const extra = asObject(message.additional_kwargs);
  if (type === 'ai') {
    const { model_name: name, model } = asObject(message.response_metadata);
    thread.response({ model: asString(name ?? model), usage: langChainUsage(message) });
    thread.reasoning(asString(extra.reasoning_content));
    addContent(thread, 'assistant', content, readBlock);
    for (const call of callsIn(message)) thread.call(asId(call.id), asString(call.name), call.args);
  } else if (type === 'tool' || type === 'function') {
    // Its `artifact` is for the program, and never sent.
    const details = { tool: asString(message.name), failed: message.status === 'error' };
    thread.result(asId(message.tool_call_id), readParts(content), details);
  } else if (isLangChainSummary(message)) {
    thread.summary(readParts(content));
  } else if (type === 'human') thread.user(readParts(content));
  else if (type === 'system') thread.system(readParts(content));
  else unknown(type);
}

function messagesOf(state: JsonObject): JsonObject[] {
  const holders = [
    state.values,
    state.channel_values,
    asObject(state.checkpoint).channel_values,
    state.outputs,
    state,
  ];
  return asObjects(holders.map((holder) => asObject(holder).messages).find(Array.isArray)).map(unwrap);
}

const checkpointOf = (state: JsonObject): JsonObject =>
  asObject(asObject(state.config).configurable ?? state.checkpoint);
const parentOf = (state: JsonObject): JsonObject =>
  asObject(asObject(state.parent_config).configurable ?? state.parent_checkpoint);

/** A thread's history lists a state per checkpoint, forks included. The newest one's ancestors are the run. */
function activeStates(states: JsonObject[]): JsonObject[] {
  const byId = new Map(states.map((state) => [checkpointOf(state).checkpoint_id, state]));
  const parents = new Map(states.map((state) => [state, byId.get(parentOf(state).checkpoint_id)]));
  const timeOf = (state: JsonObject): number => asTime(state.created_at) ?? 0;
  const newest = states.reduce((best, state) => (timeOf(state) > timeOf(best) ? state : best));
  return [...lineage(newest, parents)].reverse();
}

function readThread(states: JsonObject[], unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  const seen = new Set<unknown>();
  for (const state of activeStates(states)) {
    const messages = messagesOf(state);
    // Each state lists all messages, so trimming and summaries are found by comparing it with the one before.
    const known = messages.slice(0, messages.findLastIndex(({ id }) => id != null && seen.has(id)) + 1);
    const history = itemsOf((scratch) => known.forEach((message) => addMessage(scratch, message, () => {})));
    thread.at(state.created_at).title = asString(asObject(state.values).title);
    followRequest(thread, history);
    for (const message of messages.slice(known.length)) addMessage(thread, message, unknown);
    for (const { id } of messages) seen.add(id);
  }
  return thread;
}

/** The whole file counts, forks included. Without ids, a message cannot be told from its copy in the next state. */
function countFile(messages: JsonObject[]): Partial<FileCounts> {
  if (messages.some(({ type, id }) => type === 'ai' && !id)) return {};
  const tally = new Tally();
  for (const message of messages) {
    if (message.type === 'tool' || message.type === 'function')
      tally.result(message.tool_call_id || message.id, readParts(message.content));
    if (message.type !== 'ai') continue;
    tally.response(message.id, langChainUsage(message));
    for (const call of callsIn(message)) tally.call(call.id || message.id);
  }
  const { compactions: _, ...counts } = tally.counts;
  return counts;
}

const isMessage = ({ type, content }: JsonObject): boolean =>
  (type === 'human' || type === 'ai') && (typeof content === 'string' || Array.isArray(content));

export const langChain: Importer = {
  format: 'langchain',
  name: 'LangChain',
  detect: (records) =>
    records.some((record) => isMessage(unwrap(record)) || messagesOf(record).some(isMessage)),
  read(records, unknown) {
    const states = records.map(unwrap).some(isMessage) ? [{ messages: records }] : records;
    const byThread = new Map<unknown, JsonObject[]>();
    for (const state of states) {
      const { thread_id: id, checkpoint_ns: namespace } = checkpointOf(state);
      const key = id ? JSON.stringify([id, namespace]) : state;
      byThread.set(key, [...(byThread.get(key) ?? []), state]);
    }
    const threads = [...byThread.values()].map((group) => readThread(group, unknown));
    return { threads, counts: countFile(states.flatMap(messagesOf)) };
  },
};
