import type { Database, PreparedStatement, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { InputError, messageOf } from '../../text/errors';
import { plural } from '../../text/format';
import { parseJson } from '../../text/json';
import { clip } from '../../text/strings';
import { OutOfTime, type Deadline } from '../deadline';
import { linearPattern } from '../grep/linear-pattern';
import type { Pattern } from '../grep/pattern';
import { loadSqlite } from './load-sqlite';
import { quoted, RecordsTable, type RecordBatch } from './records-table';

/** The memory that a query may use, apart from the table and the space to sort it. */
const WORKING_BYTES = 128e6;
/**
 * The longest value that a query may build. The whole of it is sent from the sandbox, even if only a part is
 * shown.
 */
const VALUE_BYTES = 4e6;
const STEPS_BETWEEN_CHECKS = 1000;

const NOTHING_MORE = /^(?:[\s;]|--[^\n]*(?:\n|$)|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;
const ONLY_SELECT = 'Only one read-only SELECT is allowed.';

export interface SqlRow {
  /** Each as JSON. */
  values: string[];
  line?: number;
}

/** One payload's records in a SQLite of their own, whose memory is freed with this object. */
export class RecordsDatabase {
  private deadline?: Deadline;

  static async load(batches: AsyncIterable<RecordBatch>): Promise<RecordsDatabase> {
    const sqlite = await loadSqlite();
    const db = new sqlite.oo1.DB(':memory:');
    const table = new RecordsTable(db);
    for await (const batch of batches) table.insert(batch);
    return new RecordsDatabase(sqlite, db, table);
  }

  private constructor(
    private readonly sqlite: Sqlite3Static,
    private readonly db: Database,
    private readonly table: RecordsTable,
  ) {
    this.addRegexp();
    this.setLimits();
    this.forbidWrites();
  }

  get records(): number {
    return this.table.records;
  }

  /** Calls `visit` for each row, which is converted only if read. Returns the names of the columns. */
  select(sql: string, deadline: Deadline, visit: (read: () => SqlRow) => void): string[] {
    const { capi } = this.sqlite;
    this.deadline = deadline;
    const statement = this.prepare(sql);
    try {
      const isAlone = NOTHING_MORE.test(sql.slice(capi.sqlite3_sql(statement).length));
      if (!isAlone || !capi.sqlite3_stmt_readonly(statement)) throw new InputError(ONLY_SELECT);
      const columns = statement.getColumnNames();
      const read = (): SqlRow => this.readRow(statement, columns);
      let status: number;
      while ((status = capi.sqlite3_step(statement)) === capi.SQLITE_ROW) visit(read);
      if (status !== capi.SQLITE_DONE) throw this.fault();
      return columns;
    } finally {
      statement.finalize();
    }
  }

  private prepare(sql: string): PreparedStatement {
    if (NOTHING_MORE.test(sql)) throw new InputError(`There is no statement. ${this.schema()}`);
    try {
      return this.db.prepare(sql);
    } catch {
      throw this.fault();
    }
  }

  private readRow(statement: PreparedStatement, columns: string[]): SqlRow {
    const { capi } = this.sqlite;
    const values = columns.map((_, index) => capi.sqlite3_column_js(statement, index));
    const line = this.table.hasLineNumbers ? values[columns.indexOf('line')] : undefined;
    return {
      values: values.map(toJson),
      line: typeof line === 'number' && Number.isInteger(line) ? line : undefined,
    };
  }

  private fault(): Error {
    const { capi } = this.sqlite;
    switch (capi.sqlite3_errcode(this.db)) {
      case capi.SQLITE_AUTH:
        return new InputError(ONLY_SELECT);
      case capi.SQLITE_NOMEM:
        return new InputError(
          'The query ran out of memory. Filter or group the rows before sorting or joining.',
        );
      case capi.SQLITE_TOOBIG:
        return new InputError('The query built too long a value. Return rows, or cut values with substr().');
      default:
        if (this.deadline?.hasPassed()) return new OutOfTime();
        return new InputError(
          `SQL error: ${clip(capi.sqlite3_errmsg(this.db), 300).replace(/\.$/, '')}. ${this.schema()}`,
        );
    }
  }

  private schema(): string {
    const names = this.table.columns.map((name) => (/^[a-z_]\w*$/i.test(name) ? name : quoted(name)));
    return `The table is records(${names.join(', ')}).`;
  }

  /** SQLite has the operator `text REGEXP 'pattern'`, but no function behind it. */
  private addRegexp(): void {
    let last: { source: string; deadline: Deadline; pattern: Pattern } | undefined;
    this.db.createFunction('regexp', (_context, source, text) => {
      const { deadline } = this;
      if (source === null || text === null || !deadline) return null;
      try {
        if (last?.source !== String(source) || last.deadline !== deadline) {
          last = {
            source: String(source),
            deadline,
            pattern: linearPattern(String(source), false, deadline),
          };
        }
        return last.pattern.find(String(text), 0) ? 1 : 0;
      } catch (error) {
        throw new this.sqlite.SQLite3Error(messageOf(error));
      }
    });
  }

  private setLimits(): void {
    const { capi } = this.sqlite;
    const { db } = this;
    const tableBytes =
      Number(db.selectValue('PRAGMA page_count')) * Number(db.selectValue('PRAGMA page_size'));
    db.exec(`PRAGMA hard_heap_limit = ${Math.ceil(tableBytes * 2.5 + WORKING_BYTES)}`);
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LENGTH, Math.max(VALUE_BYTES, this.table.longest * 3));
    capi.sqlite3_progress_handler(db, STEPS_BETWEEN_CHECKS, () => (this.deadline?.hasPassed() ? 1 : 0), 0);
  }

  private forbidWrites(): void {
    const { capi } = this.sqlite;
    const reads: number[] = [
      capi.SQLITE_SELECT,
      capi.SQLITE_READ,
      capi.SQLITE_FUNCTION,
      capi.SQLITE_RECURSIVE,
    ];
    const isRead = (action: number, name: string | 0): boolean =>
      reads.includes(action) || (action === capi.SQLITE_PRAGMA && name === 'table_info');
    capi.sqlite3_set_authorizer(
      this.db,
      (_, action, name) => (isRead(action, name) ? capi.SQLITE_OK : capi.SQLITE_DENY),
      0,
    );
  }
}

function toJson(value: unknown): string {
  if (value instanceof Uint8Array) return `"(blob of ${plural(value.length, 'byte')}; use hex() or json())"`;
  return typeof value === 'string' && !isNestedJson(value) ? JSON.stringify(value) : String(value);
}

/** Nested JSON is shown unquoted, because escaping each of its quotes would cost a token. */
const isNestedJson = (text: string): boolean =>
  /^[[{]/.test(text) && !text.includes('\n') && parseJson(text) !== undefined;
