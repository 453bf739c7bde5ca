import { addAssistantBlocks } from '../../wire/anthropic';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, readValue, type Parts } from '../../wire/parts';
import { usageFromUncached } from '../../wire/usage';
import { folderAt } from '../file-url';
import type { Importer } from '../importer';
import { ThreadBuilder } from '../thread-builder';

const STOPPED = new Set<unknown>(['cancelled', 'rejected-by-user']);

/** Amp stores a tool's own value, not the text that it made of it for the model. */
function resultOf({ status, result, error, reason }: JsonObject): Parts {
  if (status !== 'done') return readValue(asObject(error).message ?? error ?? reason ?? result ?? status);
  const { content, output, diff, isImage } = asObject(result);
  if (isImage) return readParts({ type: 'image', data: content });
  return readValue([content, output, diff].find((text) => typeof text === 'string') ?? result);
}

function addInput(thread: ThreadBuilder, { content, fileMentions }: JsonObject): void {
  const rest: unknown[] = [];
  for (const block of asObjects(content)) {
    const run = asObject(block.run);
    if (block.type === 'summary') {
      thread.compact({ summary: asString(asObject(block.summary).summary ?? block.summary) });
    } else if (block.type !== 'tool_result') rest.push(block);
    else if (run.status === 'done' || run.status === 'error' || STOPPED.has(run.status)) {
      const failed = run.status !== 'done' || !!asObject(run.result).exitCode;
      thread.result(asId(block.toolUseID), resultOf(run), { failed });
    }
  }
  const files = asObjects(asObject(fileMentions).files).filter(({ isImage }) => !isImage);
  thread.user(readParts([...rest, ...files.map((file) => file.content)]));
  if (asObjects(content).some(({ run }) => STOPPED.has(asObject(run).status))) thread.interrupt();
}

function addResponse(thread: ThreadBuilder, message: JsonObject, unknown: NoteUnknown): void {
  const usage = asObject(message.usage);
  thread.contextWindow = asCount(usage.maxInputTokens) || thread.contextWindow;
  thread.model = asString(usage.model) || thread.model;
  thread.at(usage.timestamp).response({
    usage: usageFromUncached({
      input: usage.inputTokens,
      output: usage.outputTokens,
      cacheRead: usage.cacheReadInputTokens,
      cacheWrite: usage.cacheCreationInputTokens,
    }),
  });
  const blocks = asObjects(message.content).filter(
    ({ type, text }) => type !== 'text' || asString(text).trim(),
  );
  addAssistantBlocks(thread, blocks, unknown);
  if (asObject(message.state).type === 'cancelled') thread.interrupt();
}

function readThread(record: JsonObject, unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder().at(record.created);
  thread.title = asString(record.title);
  thread.project = folderAt(asObjects(asObject(asObject(record.env).initial).trees).at(0)?.uri);
  // Only its traces say when the tools of a response ended.
  const traces = asObjects(asObject(record.meta).traces).filter(({ name }) => name === 'tools');
  const ends = new Map(traces.map(({ context, endTime }) => [asObject(context).messageId, endTime]));
  for (const message of asObjects(record.messages)) {
    if (message.role === 'assistant') {
      addResponse(thread, message, unknown);
      thread.at(ends.get(message.messageId));
    } else if (message.role === 'user' || message.role === 'info') {
      addInput(thread.at(asObject(message.meta).sentAt), message);
    } else unknown(message.role);
  }
  return thread;
}

const isThread = ({ id, v, messages }: JsonObject): boolean =>
  asString(id).startsWith('T-') &&
  asObjects(messages).some(
    ({ role, content, messageId }) => role && Array.isArray(content) && (v ?? messageId) !== undefined,
  );

export const amp: Importer = {
  format: 'amp',
  name: 'Amp',
  detect: (records) => records.some(isThread),
  read: (records, unknown) => ({ threads: records.map((record) => readThread(record, unknown)) }),
};
