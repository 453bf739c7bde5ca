import type { Usage } from '../../core/session/events';
import { isObject } from '../../core/text/json';
import { Tally } from '../file-counts';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asCount, asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, type Parts } from '../../wire/parts';
import { ThreadBuilder } from '../thread-builder';
import { newItem, type Item } from '../transcript';
import { usageFromUncached } from '../../wire/usage';
import { sdkReasoning } from './vercel-ai';

const UNSENT_PARTS = new Set<unknown>(['step-start', 'snapshot', 'patch', 'agent', 'retry', 'compaction']);
/** These are sent as the text parts that follow them. */
const INLINED_FILES = new Set<unknown>(['text/plain', 'application/x-directory']);
const CLEARED = '[Old tool result content cleared]';
/** Sent in place of the message that asked for a compaction, so that the summary answers something. */
const SUMMARY_QUESTION = 'What did we do so far?';

interface Message {
  info: JsonObject;
  parts: JsonObject[];
}

const messagesOf = (session: JsonObject): Message[] =>
  asObjects(session.messages).map(({ info, parts }) => ({ info: asObject(info), parts: asObjects(parts) }));

/** An undo leaves its messages in the export until the next prompt. */
function withoutUndone(messages: Message[], { messageID, partID }: JsonObject): Message[] {
  const end = messageID ? messages.findIndex(({ info }) => info.id === messageID) : -1;
  if (end < 0) return messages;
  const { info, parts } = messages[end];
  const kept = partID ? parts.findIndex(({ id }) => id === partID) : 0;
  return [...messages.slice(0, end), ...(kept > 0 ? [{ info, parts: parts.slice(0, kept) }] : [])];
}

function usageIn({ tokens }: JsonObject): Usage | undefined {
  const { input, output, reasoning, total, cache } = asObject(tokens);
  const usage = usageFromUncached({
    input,
    output,
    cacheRead: asObject(cache).read,
    cacheWrite: asObject(cache).write,
  });
  // Only the total tells whether this version counts reasoning as part of the output.
  if (usage && asCount(total) >= usage.input + usage.output + asCount(reasoning))
    usage.output += asCount(reasoning);
  return usage;
}

const fileOf = ({ mime, url }: JsonObject): JsonObject => ({ type: 'file', mime, url });

/** Undefined while the tool is pending or running. */
function resultOf({ status, output, error, attachments, metadata }: JsonObject): Parts | undefined {
  const { interrupted, output: partial } = asObject(metadata);
  if (status === 'error') return readParts((interrupted === true && asString(partial)) || error);
  return status === 'completed' ? readParts([output, ...asObjects(attachments).map(fileOf)]) : undefined;
}

function sentParts(parts: JsonObject[]): Parts {
  const sent = parts.flatMap((part): unknown[] => {
    if (part.type === 'text') return part.ignored ? [] : [part.text];
    if (part.type === 'subtask') return ['The following tool was executed by the user'];
    return part.type === 'file' && !INLINED_FILES.has(part.mime) ? [fileOf(part)] : [];
  });
  return readParts(sent);
}

class SessionReader {
  readonly thread = new ThreadBuilder();
  /** How many entries the thread had when each message began. */
  private readonly starts = new Map<unknown, number>();
  private toClear: { result: Item; time: number }[] = [];
  private tailStart: unknown;

  constructor(private readonly unknown: NoteUnknown) {}

  add(message: Message): void {
    const { info, parts } = message;
    const { created } = asObject(info.time);
    this.thread.at(created);
    this.clearBefore(asCount(created));
    this.starts.set(info.id, this.thread.entries.length);
    if (info.role === 'user') {
      this.thread.user(sentParts(parts));
      this.tailStart = parts.find(({ type }) => type === 'compaction')?.tail_start_id;
    } else if (info.role !== 'assistant') this.unknown(info.role);
    // On a user message, `summary` is an object that lists diffs.
    else if (info.summary === true) this.compact(message);
    else this.respond(message);
  }

  /** Pruning keeps a result's text in the file, and stamps it with the time at which it was cleared. */
  clearBefore(now: number): void {
    const due = this.toClear.filter(({ time }) => time <= now).map(({ result }) => result);
    if (due.length === 0) return;
    this.toClear = this.toClear.filter(({ time }) => time > now);
    this.thread.replace('clear', 'opencode pruned old results.', due, () => CLEARED);
  }

  private compact({ info, parts }: Message): void {
    const summary = sentParts(parts);
    if (info.error || summary.texts.length === 0) return;
    const tail = this.tailStart ? this.writtenSince(this.tailStart) : new Set();
    // A cleared result is a new item, so it is known by its call.
    const keep = this.thread.window.filter((item) => tail.has(item.call ?? item));
    const next = [newItem('user', SUMMARY_QUESTION), newItem('summary', summary), ...keep];
    this.thread.rewrite('compact', 'opencode compacted the history.', next, usageIn(info));
  }

  private writtenSince(messageId: unknown): Set<unknown> {
    const entries = this.thread.entries.slice(this.starts.get(messageId) ?? Infinity);
    return new Set(entries.map((entry) => (entry.type === 'item' && entry.call) || entry));
  }

  private respond({ info, parts }: Message): void {
    const { thread } = this;
    const model = asString(info.modelID);
    let step = thread.response({ model, usage: usageIn(info) });
    // Early versions put a whole turn's model calls in one message.
    const laterStarts = new Set(parts.filter(({ type }) => type === 'step-start').slice(1));
    for (const part of parts) {
      if (laterStarts.has(part)) step = thread.response({ model });
      else if (part.type === 'step-finish') step.usage = usageIn(part) ?? step.usage;
      else if (part.type === 'text' || part.type === 'file') thread.assistant(sentParts([part]));
      else if (part.type === 'reasoning') thread.reasoning(sdkReasoning(part.text, part.metadata));
      else if (part.type === 'tool') this.useTool(part);
      else if (!UNSENT_PARTS.has(part.type)) this.unknown(part.type);
    }
    const wasStopped = asObject(info.error).name === 'MessageAbortedError';
    if (wasStopped) thread.interrupt();
    const wasCutShort = wasStopped && parts.some(({ type }) => type === 'text' || type === 'tool');
    if (!info.error || wasCutShort) return;
    const failed = this.writtenSince(info.id);
    const rest = thread.window.filter((item) => !failed.has(item.call ?? item));
    thread.rewrite('rewrite', 'opencode does not send a failed response back.', rest);
  }

  private useTool(part: JsonObject): void {
    const state = asObject(part.state);
    const { end, compacted } = asObject(state.time);
    const call = this.thread.call(asId(part.callID), asString(part.tool), state.input);
    const child = asString(asObject(state.metadata).sessionId);
    if (child) this.thread.links.push({ child, call });
    const body = resultOf(state);
    if (!body) return;
    const result = this.thread.at(end).result(asId(part.callID), body, { failed: state.status === 'error' });
    if (compacted) this.toClear.push({ result, time: asCount(compacted) });
  }
}

function readSession(session: JsonObject, unknown: NoteUnknown): ThreadBuilder {
  const { id, parentID, title, revert, directory } = asObject(session.info);
  const reader = new SessionReader(unknown);
  const messages = messagesOf(session);
  const kept = withoutUndone(messages, asObject(revert));
  for (const message of kept) reader.add(message);
  for (const { info } of messages.slice(kept.length)) {
    const call = { model: asString(info.modelID), usage: usageIn(info) };
    if (call.usage) reader.thread.abandon(asObject(info.time).created, call);
  }
  reader.clearBefore(Infinity);
  reader.thread.title = asString(title);
  reader.thread.project = asString(directory);
  reader.thread.parentKey = asString(parentID);
  reader.thread.keys.push(asString(id));
  return reader.thread;
}

function tallyFile(sessions: readonly JsonObject[]): Tally {
  const tally = new Tally();
  for (const { info, parts } of sessions.flatMap(messagesOf)) {
    const id = info.id ?? info;
    if (info.role === 'assistant') tally.response(id, usageIn(info));
    for (const part of parts) {
      const result = resultOf(asObject(part.state));
      if (part.type === 'compaction') tally.compaction();
      if (part.type === 'step-finish') tally.response(id, usageIn(part));
      if (part.type === 'tool') tally.call(part.callID);
      if (result) tally.result(part.callID, result);
    }
  }
  return tally;
}

const isMessage = ({ info, parts }: JsonObject): boolean =>
  isObject(info) && 'role' in info && Array.isArray(parts);

export const opencode: Importer = {
  format: 'opencode',
  name: 'opencode',
  detect: (records) =>
    records.some((record) => isMessage(record) || asObjects(record.messages).some(isMessage)),
  read(records, unknown) {
    // Its server gives a session's messages as a bare list.
    const sessions = records.some(isMessage) ? [{ messages: records }] : records;
    return {
      threads: sessions.map((session) => readSession(session, unknown)),
      counts: tallyFile(sessions).counts,
    };
  },
};
