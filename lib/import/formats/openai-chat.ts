import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readTools } from '../../wire/parts';
import { readChatMessage } from '../../wire/chat';
import { readRequests, requestOf, responseOf, type RequestFormat } from '../request-log';
import type { ThreadBuilder } from '../thread-builder';
import type { Response } from '../transcript';
import { openAiUsage } from '../../wire/usage';

const ROLES = new Set<unknown>(['system', 'developer', 'user', 'assistant', 'tool', 'function']);

/** Adds one message in the Chat Completions shape, which many harnesses store. */
export function addChatMessage(
  thread: ThreadBuilder,
  message: JsonObject,
  unknown: NoteUnknown,
  response: Pick<Response, 'model' | 'usage'> = {},
): void {
  if (message.role === 'assistant') thread.response(response);
  readChatMessage(thread, message, unknown);
}

function messagesOf(record: JsonObject): JsonObject[] {
  const request = requestOf(record);
  return asObjects(request.messages ?? request.traj);
}

export const chatRequests = (unknown: NoteUnknown): RequestFormat => ({
  messagesOf,
  isModelOutput: ({ role }) => role === 'assistant',
  hasOutput: ({ choices }) => asObjects(choices).length > 0,
  addRequest(thread, record, messages) {
    const request = requestOf(record);
    thread.model = asString(responseOf(record).model ?? request.model);
    thread.tools(readTools(request.tools ?? request.functions));
    // Some harnesses keep each call's usage on its message.
    for (const message of messages)
      addChatMessage(thread, message, unknown, { usage: openAiUsage(message.usage) });
  },
  addResponse(thread, { choices, usage }) {
    const reply = { ...asObject(asObjects(choices)[0].message), role: 'assistant' };
    addChatMessage(thread, reply, unknown, { usage: openAiUsage(usage) });
  },
});

const isMessage = (record: JsonObject): boolean =>
  ROLES.has(record.role) && ('content' in record || 'tool_calls' in record);

export const openAiChat: Importer = {
  format: 'openai-chat',
  name: 'OpenAI Chat Completions',
  detect: (records) => records.some((record) => isMessage(record) || messagesOf(record).some(isMessage)),
  read(records, unknown) {
    const requests = records.some(isMessage) ? [{ messages: records }] : records;
    return { threads: readRequests(requests, chatRequests, unknown) };
  },
};
