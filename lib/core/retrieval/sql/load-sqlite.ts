import initSqlite, { type Sqlite3Static } from '@sqlite.org/sqlite-wasm';

/** A SQLite of its own, whose memory and files are freed with the result. */
export function loadSqlite(): Promise<Sqlite3Static> {
  // Otherwise a browser's SQLite would set up file systems that are never used.
  const vfs = { kvvfs: true, opfs: true, 'opfs-vfs': true, 'opfs-sahpool': true, 'opfs-wl': true };
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs } } });
  return initSqlite();
}
