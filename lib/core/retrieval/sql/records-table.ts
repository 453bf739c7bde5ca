import type { Database } from '@sqlite.org/sqlite-wasm';
import { isoDate } from '../../digest/fields/dates';
import { isObject } from '../../text/json';
import { recordsJson, type PayloadRecordRow } from '../records';

/** Fields beyond this many go into one JSON column, so that records with endless keys still load. */
const MAX_COLUMNS = 200;
const OTHER_FIELDS = 'other_fields';
const ROWS_PER_INSERT = 2000;
/** SQLite stores true as 1, so the column's declared type says what was meant. `BLOB` keeps it from converting values. */
export const BOOLEAN = 'BOOLEAN BLOB';
const DECLARED_TYPES: Record<string, string> = { number: 'NUMERIC', boolean: BOOLEAN };

type Fields = Record<string, unknown>;
export type RecordBatch = readonly PayloadRecordRow[];

/** The table `records`. It has a column for each top-level field, added when that field first appears. */
export class RecordsTable {
  readonly columns = ['line'];
  records = 0;
  /** Whether `line` is where a record is in the payload, and not a field that means something else. */
  hasLineNumbers = true;
  /** No stored value has more UTF-16 units than this. */
  longest = 0;
  private readonly affinities = ['NUMERIC'];
  private readonly columnOfField = new Map([['line', 0]]);

  constructor(private readonly db: Database) {
    db.exec('CREATE TABLE records (line NUMERIC)');
    db.createFunction('iso_date', (_context, value, first) => isoDate(value, first), { deterministic: true });
  }

  insert(batch: RecordBatch): void {
    for (let at = 0; at < batch.length; at += ROWS_PER_INSERT)
      this.insertSome(batch.slice(at, at + ROWS_PER_INSERT));
  }

  /** Rows cross into WebAssembly as one JSON text: binding each value is several times slower. */
  private insertSome(batch: RecordBatch): void {
    const rows = recordsJson(
      batch.map(({ line, value }) => this.rowOf(line, fieldsOf(value), batch)),
      (value) => (isTooLong(value) ? `"${value}"` : String(value)),
    );
    const values = this.columns.map((_, index) => `value->>${index}`).join(', ');
    this.db.exec({ sql: `INSERT INTO records SELECT ${values} FROM jsonb_each(jsonb(?))`, bind: [rows] });
    this.records += batch.length;
    this.longest = Math.max(this.longest, rows.length);
  }

  private rowOf(line: number, fields: Fields, batch: RecordBatch): unknown[] {
    const row: unknown[] = [line];
    const others: [string, unknown][] = [];
    for (const field of Object.keys(fields)) {
      const column = this.columnOfField.get(field) ?? this.addField(field, batch);
      if (column === undefined) others.push([field, fields[field]]);
      else row[column] = fields[field];
      if (column && isTooLong(fields[field]) && this.affinities[column] === 'NUMERIC') this.makeText(column);
    }
    if (others.length > 0) {
      if (this.columns.length === MAX_COLUMNS) this.addColumn(OTHER_FIELDS, '');
      row[MAX_COLUMNS] = Object.fromEntries(others);
    }
    if (row[0] !== line) this.hasLineNumbers = false;
    return row;
  }

  private addField(field: string, batch: RecordBatch): number | undefined {
    if (this.columns.length >= MAX_COLUMNS) return undefined;
    const types = new Set(batch.map(({ value }) => typeof (fieldsOf(value)[field] ?? undefined)));
    types.delete('undefined');
    if (types.delete('bigint')) types.add('number');
    // With this affinity, status = '500' finds the number 500.
    this.addColumn(field, DECLARED_TYPES[[...types].join()] ?? '');
    this.columnOfField.set(field, this.columns.length - 1);
    return this.columns.length - 1;
  }

  private addColumn(field: string, affinity: string): void {
    const base = field.toWellFormed().replaceAll('\0', '') || 'column';
    const isTaken = (name: string): boolean =>
      this.columns.some((taken) => taken.toLowerCase() === name.toLowerCase());
    let name = base;
    for (let copy = 2; isTaken(name); copy++) name = `${base}_${copy}`;
    this.db.exec(`ALTER TABLE records ADD COLUMN ${quoted(name)} ${affinity}`);
    this.columns.push(name);
    this.affinities.push(affinity);
  }

  /** A numeric column would round an integer of over 64 bits. SQLite cannot change a column's type in place. */
  private makeText(column: number): void {
    this.affinities[column] = 'TEXT';
    const columns = this.columns.map((name, index) => `${quoted(name)} ${this.affinities[index]}`);
    this.db.exec(`ALTER TABLE records RENAME TO earlier; CREATE TABLE records (${columns.join()});
      INSERT INTO records SELECT * FROM earlier; DROP TABLE earlier`);
  }
}

const isTooLong = (value: unknown): boolean =>
  typeof value === 'bigint' && value !== BigInt.asIntN(64, value);

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : { value });

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
