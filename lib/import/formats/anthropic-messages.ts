import { isObject } from '../../core/text/json';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { blocksOf, readParts, readTools, textOf } from '../../wire/parts';
import { readRequests, requestOf, responseOf, type RequestFormat } from '../request-log';
import type { ThreadBuilder } from '../thread-builder';
import { usageOf } from '../../wire/usage';
import { addAssistantBlocks, addUserBlocks, iterationsOf } from '../../wire/anthropic';
import { addOtherCalls } from './anthropic-usage';
import { addRooHistory, isRooEdit } from './cline/roo-history';

const OWN_BLOCKS = /^((server_|mcp_)?tool_use|(\w+_)?tool_result|(redacted_)?thinking)$/;

function addResponse(thread: ThreadBuilder, message: JsonObject, unknown: NoteUnknown): void {
  const metrics = asObject(message.metrics);
  // Unlike the API's, Cline's input includes the cache.
  const clineUsage = usageOf({
    input: metrics.inputTokens,
    output: metrics.outputTokens,
    cacheRead: metrics.cacheReadTokens,
    cacheWrite: metrics.cacheWriteTokens,
  });
  const blocks = blocksOf(message.content);
  const model = asString(message.model ?? asObject(message.modelInfo).id);
  // The API's own compaction: the model sees nothing from before this block.
  const at = blocks.findLastIndex((block) => block.type === 'compaction');
  const iterations = iterationsOf(message);
  if (at >= 0) {
    const why = 'The API compacted the history.';
    thread.compact({ summary: asString(blocks[at].content), why, usage: iterations.summary });
  }
  addOtherCalls(thread, iterations);
  // Asked to pause after a compaction, the API makes no further call.
  if (at === blocks.length - 1 && iterations.summary && !iterations.own) return;
  thread.response({ model, usage: iterations.own ?? clineUsage });
  addAssistantBlocks(thread, blocks.slice(at + 1), unknown);
}

export function addAnthropicMessage(thread: ThreadBuilder, message: JsonObject, unknown: NoteUnknown): void {
  thread.at(message.ts);
  if (message.role === 'assistant') addResponse(thread, message, unknown);
  else if (message.role === 'user') addUserBlocks(thread, blocksOf(message.content));
  else if (message.role === 'system') thread.system(readParts(message.content));
  else unknown(message.role ?? message.type);
}

const messagesOf = (record: JsonObject): JsonObject[] => asObjects(requestOf(record).messages);

export const anthropicRequests = (unknown: NoteUnknown): RequestFormat => ({
  messagesOf,
  isModelOutput: ({ role }) => role === 'assistant',
  hasOutput: ({ role, content }) => !!content && role !== 'user',
  addRequest(thread, record, messages) {
    const request = requestOf(record);
    thread.model = asString(request.model);
    thread.instructions(textOf(readParts(request.system ?? request.system_prompt)));
    thread.tools(readTools(request.tools));
    addRooHistory(thread, messages, (message) => addAnthropicMessage(thread, message, unknown));
  },
  addResponse: (thread, response) => addResponse(thread, response, unknown),
});

const hasOwnMarks = ({ role, content, stop_reason, metrics }: JsonObject): boolean =>
  (role === 'user' || role === 'assistant') &&
  (stop_reason !== undefined ||
    'inputTokens' in asObject(metrics) ||
    asObjects(content).some((block) => OWN_BLOCKS.test(asString(block.type)) || isObject(block.source)));

function isRequest(record: JsonObject): boolean {
  const messages = messagesOf(record);
  const { system, system_prompt, tools } = requestOf(record);
  if (messages.some(({ role, tool_calls }) => role === 'tool' || tool_calls)) return false;
  const hasOwnFields =
    (system ?? system_prompt) != null || asObjects(tools).some((tool) => tool.input_schema);
  return (
    [...messages, responseOf(record)].some(hasOwnMarks) ||
    messages.some(isRooEdit) ||
    (hasOwnFields && messages.some(({ role }) => role))
  );
}

export const anthropicMessages: Importer = {
  format: 'anthropic-messages',
  name: 'Anthropic Messages',
  detect: (records) => isRequest({ messages: records }) || records.some(isRequest),
  read(records, unknown) {
    const requests = records.some(isRequest) ? records : [{ messages: records }];
    return { threads: readRequests(requests, anthropicRequests, unknown) };
  },
};
