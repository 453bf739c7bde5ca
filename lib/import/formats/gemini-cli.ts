import type { Usage } from '../../core/session/events';
import { isObject } from '../../core/text/json';
import { countThreads, Tally } from '../file-counts';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asCount, asId, asList, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { addContent, UNSENT, type Piece } from '../mixed-content';
import { partsOf, readParts, readValue } from '../../wire/parts';
import { followRequest, itemsOf } from '../snapshots';
import { ThreadBuilder } from '../thread-builder';
import { usageOf } from '../../wire/usage';
import { isHeader, isSummary, replay, type Segment } from './gemini-cli/replay';

const DISPLAY_ONLY = new Set<unknown>(['info', 'warning', 'error']);

/** A part of the Gemini API, as its JavaScript or its Python client spells it. */
export function readGeminiPart(part: JsonObject): Piece | undefined {
  const call = part.functionCall ?? part.function_call;
  if (isObject(call)) return { kind: 'call', id: asId(call.id), tool: asString(call.name), input: call.args };

  const result = part.functionResponse ?? part.function_response;
  if (isObject(result)) {
    const { output, error } = asObject(result.response);
    const { texts, opaque } = readValue(output ?? error ?? result.response);
    const body = { texts, opaque: [...opaque, ...readParts(asList(result.parts)).opaque] };
    return { kind: 'result', id: asId(result.id), tool: asString(result.name), body, failed: error != null };
  }
  // A thought is only shown to the user: the reported input never grows by it.
  return part.thought === true ? UNSENT : undefined;
}

function usageIn(message: JsonObject): Usage | undefined {
  const { input, cached, output, thoughts } = asObject(message.tokens);
  return usageOf({ input, cacheRead: cached, output: asCount(output) + asCount(thoughts) });
}

const partsIn = (content: unknown): JsonObject[] => asObjects([content].flat());
const isSlashCommand = (content: unknown): boolean =>
  /^\/[\w:-]+(\s|$)/.test(asString(partsIn(content).at(0)?.text ?? content));
const isResult = (part: JsonObject): boolean => 'functionResponse' in part;

/** A call's result. After Gemini CLI masks output, a call holds the results of its parallel calls too. */
function resultParts({ id, name, result }: JsonObject): JsonObject[] {
  if (typeof result === 'string') return [{ functionResponse: { id, name, response: { output: result } } }];
  const parts = partsIn(result);
  const own = parts.filter((part) => asObject(part.functionResponse).id === id);
  return own.length > 0 && parts.filter(isResult).length > 1 ? own : parts;
}

function addResponse(thread: ThreadBuilder, message: JsonObject, next: JsonObject | undefined): void {
  const calls = asObjects(message.toolCalls);
  thread.response({ model: asString(message.model), usage: usageIn(message) });
  addContent(thread, 'assistant', message.content, readGeminiPart);
  const hasCalls = partsIn(message.content).some((part) => 'functionCall' in part);
  for (const { id, name, args, agentId } of calls) {
    const call = hasCalls ? thread.findCall(asId(id)) : thread.call(asId(id), asString(name), args);
    if (asString(agentId)) thread.links.push({ child: asString(agentId), call });
  }
  // Newer versions store the results a second time, as the user message that was really sent.
  if (next?.type === 'user' && partsIn(next.content).some(isResult)) return;
  addContent(thread.at(calls.at(-1)?.timestamp), 'user', calls.flatMap(resultParts), readGeminiPart);
}

function addMessages(thread: ThreadBuilder, all: Iterable<JsonObject>, unknown: NoteUnknown): void {
  // A tool's binary output is sent, though it is filed under "info".
  const messages = [...all].filter(
    ({ type, content }) => !DISPLAY_ONLY.has(type) || partsIn(content).some((part) => 'inlineData' in part),
  );
  messages.forEach((message, index) => {
    const { type, content, timestamp } = message;
    thread.at(timestamp);
    if (type === 'gemini') return addResponse(thread, message, messages.at(index + 1));
    if (type !== 'user' && type !== 'info') return unknown(type);
    // These results were already added from their calls, if the history was rewritten in between.
    if (partsIn(content).some(isResult) && thread.window.at(-1)?.kind === 'result') return;
    if (isSummary(message)) thread.summary(readParts(content));
    else if (!isSlashCommand(content)) addContent(thread, 'user', content, readGeminiPart);
  });
}

/** The whole file counts, rewound messages included. */
function tallyFile(records: readonly JsonObject[]): Tally {
  const tally = new Tally();
  const messages = records.flatMap((record) => [
    record,
    ...asObjects(asObject(record.$set ?? record).messages),
  ]);
  for (const message of messages) {
    const calls = asObjects(message.toolCalls);
    if (message.type === 'gemini') tally.response(message.id, usageIn(message));
    for (const call of calls) tally.call(call.id);
    for (const piece of [...partsIn(message.content), ...calls.flatMap(resultParts)].map(readGeminiPart)) {
      if (piece?.kind === 'call') tally.call(piece.id);
      else if (piece?.kind === 'result') tally.result(piece.id, partsOf(piece.body));
    }
  }
  return tally;
}

function addRewound(thread: ThreadBuilder, records: readonly JsonObject[], segments: Segment[]): void {
  const kept = new Set(segments.flatMap(({ restated, added }) => [...restated.keys(), ...added.keys()]));
  const rewound = records.filter(({ type, id }) => type === 'gemini' && !kept.has(id));
  // A message is written again when it changes.
  for (const message of new Map(rewound.map((each) => [each.id, each])).values()) {
    thread.abandon(message.timestamp, { model: asString(message.model), usage: usageIn(message) });
  }
}

function readSession(records: readonly JsonObject[], unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  thread.keys.push(asString(records[0].sessionId));
  for (const record of records)
    thread.title = asString(asObject(record.$set ?? record).summary) || thread.title;
  const segments = replay(records, unknown);
  segments.forEach(({ restated, added }, index) => {
    const history = itemsOf((scratch) => addMessages(scratch, restated.values(), unknown));
    if (index > 0) followRequest(thread, history);
    addMessages(thread, added.values(), unknown);
  });
  addRewound(thread, records, segments);
  return thread;
}

/** A reply alone identifies the format, because the header line may be damaged. */
const isOwnRecord = (record: JsonObject): boolean =>
  (isHeader(record) && ('messages' in record || 'startTime' in record)) ||
  (record.type === 'gemini' && 'id' in record && 'content' in record);

export const geminiCli: Importer = {
  format: 'gemini-cli',
  name: 'Gemini CLI',
  detect: (records) => records.some(isOwnRecord),
  read(records, unknown) {
    const sessions: JsonObject[][] = [];
    for (const record of records) {
      const open = sessions.at(-1);
      if (open && (!isHeader(record) || record.sessionId === open[0].sessionId)) open.push(record);
      else sessions.push([record]);
    }
    const threads = sessions.map((session) => readSession(session, unknown));
    const { compactions } = countThreads(threads);
    return { threads, counts: { ...tallyFile(records).counts, compactions } };
  },
};
