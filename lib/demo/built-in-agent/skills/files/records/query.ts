// Runs SQL on a file: through query_handle if it is behind a handle, and otherwise on the text in the window.
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { createDigester } from '../../../../../core/digest/create-digester';
import type { Digest } from '../../../../../core/digest/digest';
import { recordsIn } from '../../../../../core/retrieval/records';
import { RecordsTable } from '../../../../../core/retrieval/sql/records-table';
import { messageOf } from '../../../../../core/text/errors';
import { parseExact } from '../../../../../core/text/exact-json';
import { toUtf8 } from '../../../../../core/text/strings';
import { call } from '../../../retrieve';
import { DeadEnd, type Work } from '../../../skill';
import type { Cell } from './table';

export interface Row {
  /** Where it is in the file, if the query selected `line` and that is not one of the file's own columns. */
  line?: number;
  cells: Cell[];
}

/** Gives every row of a query's result, or else throws. */
export type Query = (sql: string, why: string) => Work<Row[]>;

const MOST_PAGES = 8;

export const queryOfHandle = (handle: string): Query =>
  function* (sql, why) {
    const rows: Row[] = [];
    let cursor: string | undefined;
    for (let page = 1; page <= MOST_PAGES; page++) {
      const args = { handle, sql, ...(cursor && { cursor }) };
      const reply = yield* call({
        tool: 'query_handle',
        args,
        why: cursor ? `${why.slice(0, -1)} (page ${page}).` : why,
      });
      cursor = /\nMore: .*"cursor":"([\d.]+)"[^\n]*$/.exec(reply)?.[1];
      // Such a cursor points into the middle of a row.
      if (cursor?.includes('.')) break;
      for (const [, line, json] of reply.matchAll(/\n(?:L(\d+): )?(\[[^\n]*)/g)) {
        rows.push({
          line: line ? Number(line) : undefined,
          cells: (parseExact(json, undefined, exactly) as unknown[]).map(toCell),
        });
      }
      if (!cursor) return rows;
    }
    throw new DeadEnd('The result is too long for the replies that I may get.');
  };

const exactly = (digits: string): Cell => (/^-?\d+$/.test(digits) ? BigInt(digits) : Number(digits));

/** query_handle writes a text that holds JSON without its quotes. */
const toCell = (value: unknown): Cell =>
  value !== null && typeof value === 'object'
    ? JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? String(inner) : inner))
    : (value as Cell);

let sqlite: Sqlite3Static | undefined;
/** The last text's table, since a skill's work is run again at every step. */
let latest: { text: string; db: InstanceType<Sqlite3Static['oo1']['DB']>; table: RecordsTable } | undefined;

/** Must be awaited before `queryOfText` is used. */
export async function loadSql(): Promise<void> {
  sqlite ??= await (await import('../../../../../core/retrieval/sql/load-sqlite')).loadSqlite();
}

export function digestOfText(text: string): Digest {
  const bytes = toUtf8(text);
  const digester = createDigester({ text: bytes, charset: 'utf-8' });
  digester.push(bytes);
  return digester.finish();
}

/** A model would work this out in its head. The same SQL on the same table gives the same answer as a handle would. */
export const queryOfText = (text: string, digest: Digest): Query =>
  // eslint-disable-next-line require-yield -- It makes no call, but must fit where one that does is expected.
  function* (sql) {
    if (latest?.text !== text) {
      const db = new sqlite!.oo1.DB(':memory:');
      const table = new RecordsTable(db);
      table.insert(recordsIn(toUtf8(text), digest));
      latest?.db.close();
      latest = { text, db, table };
    }
    try {
      const columnNames: string[] = [];
      const rows = latest.db.exec({ sql, columnNames, returnValue: 'resultRows' }) as Cell[][];
      const at = latest.table.hasLineNumbers ? columnNames.indexOf('line') : -1;
      return rows.map((cells) => ({ line: cells[at] as number | undefined, cells }));
    } catch (error) {
      throw new DeadEnd(`My query failed: ${messageOf(error)}`);
    }
  };
