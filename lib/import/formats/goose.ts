// Goose's sessions: an export, a row of its database, or the JSONL of versions before 1.10.

import type { Usage } from '../../core/session/events';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asId, asList, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, reasoningParts } from '../../wire/parts';
import { usageOf } from '../../wire/usage';
import type { Importer } from '../importer';
import { addContent, UNSENT, type Piece } from '../mixed-content';
import { splitAt } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';
import type { Response } from '../transcript';

const DISPLAY_ONLY =
  /^(toolConfirmationRequest|actionRequired|systemNotification|error|conversationCompacted|contextLengthExceeded|summarizationRequested)$/;

/** A tool often returns its output twice: once for the model, and once for the user. */
function isForModel({ annotations }: JsonObject): boolean {
  const { audience } = asObject(annotations);
  return !audience || asList(audience).includes('assistant');
}

function readResult({ id, toolResult }: JsonObject): Piece {
  const { status, value, error } = asObject(toolResult);
  const { content = value, isError } = asObject(value);
  const parts = asObjects(content)
    .filter(isForModel)
    .map((part) => asObject(part.resource).text ?? part);
  const body = readParts(status === 'error' ? (asObject(error).message ?? error) : parts);
  return { kind: 'result', id: asId(id), tool: '', body, failed: status === 'error' || isError === true };
}

function readPart(part: JsonObject): Piece | undefined {
  const type = asString(part.type);
  if (type === 'toolResponse') return readResult(part);
  if (type === 'toolRequest' || type === 'frontendToolRequest') {
    const { value, error } = asObject(part.toolCall);
    const { name, arguments: input } = asObject(value);
    return { kind: 'call', id: asId(part.id), tool: asString(name), input: input ?? error };
  }
  if (type === 'thinking' || type === 'reasoning')
    return { kind: 'reasoning', body: asString(part.thinking ?? part.text) };
  if (type === 'redactedThinking') return { kind: 'reasoning', body: reasoningParts('', part.data) };
  return DISPLAY_ONLY.test(type) || !isForModel(part) ? UNSENT : undefined;
}

function usageIn({ metadata }: JsonObject): Usage | undefined {
  const usage = asObject(asObject(metadata).usage);
  return usageOf({
    input: usage.inputTokens,
    output: usage.outputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite: usage.cacheWriteTokens,
  });
}

const isHidden = (message: JsonObject | undefined, from: 'user' | 'agent'): boolean =>
  asObject(message?.metadata)[`${from}Visible`] === false;

const kindsIn = ({ content }: JsonObject): unknown[] =>
  asObjects(content).map((part) => readPart(part)?.kind);

/** A summary is hidden from the user, and so is the assistant's note that follows it. */
const isSummaryAt = (messages: readonly JsonObject[], at: number): boolean =>
  messages[at]?.role === 'user' &&
  messages[at + 1]?.role === 'assistant' &&
  isHidden(messages[at], 'user') &&
  isHidden(messages[at + 1], 'user') &&
  kindsIn(messages[at + 1]).every((kind) => !kind);

function addMessages(thread: ThreadBuilder, messages: readonly JsonObject[], unknown: NoteUnknown): void {
  const lastSummary = messages.findLastIndex((_, at) => isSummaryAt(messages, at));
  /** Calls that are hidden from the model, though no compaction followed them. */
  const replaced = new Set<unknown>();
  let step: Response | undefined;
  messages.forEach((message, at) => {
    const { role, content, metadata } = message;
    const kinds = kindsIn(message);
    thread.at(message.created);
    if (at > lastSummary && isHidden(message, 'agent')) {
      // Without a call or a result, it was never sent: it is a command, or the answer to one.
      if (!kinds.includes('call') && !kinds.includes('result')) return;
      for (const { id } of asObjects(content)) replaced.add(id);
    }
    if (kinds.every((kind) => kind === 'unsent')) return;
    if (isSummaryAt(messages, at)) {
      thread.compact({ summary: readParts(content), usage: usageIn(message) });
    } else if (isSummaryAt(messages, at - 1)) {
      thread.user(readParts(content));
    } else if (role === 'assistant') {
      const usage = usageIn(message);
      // Goose files each of a response's calls as a message of its own, and gives the usage to only one of them.
      const isRest = !usage && step?.usage && kinds.includes('call') && !kinds.includes(undefined);
      const isNext = messages[at - 1]?.role === 'assistant' && !(usage && step?.usage);
      const { resolvedModel, requestedModel } = asObject(asObject(metadata).inference);
      if (step && (isRest || isNext)) step.usage ??= usage;
      else step = thread.response({ model: asString(resolvedModel ?? requestedModel), usage });
      return addContent(thread, 'assistant', content, readPart);
    } else if (role === 'user') addContent(thread, 'user', content, readPart);
    else unknown(role ?? message.type);
    if (!kinds.includes('result')) step = undefined;
  });
  const rest = thread.window.filter(({ call }) => !call || !replaced.has(call.id));
  thread.rewrite(
    'rewrite',
    'Goose replaced old calls with summaries, at times that it does not record.',
    rest,
  );
}

function readSession(session: JsonObject, unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  const config = asObject(session.model_config);
  thread.title = asString(session.name) || asString(session.description);
  thread.project = asString(session.working_dir);
  thread.model = asString(config.model_name);
  thread.contextWindow = asCount(config.context_limit);
  thread.keys.push(asId(session.id));
  thread.parentKey = asId(session.parent_session_id);
  addMessages(thread, asObjects(session.conversation), unknown);
  return thread;
}

const isHeader = (record: JsonObject): boolean =>
  typeof record.working_dir === 'string' && ('message_count' in record || Array.isArray(record.conversation));

const isMessage = ({ role, created, content, metadata }: JsonObject): boolean =>
  typeof role === 'string' &&
  typeof created === 'number' &&
  ('agentVisible' in asObject(metadata) || asObjects(content).some(({ type }) => type === 'toolRequest'));

export const goose: Importer = {
  format: 'goose',
  name: 'Goose',
  detect: (records) =>
    records.some(
      (record) => isHeader(record) || isMessage(record) || asObjects(record.messages).some(isMessage),
    ),
  read(records, unknown) {
    const sessions = splitAt(records, isHeader).map(([first, ...rest]) => ({
      conversation: first.messages ?? (first.role ? [first, ...rest] : rest),
      ...(isHeader(first) && first),
    }));
    return { threads: sessions.map((session) => readSession(session, unknown)) };
  },
};
