import { createParser } from 'eventsource-parser';
import { anthropicApi } from './anthropic';
import type { Api, ApiResponse } from './api';
import { chatApi } from './chat';
import { asObject, asObjects, asString, parseExactJson, type JsonObject } from './fields';
import { responsesApi } from './responses';

export interface Route {
  api: Api;
  /** Only a `step` calls the model for the agent. The others carry the same history to count or compact it. */
  purpose: 'step' | 'count' | 'compact';
}

const ROUTES: [RegExp, Route][] = [
  [/\/messages$/, { api: anthropicApi, purpose: 'step' }],
  [/\/messages\/count_tokens$/, { api: anthropicApi, purpose: 'count' }],
  [/\/chat\/completions$/, { api: chatApi, purpose: 'step' }],
  [/\/responses$/, { api: responsesApi, purpose: 'step' }],
  [/\/responses\/input_tokens$/, { api: responsesApi, purpose: 'count' }],
  [/\/responses\/compact$/, { api: responsesApi, purpose: 'compact' }],
];

/** What a POST to this path, which may have a query, asks for. Undefined if it holds no conversation that we know. */
export function routeOf(path: string): Route | undefined {
  const bare = path.replace(/\/?(\?.*)?$/s, '');
  return ROUTES.find(([pattern]) => pattern.test(bare))?.[1];
}

/** A response's body is one JSON object, or a stream of server-sent `events` that add up to one. */
export function joinResponseBody(api: Api, text: string): { response: JsonObject; events?: JsonObject[] } {
  if (text.trimStart().startsWith('{')) return { response: asObject(parseExactJson(text)) };
  const events = eventsIn(text);
  return { response: api.joinEvents(events), events };
}

export function readResponseBody(api: Api, text: string): ApiResponse & { model: string } {
  const { response, events } = joinResponseBody(api, text);
  const read = api.readResponse(response);
  // Some servers give no reason for a response's end, and no usage.
  const hasEnded = events
    ? events.some(isLastEvent) && !events.some(isError)
    : ANSWER_FIELDS.some((field) => response[field]) && !isError(response) && !response.status;
  return { ...read, model: asString(response.model), isComplete: read.isComplete || hasEnded };
}

const ANSWER_FIELDS = ['content', 'choices', 'output_text', 'usage'];
/** OpenAI's streams end with this, which is not JSON. */
const DONE = '[DONE]';

const isLastEvent = ({ type }: JsonObject): boolean => type === 'message_stop' || type === DONE;

const isError = ({ error, type, choices }: JsonObject): boolean =>
  !!error ||
  type === 'error' ||
  type === 'response.failed' ||
  asObjects(choices).some((choice) => choice.finish_reason === 'error');

function eventsIn(text: string): JsonObject[] {
  const events: JsonObject[] = [];
  createParser({
    onEvent: ({ data, event }) =>
      events.push({ type: data === DONE ? DONE : event, ...asObject(parseExactJson(data)) }),
  }).feed(`${text}\n\n`);
  return events;
}
