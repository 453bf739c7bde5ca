// Qwen Code links its records as Claude Code does, but its messages are the Gemini API's.

import type { FileCounts, Usage } from '../../core/session/events';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts } from '../../wire/parts';
import { usageOf } from '../../wire/usage';
import { lineage } from '../branches';
import { countThreads } from '../file-counts';
import type { FileRecords, Importer } from '../importer';
import { addContent, type PartReader } from '../mixed-content';
import { followRequest, itemsOf } from '../snapshots';
import { ThreadBuilder } from '../thread-builder';
import type { Response } from '../transcript';
import { readGeminiPart } from './gemini-cli';

const partsIn = (message: unknown): JsonObject[] => asObjects(asObject(message).parts);

/** Unlike Gemini CLI, it sends the model's thoughts back. */
const readPart: PartReader = (part) =>
  part.thought === true ? { kind: 'reasoning', body: asString(part.text) } : readGeminiPart(part);

/** Whether the output includes the thoughts depends on the provider, and shows in the total. */
function usageIn({ usageMetadata }: JsonObject): Usage | undefined {
  const { promptTokenCount, candidatesTokenCount, cachedContentTokenCount, totalTokenCount } =
    asObject(usageMetadata);
  const output = Math.max(
    asCount(candidatesTokenCount),
    asCount(totalTokenCount) - asCount(promptTokenCount),
  );
  return usageOf({ input: promptTokenCount, output, cacheRead: cachedContentTokenCount });
}

/** The call that writes a summary leaves only a record for the statistics. */
function summaryUsageIn({ systemPayload }: JsonObject): Usage | undefined {
  const event = asObject(asObject(systemPayload).uiEvent);
  if (!asString(event.prompt_id).startsWith('compress-')) return undefined;
  const {
    input_token_count: input,
    output_token_count: output,
    cached_content_token_count: cacheRead,
  } = event;
  return usageOf({ input, output, cacheRead });
}

/** The records that lead to the last one. A record whose parent was a damaged line follows the one before it. */
function activeRecords(records: readonly JsonObject[]): Set<JsonObject> {
  const byId = new Map<unknown, JsonObject>();
  const parents = new Map<JsonObject, JsonObject | undefined>();
  records.forEach((record, index) => {
    const parent = byId.get(record.uuid) ?? byId.get(record.parentUuid);
    parents.set(record, parent ?? (record.parentUuid === null ? undefined : records[index - 1]));
    byId.set(record.uuid ?? record, record);
  });
  return lineage(records.at(-1), parents);
}

/** The record holds the whole new history, whose first message is the summary. */
function compress(thread: ThreadBuilder, { systemPayload }: JsonObject, usage: Usage | undefined): void {
  const [summary, ...rest] = asObjects(asObject(systemPayload).compressedHistory);
  if (!summary) return;
  const history = itemsOf((scratch) => {
    scratch.summary(readParts(summary.parts));
    for (const { role, parts } of rest)
      addContent(scratch, role === 'model' ? 'assistant' : 'user', parts, readPart);
  });
  const before = thread.entries.length;
  followRequest(thread, history);
  const edit = thread.entries.at(before);
  if (edit?.type === 'edit') edit.summaryUsage = usage;
}

function linkSubAgents(thread: ThreadBuilder, { sessionId, message }: JsonObject): void {
  for (const { functionCall } of partsIn(message)) {
    const { id, args } = asObject(functionCall);
    const kind = asString(asObject(args).subagent_type);
    if (kind)
      thread.links.push({ child: `${asId(sessionId)} ${kind}-${asId(id)}`, call: thread.findCall(asId(id)) });
  }
}

function readSession(records: readonly JsonObject[], unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  const [{ sessionId, agentId, cwd, model }] = records;
  thread.project = asString(cwd);
  thread.model = asString(model);
  thread.keys.push([sessionId, agentId].map(asId).join(' ').trim());
  if (agentId) thread.parentKey = asId(sessionId);
  const active = activeRecords(records);
  let step: Response | undefined;
  let summaryUsage: Usage | undefined;
  for (const record of records) {
    const { type, subtype, message } = record;
    const call = { id: asId(record.uuid), model: asString(record.model), usage: usageIn(record) };
    if (subtype === 'custom_title') thread.title = asString(asObject(record.systemPayload).customTitle);
    if (!active.has(record)) {
      if (call.usage) thread.abandon(record.timestamp, call);
      continue;
    }
    thread.at(record.timestamp);
    thread.contextWindow = asCount(record.contextWindowSize) || thread.contextWindow;
    if (type === 'assistant') {
      // A sub-agent's response is several records, of which only the first has usage.
      if (!step || call.usage) step = thread.response(call);
      addContent(thread, 'assistant', partsIn(message), readPart);
      linkSubAgents(thread, record);
    } else if (type === 'user' || type === 'tool_result') {
      step = undefined;
      addContent(thread, 'user', partsIn(message), readPart);
    } else if (type !== 'system') unknown(type);
    else if (subtype === 'chat_compression') compress(thread, record, summaryUsage);
    else summaryUsage = summaryUsageIn(record) ?? summaryUsage;
  }
  return thread;
}

/** A sub-agent's file does not name its model, but its parent's statistics do. */
function withModels<File extends FileRecords>(files: readonly File[]): File[] {
  const models = new Map<string, unknown>();
  for (const { systemPayload } of files.flatMap(({ records }) => records)) {
    const { prompt_id: prompt, model } = asObject(asObject(systemPayload).uiEvent);
    if (model) models.set(asString(prompt).replace(/#\d+$/, ''), model);
  }
  return files.map((file) => {
    const [first] = file.records;
    const model = models.get(`${asId(first.sessionId)}#${asId(first.agentId)}`);
    return model ? { ...file, records: file.records.with(0, { model, ...first }) } : file;
  });
}

/** The whole file counts, rewound turns included. */
function countTools(records: readonly JsonObject[]): Partial<FileCounts> {
  const parts = records.flatMap(({ message }) => partsIn(message));
  const count = (field: string): number => parts.filter((part) => part[field]).length;
  return { toolCalls: count('functionCall'), toolResults: count('functionResponse') };
}

const isRecord = (record: JsonObject): boolean =>
  typeof record.sessionId === 'string' && 'parentUuid' in record && partsIn(record.message).length > 0;

export const qwenCode: Importer = {
  format: 'qwen-code',
  name: 'Qwen Code',
  detect: (records) => records.some(isRecord),
  relate: withModels,
  read(records, unknown) {
    const sessions = new Map<string, JsonObject[]>();
    for (const record of records) {
      const key = `${asId(record.sessionId)} ${asId(record.agentId)}`;
      if (!record.uuid) unknown(record.type);
      else if (!sessions.get(key)?.push(record)) sessions.set(key, [record]);
    }
    const threads = [...sessions.values()].map((session) => readSession(session, unknown));
    const abandoned = threads.flatMap((thread) => thread.abandoned).length;
    return {
      threads,
      counts: { ...countTools(records), modelCalls: (countThreads(threads).modelCalls ?? 0) + abandoned },
    };
  },
};
