import type { Usage } from '../../core/session/events';
import { isObject } from '../../core/text/json';
import { lineage } from '../branches';
import { Tally } from '../file-counts';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asCount, asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, reasoningParts } from '../../wire/parts';
import { ThreadBuilder } from '../thread-builder';
import { newItem, type Item } from '../transcript';
import { usageFromUncached } from '../../wire/usage';

/** Entries that never reach the model. */
const BOOKKEEPING = new Set<unknown>([
  'session',
  'model_change',
  'thinking_level_change',
  'custom',
  'label',
  'session_info',
]);

interface SessionFile {
  entries: readonly JsonObject[];
  gaps: readonly number[];
}

function usageOf(message: JsonObject): Usage | undefined {
  const { input, output, cacheRead, cacheWrite } = asObject(message.usage);
  return usageFromUncached({ input, output, cacheRead, cacheWrite });
}

/** From version 2 the entries form a tree, and the last one is on the branch in use. */
function currentBranch(entries: readonly JsonObject[]): JsonObject[] {
  const byId = new Map<unknown, JsonObject>();
  const parents = new Map<JsonObject, JsonObject | undefined>();
  let previous: JsonObject | undefined;
  for (const entry of entries) {
    if (entry.type === 'session') continue;
    // With no parent to be found, as in version 1 or after a damaged line, the order in the file counts.
    parents.set(entry, entry.parentId === null ? undefined : (byId.get(entry.parentId) ?? previous));
    if (entry.id) byId.set(entry.id, entry);
    previous = entry;
  }
  return [...lineage(previous, parents)].reverse();
}

/** A command that the user ran. The model gets it as a user message. */
function shellText({ command, output, exitCode, truncated, fullOutputPath }: JsonObject): string {
  const notes = [
    exitCode ? `Command exited with code ${asId(exitCode)}` : '',
    truncated && fullOutputPath ? `[Output truncated. Full output: ${asString(fullOutputPath)}]` : '',
  ];
  return [`Ran \`${asString(command)}\`\n${asString(output)}`, ...notes.filter(Boolean)].join('\n\n');
}

function addResponse(thread: ThreadBuilder, message: JsonObject, unknown: NoteUnknown): void {
  thread.response({ model: asString(message.model), usage: usageOf(message) });
  for (const part of asObjects(message.content)) {
    if (part.type === 'text') thread.assistant(asString(part.text));
    else if (part.type === 'toolCall') thread.call(asId(part.id), asString(part.name), part.arguments);
    else if (part.type === 'thinking') {
      const text = part.redacted ? '' : asString(part.thinking);
      thread.reasoning(reasoningParts(text, text ? undefined : part.thinkingSignature));
    } else unknown(part.type);
  }
  if (message.stopReason === 'aborted') thread.interrupt();
}

function addMessage(thread: ThreadBuilder, message: JsonObject, unknown: NoteUnknown): void {
  switch (message.role) {
    case 'assistant':
      return addResponse(thread, message, unknown);
    case 'toolResult': {
      const details = { failed: message.isError === true, tool: asString(message.toolName) };
      return void thread.result(asId(message.toolCallId), readParts(message.content), details);
    }
    case 'user':
    case 'custom':
    case 'hookMessage':
      return void thread.user(readParts(message.content));
    case 'bashExecution':
      return void thread.user(message.excludeFromContext ? '' : shellText(message));
    default:
      return unknown(message.role);
  }
}

/**
 * The entries that a compaction keeps. Version 1 gives a place in the file, where the header is 0 and
 * damaged lines count. If the first kept entry was a damaged line, the tail starts with the next.
 */
function keptTail(
  compaction: JsonObject,
  before: JsonObject[],
  { entries, gaps }: SessionFile,
): JsonObject[] {
  const { firstKeptEntryId: id, firstKeptEntryIndex: index } = compaction;
  const lostBefore = gaps.filter((gap, earlierGaps) => gap + earlierGaps < asCount(index)).length;
  const placed = entries[asCount(index) - lostBefore];
  const first = before.findIndex((entry) =>
    id ? entry.id === id || entry.parentId === id : entry === placed,
  );
  if (first < 0) return [];
  // pi never cuts between a call and its result. If the tail starts at a result, the file was edited: go back to the
  // call.
  const { toolCallId } = asObject(before[first].message);
  const isCall = (entry: JsonObject, place: number): boolean =>
    place < first && asObjects(asObject(entry.message).content).some((part) => part.id === toolCallId);
  const call = toolCallId ? before.findLastIndex(isCall) : -1;
  return before.slice(call < 0 ? first : call);
}

function readBranch(file: SessionFile, unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  const branch = currentBranch(file.entries);
  const sent = new Map<JsonObject, Item[]>();
  thread.title = asString(file.entries.findLast(({ type }) => type === 'session_info')?.name);
  thread.project = asString(file.entries.find(isHeader)?.cwd);
  const kept = new Set(branch);
  for (const entry of file.entries) {
    const message = asObject(entry.message);
    if (kept.has(entry) || message.role !== 'assistant') continue;
    thread.abandon(entry.timestamp, { model: asString(message.model), usage: usageOf(message) });
  }

  branch.forEach((entry, index) => {
    const message = asObject(entry.message);
    const size = thread.at(entry.timestamp).window.length;
    if (entry.type === 'compaction') {
      const tail = keptTail(entry, branch.slice(0, index), file).flatMap((kept) => sent.get(kept) ?? []);
      const summary = newItem('summary', asString(entry.summary));
      return thread.rewrite('compact', 'pi compacted the history.', [summary, ...tail]);
    }
    if (entry.type === 'message') addMessage(thread, message, unknown);
    else if (entry.type === 'custom_message') thread.user(readParts(entry.content));
    else if (entry.type === 'branch_summary') thread.summary(asString(entry.summary));
    else if (!BOOKKEEPING.has(entry.type)) unknown(entry.type);

    if (message.stopReason === 'aborted' || message.stopReason === 'error') {
      thread.rewrite(
        'rewrite',
        'pi does not send back a response that was cut short.',
        thread.window.slice(0, size),
      );
    }
    sent.set(entry, thread.window.slice(size));
  });
  return thread;
}

function tallyFile(entries: readonly JsonObject[]): Tally {
  const tally = new Tally();
  for (const entry of entries) {
    const message = asObject(entry.message);
    if (entry.type === 'compaction') tally.compaction();
    if (message.role === 'toolResult') tally.result(message.toolCallId, readParts(message.content));
    if (message.role !== 'assistant') continue;
    tally.response(entry, usageOf(message));
    for (const part of asObjects(message.content)) if (part.type === 'toolCall') tally.call(part.id);
  }
  return tally;
}

const isHeader = ({ type, id, cwd }: JsonObject): boolean => type === 'session' && !!id && cwd !== undefined;

/**
 * A message alone identifies the format, as the header may be damaged. Its role or `stopReason` rules out other agents.
 */
const isMessage = ({ type, message, timestamp }: JsonObject): boolean =>
  type === 'message' &&
  !!timestamp &&
  isObject(message) &&
  (message.role === 'toolResult' || 'stopReason' in message);

export const pi: Importer = {
  format: 'pi',
  name: 'pi',
  detect: (records) => records.some((record) => isHeader(record) || isMessage(record)),
  read: (entries, unknown, gaps = []) => ({
    threads: [readBranch({ entries, gaps }, unknown)],
    counts: tallyFile(entries).counts,
  }),
};
