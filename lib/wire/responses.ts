// OpenAI's Responses API.

import { opaquePart } from '../core/session/opaque';
import { ignoreUnknown, type Api, type MessageSink, type NoteUnknown } from './api';
import { asId, asObject, asObjects, asString, asText, type JsonObject } from './fields';
import { mediaPart, readParts, reasoningParts, textOf, type Parts } from './parts';
import { openAiUsage } from './usage';

/** Tools that the harness runs. Any other `…_call` was run by the provider, within the response. */
const HARNESS_CALL = /^(function|custom_tool|local_shell|shell|computer|apply_patch|tool_search)_call$/;

export const typeOf = (item: JsonObject): string => asString(item.type) || (item.role ? 'message' : '');

export const isCallItem = (item: JsonObject): boolean => HARNESS_CALL.test(typeOf(item));

export const isResultItem = (item: JsonObject): boolean => /(_call|^tool_search)_output$/.test(typeOf(item));

export const isModelItem = (item: JsonObject): boolean =>
  item.role === 'assistant' || item.type === 'reasoning' || typeOf(item).endsWith('_call');

const isSummaryItem = (item: JsonObject): boolean =>
  /^(context_compaction|compaction(_summary)?)$/.test(typeOf(item));

export const callIdOf = (item: JsonObject): string => asId(item.call_id ?? item.id);

/** Early Codex wrapped the output in `{content, success}`. */
export const resultParts = ({ output, tools }: JsonObject): Parts =>
  readParts(asObject(output).content ?? output ?? tools);

const encryptedSummary = (item: JsonObject): Parts => ({
  texts: [],
  opaque: [opaquePart('encrypted', item.encrypted_content)],
});

function providerCall({ type, id: _id, status: _status, result, ...fields }: JsonObject): Parts {
  const isImage = type === 'image_generation_call';
  return {
    texts: [`${asString(type)} ${asText(isImage ? fields : { ...fields, result })}`],
    opaque: isImage ? [mediaPart('image', result)] : [],
  };
}

/** Adds one item of the Responses API. The caller starts each response. */
export function addResponseItem<Added>(
  sink: MessageSink<Added>,
  item: JsonObject,
  unknown: NoteUnknown,
): Added | undefined {
  const type = typeOf(item);
  if (type === 'message') {
    const content = readParts(item.content);
    if (item.role === 'assistant') return sink.assistant(content);
    return item.role === 'user' ? sink.user(content) : sink.system(content);
  }
  if (type === 'reasoning') {
    const text = textOf(readParts(item.content)) || textOf(readParts(item.summary));
    return sink.reasoning(reasoningParts(text, item.encrypted_content));
  }
  if (isCallItem(item)) {
    const input = item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation;
    return sink.call(callIdOf(item), asString(item.name) || type.replace(/_call$/, ''), input);
  }
  if (isResultItem(item)) return sink.result(callIdOf(item), resultParts(item));
  if (isSummaryItem(item)) return sink.summary(encryptedSummary(item));
  if (type.endsWith('_call')) return sink.assistant(providerCall(item));
  unknown(type);
  return undefined;
}

/** A response that runs in the background has no output yet. */
const UNFINISHED: unknown[] = ['failed', 'cancelled', 'queued', 'in_progress'];

/** Some servers leave the output out of the last event, so it is also gathered as it comes. */
function joinEvents(events: JsonObject[]): JsonObject {
  const response = asObject(events.findLast((event) => event.response)?.response);
  const items = events.flatMap(({ type, item }) => (type === 'response.output_item.done' ? [item] : []));
  const isEnded = events.some(({ type }) => type === 'response.completed' || type === 'response.incomplete');
  return {
    ...response,
    status: isEnded ? 'completed' : 'failed',
    ...(items.length > 0 && { output: items }),
  };
}

export const responsesApi: Api = {
  name: 'openai-responses',
  historyField: 'input',
  systemField: 'instructions',

  readMessage(sink, item) {
    // Codex's agents give each other their tasks and answers in these.
    if (item.type === 'agent_message') sink.user(readParts(item.content));
    else addResponseItem(sink, item, ignoreUnknown);
  },

  resultPaths: () => [['output']],
  joinEvents,

  readResponse: ({ id, conversation, store, output, status, usage }) => ({
    id: asString(asObject(conversation).id) || (store === false ? undefined : asString(id)),
    messages: asObjects(output),
    isComplete: status === 'completed' || (Array.isArray(output) && !UNFINISHED.includes(status)),
    usage: openAiUsage(usage),
  }),
};
