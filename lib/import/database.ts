// OpenCode and Goose keep all their sessions in one SQLite file. It is read from a copy in memory, and restated as the
// JSON that each agent's own export command writes. No other table is read: OpenCode keeps its keys in the same file.

import type { Database } from '@sqlite.org/sqlite-wasm';
import { pause } from '../core/payload/pause';
import { loadSqlite } from '../core/retrieval/sql/load-sqlite';
import { parseJson } from '../core/text/json';
import { asId, asString, type JsonObject } from '../wire/fields';

interface Schema {
  /** The newest first, since the first run is the one that opens. */
  sessions: string;
  /** Each message of the session `?`, as JSON. */
  messages: string;
  describe(session: JsonObject): JsonObject;
  messagesField: string;
}

/** A row that is not JSON is reported as a record of an unknown type. */
const json = (column: string): string =>
  `json(iif(json_valid(${column}), ${column}, '{"type":"damaged row","role":"damaged row"}'))`;

const OPENCODE: Schema = {
  sessions: 'SELECT * FROM session ORDER BY time_updated DESC',
  messages: `SELECT json_object('info', json_set(${json('m.data')}, '$.id', m.id), 'parts', json((
      SELECT json_group_array(json_set(${json('p.data')}, '$.id', p.id) ORDER BY p.id) FROM part p WHERE p.message_id = m.id
    ))) FROM message m WHERE m.session_id = ? ORDER BY m.time_created, m.id`,
  describe: ({ id, parent_id: parentID, title, directory, revert }) => ({
    info: { id, parentID, title, directory, revert: parseJson(asString(revert)) },
  }),
  messagesField: 'messages',
};

const goose = (metadata: string): Schema => ({
  sessions: 'SELECT * FROM sessions ORDER BY updated_at DESC',
  messages: `SELECT json_object('role', role, 'created', created_timestamp, 'content', ${json('content_json')},
      'metadata', ${json(`coalesce(${metadata}, '{}')`)}) FROM messages WHERE session_id = ? ORDER BY created_timestamp, id`,
  describe: ({ id, name, description, working_dir, parent_session_id, model_config_json: config }) => ({
    ...{ id, name, description, working_dir, parent_session_id },
    model_config: parseJson(asString(config)),
  }),
  messagesField: 'conversation',
});

function schemaOf(db: Database): Schema | undefined {
  const has = (table: string, column: string): boolean =>
    !!db.selectValue('SELECT 1 FROM pragma_table_info(?) WHERE name = ?', [table, column]);
  if (has('part', 'message_id') && has('message', 'data') && has('session', 'slug')) return OPENCODE;
  if (!has('messages', 'content_json') || !has('sessions', 'working_dir')) return undefined;
  // Goose's first databases have no metadata.
  return goose(has('messages', 'metadata_json') ? 'metadata_json' : 'NULL');
}

/**
 * A line for each session, or undefined if the database is some other program's. `log` is its `-wal` file, which holds
 * the newest changes until the agent exits. `onBytes` may throw, to stop the work.
 */
export async function sessionsIn(
  database: Blob,
  log: Blob | undefined,
  onBytes: (bytes: number) => void,
): Promise<Blob | undefined> {
  const { capi, oo1 } = await loadSqlite();
  capi.sqlite3_js_posix_create_file('/copy', await database.arrayBuffer());
  if (log?.size) capi.sqlite3_js_posix_create_file('/copy-wal', await log.arrayBuffer());
  const db = new oo1.DB('/copy', 'w');
  try {
    // This build has no shared memory, without which SQLite reads a log only in this mode.
    db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF');
    const schema = schemaOf(db);
    if (!schema) return undefined;
    const lines: Blob[] = [];
    for (const session of db.selectObjects(schema.sessions)) {
      const messages = db.selectValues(schema.messages, [asId(session.id)]).map(asString);
      const head = JSON.stringify(schema.describe(session)).slice(0, -1);
      const line = new Blob([`${head},"${schema.messagesField}":[${messages.join(',')}]}\n`]);
      onBytes(line.size);
      lines.push(line);
      await pause();
    }
    return new Blob(lines);
  } finally {
    db.close();
  }
}
