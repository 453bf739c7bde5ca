import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asObject, asObjects, asString, asText, type JsonObject } from '../../wire/fields';
import { readParts, readTools, textOf } from '../../wire/parts';
import {
  addResponseItem,
  callIdOf,
  isCallItem,
  isModelItem,
  isResultItem,
  typeOf,
} from '../../wire/responses';
import { readRequests, requestOf, responseOf, type RequestFormat } from '../request-log';
import type { ThreadBuilder } from '../thread-builder';
import { openAiUsage } from '../../wire/usage';

const isResultOf = (call: JsonObject) => (item: JsonObject) =>
  isResultItem(item) && callIdOf(item) === callIdOf(call);

/** Nothing marks where a response starts, so consecutive model items with the same `created_by` count as one. */
function addItems(thread: ThreadBuilder, items: JsonObject[], unknown: NoteUnknown): void {
  items.forEach((item, index) => {
    const previous = index > 0 ? items[index - 1] : {};
    const isSameResponse = isModelItem(previous) && asText(previous.created_by) === asText(item.created_by);
    if (isModelItem(item) && !isSameResponse) thread.response();
    addResponseItem(thread, item, unknown);
  });
}

/** The API lists items newest first unless it is asked not to. A result before its call shows that. */
function oldestFirst(items: readonly JsonObject[], isPaged: boolean): readonly JsonObject[] {
  const answered = items.find((item) => isCallItem(item) && items.some(isResultOf(item)));
  const isReversed = answered
    ? items.findLastIndex(isResultOf(answered)) < items.indexOf(answered)
    : isPaged && isModelItem(items[0]) && !isModelItem(items[items.length - 1]);
  return isReversed ? items.toReversed() : items;
}

function inputOf(record: JsonObject): JsonObject[] {
  const { input, items, messages } = requestOf(record);
  return typeof input === 'string'
    ? [{ role: 'user', content: input }]
    : asObjects(input ?? items ?? messages);
}

export const responsesRequests = (unknown: NoteUnknown): RequestFormat => ({
  messagesOf: inputOf,
  isModelOutput: isModelItem,
  hasOutput: ({ output }) => asObjects(output).length > 0,
  // The server keeps the history, and the request holds only what is new.
  previousIdOf: (record) => asString(requestOf(record).previous_response_id),
  addRequest(thread, record, items) {
    const request = requestOf(record);
    const response = responseOf(record);
    thread.model = asString(response.model ?? request.model);
    thread.at(response.created_at);
    thread.instructions(textOf(readParts(request.instructions)));
    thread.tools(readTools(request.tools));
    addItems(thread, items, unknown);
  },
  addResponse(thread, { output, usage }) {
    thread.response({ usage: openAiUsage(usage) });
    for (const item of asObjects(output)) addResponseItem(thread, item, unknown);
  },
});

const isItem = (item: JsonObject): boolean =>
  isCallItem(item) ||
  isResultItem(item) ||
  (item.type === 'reasoning' && Array.isArray(item.summary)) ||
  (item.type === 'message' && typeof item.role === 'string' && typeof item.content === 'string') ||
  (!!item.role &&
    asObjects(item.content).some(({ type }) => type === 'input_text' || type === 'output_text'));

/** Traces and evaluation logs also have an `input`. A request has settings too, and any `output` is a list. */
function isRequest(record: JsonObject): boolean {
  const { input, output, model, instructions, tools, prompt, previous_response_id } = requestOf(record);
  const setting = model ?? instructions ?? tools ?? asObject(prompt).id ?? previous_response_id;
  if (output != null && !Array.isArray(output)) return false;
  return (
    [...inputOf(record), ...asObjects(responseOf(record).output)].some(isItem) ||
    ((setting ?? record.response) != null && asObjects(input).some(({ role }) => role))
  );
}

const pageOf = (record: JsonObject): JsonObject[] => asObjects(record.data).filter(typeOf);

export const openAiResponses: Importer = {
  format: 'openai-responses',
  name: 'OpenAI Responses',
  detect: (records) =>
    records.some((record) => isItem(record) || isRequest(record) || pageOf(record).some(isItem)),
  read(records, unknown) {
    const paged = records.flatMap(pageOf);
    const items = paged.some(isItem) ? oldestFirst(paged, true) : oldestFirst(records, false);
    const requests = records.some(isRequest) ? records : [{ input: items }];
    return { threads: readRequests(requests, responsesRequests, unknown) };
  },
};
