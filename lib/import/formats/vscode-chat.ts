// A chat in VS Code, as it is stored or exported. Each of its "requests" is one turn, and each "round" one model call.

import { asId, asList, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, reasoningParts, type Parts } from '../../wire/parts';
import { usageOf } from '../../wire/usage';
import { folderAt } from '../file-url';
import type { Importer } from '../importer';
import { splitAt } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';
import { applyChanges, isFirstState } from './vscode-chat/changes';
import { addShownParts } from './vscode-chat/shown';

/** A request's `modelState.value` once the user has stopped it. */
const CANCELLED = 2;

/** Many results are stored as the tree that Copilot's prompt renderer made of them. */
function flatten(node: JsonObject, pieces: string[]): string[] {
  if (node.lineBreakBefore && pieces.length > 0 && !pieces[pieces.length - 1].endsWith('\n'))
    pieces.push('\n');
  if (asString(node.text)) pieces.push(asString(node.text));
  for (const child of asObjects(node.children)) flatten(child, pieces);
  return pieces;
}

function resultOf({ content }: JsonObject): Parts {
  const parts = asObjects(content).map(({ value, mimeType, data }) => {
    if (asString(mimeType).startsWith('image/')) return { type: 'image', data };
    return typeof value === 'string' ? value : flatten(asObject(asObject(value).node), []).join('');
  });
  return readParts(parts);
}

/** The message as it was sent, with the attachments and reminders that Copilot added. */
function renderedParts(rendered: unknown): unknown[] {
  const parts = asObjects(rendered).map(({ text, imageUrl }) =>
    imageUrl ? { type: 'image', imageUrl } : text,
  );
  return typeof rendered === 'string' ? [rendered] : parts.filter(Boolean);
}

class ChatReader {
  readonly thread = new ThreadBuilder();
  /** How many entries the thread had when each round ended. */
  private readonly ends = new Map<unknown, number>();
  private readonly summarised = new Set<unknown>();

  add(request: JsonObject): void {
    const thread = this.thread.at(request.timestamp);
    const result = asObject(request.result);
    const metadata = asObject(result.metadata);
    const typed = asString(asObject(request.message).text ?? request.message);
    const sent = renderedParts(metadata.renderedUserMessage);
    const rounds = asObjects(metadata.toolCallRounds);
    thread.title ||= typed;
    thread.project ||= folderAt(metadata.cacheKey);
    thread.model =
      asString(metadata.resolvedModel ?? request.modelId).replace(/^copilot\//, '') || thread.model;
    thread.user(readParts(renderedParts(metadata.renderedGlobalContext)));
    thread.user(readParts(sent.length > 0 ? sent : typed));

    const before = thread.entries.length;
    const summaries = asObjects([...asList(metadata.summaries), metadata.summary]);
    for (const round of rounds) {
      for (const { toolCallRoundId, text } of summaries) this.compact(toolCallRoundId, text);
      this.addRound(round, asObject(metadata.toolCallResults));
    }
    if (rounds.length === 0) addShownParts(thread, asObjects(request.response));
    // The usage is that of the turn's last call.
    const last = thread.entries.slice(before).findLast((entry) => entry.type === 'response');
    const { promptTokens: input, completionTokens, outputTokens } = asObject(result.usage ?? metadata);
    if (last) last.usage = usageOf({ input, output: completionTokens ?? outputTokens });
    if (request.isCanceled === true || asObject(request.modelState).value === CANCELLED) thread.interrupt();
  }

  private addRound(round: JsonObject, results: JsonObject): void {
    const { thread } = this;
    const thinking = asObject(round.thinking);
    thread.at(round.timestamp).response({ id: asId(round.id) });
    thread.reasoning(reasoningParts([thinking.text].flat().map(asString).join(''), thinking.encrypted));
    thread.assistant(asString(round.response));
    for (const { id, name, arguments: input } of asObjects(round.toolCalls)) {
      thread.call(asId(id), asString(name), input);
      if (Object.hasOwn(results, asId(id))) thread.result(asId(id), resultOf(asObject(results[asId(id)])));
    }
    this.ends.set(round.id, thread.entries.length);
    if (round.summary) this.compact(round.id, round.summary);
  }

  /** A summary stands for everything up to the end of the round that it names. */
  private compact(roundId: unknown, text: unknown): void {
    const end = this.ends.get(roundId);
    if (end === undefined || this.summarised.has(roundId)) return;
    this.summarised.add(roundId);
    this.thread.compact({ summary: asString(text), keep: this.thread.itemsSince(end) });
  }
}

function readChat(chat: JsonObject): ThreadBuilder {
  const reader = new ChatReader();
  reader.thread.title = asString(chat.customTitle);
  for (const request of asObjects(chat.requests)) reader.add(request);
  return reader.thread;
}

const isChat = (record: JsonObject): boolean =>
  Array.isArray(record.requests) && ('responderUsername' in record || 'initialLocation' in record);

export const vsCodeChat: Importer = {
  format: 'vscode-chat',
  name: 'VS Code chat',
  detect: (records) => records.some((record) => isChat(record) || isFirstState(record)),
  read(records) {
    const chats = records.some(isFirstState) ? splitAt(records, isFirstState).map(applyChanges) : records;
    return { threads: chats.map(readChat) };
  },
};
