import { isObject } from '../../core/text/json';
import { addAssistantBlocks, addUserBlocks } from '../../wire/anthropic';
import type { NoteUnknown } from '../../wire/api';
import { asId, asObject, asString, type JsonObject } from '../../wire/fields';
import { blocksOf, readParts } from '../../wire/parts';
import type { Importer } from '../importer';
import { absorbSidecars, splitAt } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';

const BOOKKEEPING = new Set<unknown>(['session_start', 'session_end', 'todo_state']);

const isStart = (record: JsonObject): boolean =>
  record.type === 'session_start' &&
  typeof record.id === 'string' &&
  ('title' in record || 'owner' in record);

/** These identify the format if the first line is damaged. */
const isOwnRecord = (record: JsonObject): boolean =>
  (record.type === 'todo_state' && 'messageIndex' in record) ||
  (record.type === 'agent_turn_outcome' && 'turnId' in record);

/** The file `<session>.settings.json`. In older versions, only it names the model. */
const isSettings = (record: JsonObject): boolean =>
  'assistantActiveTimeMs' in record || ('autonomyMode' in record && isObject(record.tokenUsage));

function addMessage(thread: ThreadBuilder, { id, message }: JsonObject, unknown: NoteUnknown): void {
  const { role, content, modelId, visibility } = asObject(message);
  const blocks = blocksOf(content);
  if (visibility === 'user_only' && !blocks.some(({ type }) => type === 'tool_result')) return;
  if (role === 'assistant') {
    thread.response({ id: asId(id), model: asString(modelId) });
    addAssistantBlocks(thread, blocks, unknown);
    for (const block of blocks.filter(({ name }) => name === 'Task')) {
      thread.links.push({ child: `droid ${asId(block.id)}`, call: thread.findCall(asId(block.id)) });
    }
  } else if (role === 'system') thread.system(readParts(content));
  else addUserBlocks(thread, blocks);
}

function readSession(records: readonly JsonObject[], unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  const start = records.find(isStart) ?? {};
  thread.title = asString(start.sessionTitle).replace(/^New Session$/, '') || asString(start.title);
  thread.project = asString(start.cwd);
  thread.model = asString(records.find(isSettings)?.model);
  thread.parentKey = asString(start.callingSessionId);
  thread.keys.push(asString(start.id));
  if (start.callingToolUseId) thread.keys.push(`droid ${asId(start.callingToolUseId)}`);
  /** How many entries the thread had when each message ended. */
  const ends = new Map<unknown, number>();
  for (const record of records) {
    thread.at(record.timestamp);
    if (record.type === 'message') {
      addMessage(thread, record, unknown);
      ends.set(record.id, thread.entries.length);
    } else if (record.type === 'compaction_state') {
      // The anchor is the last message that the summary stands for.
      const keep = thread.itemsSince(ends.get(asObject(record.anchorMessage).id) ?? Infinity);
      const summary = asString(record.summaryText);
      // A compaction may also go on in a new file, which then opens with the summary.
      if (thread.window.length === 0) thread.summary(summary);
      else thread.compact({ summary, keep });
    } else if (record.type === 'agent_turn_outcome') {
      if (record.reason === 'cancelled') thread.interrupt();
    } else if (!BOOKKEEPING.has(record.type) && !isSettings(record)) unknown(record.type);
  }
  return thread;
}

export const droid: Importer = {
  format: 'droid',
  name: 'Droid',
  detect: (records) => records.some((record) => isStart(record) || isSettings(record) || isOwnRecord(record)),
  relate: (files) =>
    absorbSidecars(files, isSettings, (name) => name.replace(/\.(jsonl|settings\.json)$/, '')),
  read: (records, unknown) => ({
    threads: splitAt(records, isStart).map((session) => readSession(session, unknown)),
  }),
};
