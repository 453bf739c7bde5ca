// An HTTP Archive, as browsers and proxies save it. Only the bodies of calls to a model are read from it:
// no header, cookie or address reaches a thread, since any of them may hold a key.

import { fromBase64any } from '@exodus/bytes/base64.js';
import { orUndefined } from '../../core/text/json';
import { fromUtf8 } from '../../core/text/strings';
import type { Api, NoteUnknown } from '../../wire/api';
import {
  asCount,
  asObject,
  asObjects,
  asString,
  asTime,
  parseExactJson,
  type JsonObject,
} from '../../wire/fields';
import { systemItems } from '../../wire/items';
import { joinResponseBody, routeOf } from '../../wire/routes';
import type { Importer } from '../importer';
import { readRequests, type RequestFormat } from '../request-log';
import { anthropicRequests } from './anthropic-messages';
import { chatRequests } from './openai-chat';
import { responsesRequests } from './openai-responses';

const FORMATS: Partial<Record<Api['name'], (unknown: NoteUnknown) => RequestFormat>> = {
  anthropic: anthropicRequests,
  'openai-compatible': chatRequests,
  'openai-responses': responsesRequests,
};

const decodeBase64 = orUndefined((text) => fromUtf8(fromBase64any(text.replace(/\s/g, ''))));

function bodyOf(content: unknown): string {
  const { text, encoding } = asObject(content);
  return encoding === 'base64' ? (decodeBase64(asString(text)) ?? '') : asString(text);
}

interface Exchange {
  api: Api;
  entry: JsonObject;
  text: string;
}

const entriesOf = ({ log }: JsonObject): JsonObject[] => asObjects(asObject(log).entries);

/** Other services also have a path such as `/messages`, but their bodies name no model. */
function exchangeIn(entry: JsonObject): Exchange | undefined {
  const { method, url, postData } = asObject(entry.request);
  const route = method === 'POST' ? routeOf(asString(url)) : undefined;
  if (route?.purpose !== 'step') return undefined;
  const text = bodyOf(postData);
  const isModelCall = /"(model|role)"\s*:/.test(text) && text.includes(`"${route.api.historyField}"`);
  return isModelCall ? { api: route.api, entry, text } : undefined;
}

/** The exchange as a line of a log of requests. */
function recordOf({ api, entry, text }: Exchange): JsonObject {
  const { status, content } = asObject(entry.response);
  const request = asObject(parseExactJson(text));
  const start = asTime(entry.startedDateTime);
  const end = start && start + asCount(entry.time);
  const answer = asCount(status) < 300 ? bodyOf(content) : '';
  const { system } = request;
  return {
    request: Array.isArray(system)
      ? { ...request, system: system.filter((part) => systemItems(part).length > 0) }
      : request,
    ...(answer && { response: { ...joinResponseBody(api, answer).response, end } }),
    start,
  };
}

function withTimes(format: RequestFormat): RequestFormat {
  return {
    ...format,
    addRequest: (thread, record, messages) => format.addRequest(thread.at(record.start), record, messages),
    addResponse: (thread, response) => format.addResponse(thread.at(response.end), response),
  };
}

export const har: Importer = {
  format: 'har',
  name: 'HAR',
  detect: (records) => records.some((record) => entriesOf(record).some(exchangeIn)),
  read(records, unknown) {
    const startOf = ({ entry }: Exchange): number => asTime(entry.startedDateTime) ?? 0;
    const exchanges = records.flatMap(entriesOf).flatMap((entry) => exchangeIn(entry) ?? []);
    exchanges.sort((a, b) => startOf(a) - startOf(b));
    // A request that got no answer and was sent again adds nothing.
    const lastTries = new Map(exchanges.map((exchange) => [exchange.text, exchange]));
    const threads = Object.entries(FORMATS).flatMap(([name, format]) => {
      const log = exchanges.flatMap((exchange) => {
        const record = exchange.api.name === name ? recordOf(exchange) : undefined;
        return record && (record.response || lastTries.get(exchange.text) === exchange) ? [record] : [];
      });
      return readRequests(log, (note) => withTimes(format(note)), unknown);
    });
    // An agent also makes small calls on the side, as for a title, and the first run is the one that opens.
    return { threads: threads.sort((a, b) => b.entries.length - a.entries.length) };
  },
};
