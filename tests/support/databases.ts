import initSqlite from '@sqlite.org/sqlite-wasm';

/** The bytes of a database that `sql` makes, and of a write-ahead log that holds what `later` changed. */
export async function database(sql: string, later = '') {
  const { capi, oo1, wasm } = await initSqlite();
  const db = new oo1.DB('/test', 'c');
  db.exec(
    `PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; ${sql}; PRAGMA wal_checkpoint(TRUNCATE)`,
  );
  const file = capi.sqlite3_js_db_export(db);
  if (!later) return { file };

  db.exec(later);
  // The build has no way to read its own files, other than through the handle that SQLite holds.
  const [handle, size] = [wasm.alloc(8), wasm.alloc(8)];
  capi.sqlite3_file_control(db, 'main', capi.SQLITE_FCNTL_JOURNAL_POINTER, handle);
  const journal = new capi.sqlite3_file(wasm.peekPtr(handle));
  const methods = new capi.sqlite3_io_methods(journal['$pMethods']);
  wasm.functionEntry(methods['$xFileSize'])(journal.pointer, size);
  const length = Number(wasm.peek64(size));
  const bytes = wasm.alloc(length);
  wasm.functionEntry(methods['$xRead'])(journal.pointer, bytes, length, 0n);
  return { file, log: wasm.heap8u().slice(bytes, bytes + length) };
}

const text = (words: string) => `'{"type":"text","text":"${words}"}'`;

export const openCodeStore = () =>
  database(
    `CREATE TABLE session (id, parent_id, slug, directory, title, time_updated);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    INSERT INTO session VALUES
      ('s1', NULL, '', '/srv', 'Older', 1), ('s2', NULL, '', '/srv/farm', 'Newer', 2), ('s3', 's2', '', '/srv', 'Sub', 3);
    INSERT INTO message VALUES
      ('m3', 's2', 2, '{"role":"assistant"}'), ('m2', 's2', 1, '{"role":"user"}'),
      ('m1', 's1', 1, '{"role":"user"}'), ('m4', 's3', 1, '{"role":"user"}');
    INSERT INTO part VALUES
      ('p1', 'm1', ${text('Hello')}), ('p2', 'm2', ${text('Count the sheep')}), ('p4', 'm3', ${text('Two')}),
      ('p3', 'm3', ${text('One')}), ('p5', 'm3', '{"type":'), ('p6', 'm4', ${text('Pen 1')})`,
    `INSERT INTO part VALUES ('p7', 'm3', ${text('Only in the log')})`,
  );
