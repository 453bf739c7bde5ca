// A task of Cline or Roo Code in VS Code: `api_conversation_history.json`, `ui_messages.json`, or best of all both.

import { folderOf } from '../../core/text/paths';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asObject, asString, type JsonObject } from '../../wire/fields';
import { blocksOf } from '../../wire/parts';
import { usageFromUncached, usageOf } from '../../wire/usage';
import type { Importer } from '../importer';
import { absorbSidecars, withGaps } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';
import type { Item } from '../transcript';
import { addAnthropicMessage } from './anthropic-messages';
import { historyOf, isShown, requestsIn, type Request } from './cline/requests';
import { addRooHistory, isRooEdit } from './cline/roo-history';
import { hasXmlResult, withXmlTools } from './cline/xml-tools';

const TASK = /^<(task|user_message)>([^]*?)<\/\1>/;
const PROJECT = /^# Current Work(?:ing|space) Directory \((.+)\) Files$/m;

const textsOf = ({ content }: JsonObject): string[] => blocksOf(content).map(({ text }) => asString(text));

/** The request behind each response: by its place, or else by its time, or else by its order. */
function matchRequests(
  history: readonly JsonObject[],
  requests: readonly Request[],
): Map<JsonObject, Request> {
  const byPlace = new Map(requests.map((request) => [request.place, request]));
  const answered = requests.filter(({ figures }) => figures.tokensOut || figures.cancelReason);
  const matched = new Map<JsonObject, Request>();
  let next = 0;
  history.forEach((message, place) => {
    if (message.role !== 'assistant' || isRooEdit(message)) return;
    const from = next;
    if (!message.ts) next++;
    else while (next < answered.length && asCount(answered[next].time) <= asCount(message.ts)) next++;
    const request = byPlace.has(undefined) ? answered.slice(from, next).at(-1) : byPlace.get(place);
    if (request) matched.set(message, request);
  });
  return matched;
}

function figuresOf(message: JsonObject, request?: Request): Parameters<typeof usageOf>[0] {
  const { prompt, completion, cached } = asObject(asObject(message.metrics).tokens);
  const {
    tokensIn = prompt,
    tokensOut = completion,
    cacheReads = cached,
    cacheWrites,
  } = request?.figures ?? {};
  return { input: tokensIn, output: tokensOut, cacheRead: cacheReads, cacheWrite: cacheWrites };
}

function readTask(
  history: readonly JsonObject[],
  requests: Map<JsonObject, Request>,
  unknown: NoteUnknown,
): ThreadBuilder {
  const thread = new ThreadBuilder();
  const opening = history.slice(0, 1).flatMap(textsOf).join('\n');
  thread.title = TASK.exec(opening)?.[2] ?? '';
  thread.project = PROJECT.exec(opening)?.[1] ?? '';
  // Whether the input includes the cache depends on the provider and the version. It cannot if it is ever the smaller.
  const excludesCache = history
    .map((message) => figuresOf(message, requests.get(message)))
    .some(({ input, cacheRead, cacheWrite }) => asCount(input) < asCount(cacheRead) + asCount(cacheWrite));
  const indexes = new Map(history.map((message, index) => [message, index]));
  const places = new Map<Item, number>();

  addRooHistory(thread, history, (message) => {
    const request = requests.get(message);
    const [first, last] = request?.hidden ?? [];
    const isHidden = (item: Item, place = places.get(item) ?? -1): boolean => place >= first && place <= last;
    if (last && thread.window.some((item) => isHidden(item))) {
      thread.rewrite(
        'compact',
        'Cline hid old messages.',
        thread.window.filter((item) => !isHidden(item)),
      );
    }
    const before = thread.entries.length;
    thread.model = asString(asObject(message.modelInfo).modelId) || request?.model || thread.model;
    addAnthropicMessage(thread.at(request?.time), message, unknown);
    for (const entry of thread.entries.slice(before)) {
      if (entry.type === 'item') places.set(entry, indexes.get(message) ?? 0);
      if (entry.type !== 'response') continue;
      entry.usage ??= (excludesCache ? usageFromUncached : usageOf)(figuresOf(message, request));
    }
  });
  return thread;
}

const isOwnMessage = (message: JsonObject): boolean =>
  isRooEdit(message) ||
  hasXmlResult(message) ||
  (message.role === 'user' &&
    Array.isArray(message.content) &&
    textsOf(message).some((text) => text.startsWith('<environment_details>')));

const describeGaps = (records: readonly JsonObject[]): string | false =>
  records.every(isShown) &&
  'It holds what the panel showed. For the model’s exact words, open api_conversation_history.json with it.';

export const cline: Importer = {
  format: 'cline',
  name: 'Cline or Roo Code',
  detect: (records) =>
    records.some((record) => isShown(record) || isOwnMessage(record)) &&
    !records.some(({ role }) => role === 'tool' || role === 'system'),
  relate: (files) => withGaps(absorbSidecars(files, isShown, folderOf), describeGaps),
  read(records, unknown) {
    const requests = requestsIn(records.filter(isShown));
    const saved = records.filter((record) => !isShown(record));
    if (saved.length > 0) {
      const history = withXmlTools(saved);
      return { threads: [readTask(history, matchRequests(history, requests), unknown)] };
    }
    // A request that failed is made again in the same place.
    const made = requests.filter(({ place }, at) => place === undefined || place !== requests[at + 1]?.place);
    const history = withXmlTools(historyOf(made));
    const thread = readTask(
      history,
      new Map(made.map((request, at) => [history[2 * at + 1], request])),
      unknown,
    );
    return { threads: [thread] };
  },
};
