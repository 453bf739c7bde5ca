// Cursor's agent transcripts. They hold what the user and the model wrote, but no results, usage or times.

import { addAssistantBlocks, addUserBlocks } from '../../wire/anthropic';
import type { NoteUnknown } from '../../wire/api';
import { asObject, asString, type JsonObject } from '../../wire/fields';
import { blocksOf, textOf } from '../../wire/parts';
import type { FileRecords, Importer } from '../importer';
import { withGaps } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';

/** Cursor writes this where it leaves out the model's reasoning. */
const REDACTED = /\s*\[REDACTED\]\s*$/;
const QUERY = /<user_query>([^]*?)(?:<\/user_query>|$)/;
const SUB_AGENT_FILE = /([^\\/]+)[\\/]subagents[\\/][^\\/]+$/;

const isMessage = ({ type, role, message }: JsonObject): boolean =>
  type === undefined &&
  (role === 'user' || role === 'assistant') &&
  Array.isArray(asObject(message).content) &&
  asObject(message).role === undefined;

function readSession(records: readonly JsonObject[], unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  let calls = 0;
  function respell(block: JsonObject): JsonObject {
    if (block.type === 'text') return { ...block, text: asString(block.text).replace(REDACTED, '') };
    return block.type === 'tool_use' ? { id: `call_${++calls}`, ...block } : block;
  }
  for (const record of records) {
    const { content, model } = asObject(record.message);
    if (record.role === 'assistant') {
      thread.response({ model: asString(model) });
      addAssistantBlocks(thread, blocksOf(content).map(respell), unknown);
    } else if (record.role === 'user') addUserBlocks(thread, blocksOf(content));
    else if (record.type === 'parent') thread.parentKey = asString(record.file);
    else if (record.type !== 'turn_ended') unknown(record.type ?? record.role);
    else if (record.status === 'aborted') thread.interrupt();
  }
  const first = thread.window.find(({ kind }) => kind === 'user');
  thread.title = (first && QUERY.exec(textOf(first))?.[1]) ?? '';
  return thread;
}

/** Only its place, `<session>/subagents/`, says whose sub-agent a file is. */
function withParent<File extends FileRecords>(file: File): File {
  const [, session] = SUB_AGENT_FILE.exec(file.name) ?? [];
  return session
    ? { ...file, records: [...file.records, { type: 'parent', file: `${session}.jsonl` }] }
    : file;
}

const describeGaps = (records: readonly JsonObject[]): string | false =>
  !records.some(({ message }) =>
    blocksOf(asObject(message).content).some(({ type }) => type === 'tool_result'),
  ) &&
  'Cursor does not record what its tools returned, so the real windows may have been far larger than these.';

export const cursor: Importer = {
  format: 'cursor',
  name: 'Cursor',
  detect: (records) => records.some(isMessage),
  relate: (files) => withGaps(files.map(withParent), describeGaps),
  read: (records, unknown) => ({ threads: [readSession(records, unknown)] }),
};
