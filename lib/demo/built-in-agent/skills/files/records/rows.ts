// Fetches rows that meet a plan's conditions, and writes them out.
import { formatInteger, plural } from '../../../../../core/text/format';
import { oneLine } from '../../../../../core/text/strings';
import type { Work } from '../../../skill';
import type { Condition } from '../question/plan';
import type { OpenFile } from './open-file';
import { isAboutTime, ownWords, type Cell, type Field, type Table } from './table';

export const MOST_ROWS = 30;
const LINE_LENGTH = 260;
const MOST_FIELDS = 16;
const CELL_LENGTH = 120;

/** The rows that a question is about. */
export interface Scope {
  file: OpenFile;
  table: Table;
  conditions: Condition[];
}

export const whereOf = ({ conditions }: Scope, ...more: string[]): string => {
  const tests = [...conditions.map(({ sql }) => sql), ...more];
  return `FROM records${tests.length > 0 ? ` WHERE ${tests.join(' AND ')}` : ''}`;
};

/** " where status is “failed”", or " containing “timeout”". */
function chosenBy({ table, conditions }: Scope): string {
  const words = conditions.map((condition) => condition.words).join(' and ');
  return words && `${table.unit === 'line' ? '' : ' where'} ${words}`;
}

/** "3 rows where status is “failed”". */
export const counted = (scope: Scope, count: number): string =>
  (count === 0 ? `no ${scope.table.unit}s` : plural(count, scope.table.unit)) + chosenBy(scope);

/** "the rows of orders.csv where status is “failed”". */
export const described = (scope: Scope): string =>
  `the ${scope.table.unit}s of ${scope.file.name}${chosenBy(scope)}`;

/** The same, or just the file's name if all its rows are meant. */
export const within = (scope: Scope): string =>
  scope.conditions.length > 0 ? described(scope) : scope.file.name;

/** A sum or a mean, without the noise in a double's last digits. */
export function figure(value: Cell, decimals = 6): string {
  if (typeof value !== 'number') return value === null ? 'none' : String(value);
  const precision =
    Math.abs(value) < 1 ? { maximumSignificantDigits: decimals } : { maximumFractionDigits: decimals };
  return value.toLocaleString('en-US', precision);
}

export const cellText = (value: Cell): string =>
  value === null || value === '' ? '(empty)' : oneLine(String(value), CELL_LENGTH);

/** All of a narrow table's columns. Of a wide one: what names a row, what was asked about, and when it happened. */
function fieldsToShow({ table, conditions }: Scope, asked: Field[]): { shown: Field[]; isAll: boolean } {
  const own = table.fields.filter(({ partOfDate }) => !partOfDate);
  const leaves = own.filter(
    ({ name }) => !own.some((other) => other.depth > 0 && other.name.startsWith(`${name}.`)),
  );
  if (leaves.length <= MOST_FIELDS) return { shown: leaves, isAll: true };
  const wanted = [...asked, ...conditions.flatMap(({ field }) => field ?? [])].map(({ name }) => name);
  const rank = (field: Field): number => {
    if (wanted.includes(field.name)) return 0;
    if (/(^| )(name|title|message|msg)$|^(id|number)$/.test(ownWords(field))) return 1 + field.depth * 1.5;
    return (
      (isAboutTime(field) ? 2 : field.type === 'nested' || /url$/.test(field.name) ? 9 : 3) + field.depth
    );
  };
  const chosen = leaves
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, Math.max(wanted.length, MOST_FIELDS / 2));
  return { shown: leaves.filter((field) => chosen.includes(field)), isAll: false };
}

interface Selection {
  /** SQL from FROM onwards. */
  from: string;
  why: string;
  asked?: Field[];
}

/** One line of text for each row, and then a note if some columns are left out. */
export function* quoteRows(scope: Scope, { from, why, asked = [] }: Selection): Work<string[]> {
  const { file, table } = scope;
  if (table.unit === 'line') {
    const phrase = scope.conditions
      .find((condition) => condition.phrase)
      ?.phrase?.text.toLowerCase()
      .replaceAll("'", "''");
    // A long line is shown from a little before the text that was looked for.
    const found = `instr(lower(text), '${phrase}')`;
    const text = phrase ? `iif(${found} > 180, '…' || substr(text, ${found} - 80), text)` : 'text';
    const rows = yield* file.query(`SELECT line, substr(trim(${text}), 1, ${LINE_LENGTH + 1}) ${from}`, why);
    return rows.map(({ line, cells }) => `L${line}: ${oneLine(String(cells[1]), LINE_LENGTH)}`);
  }
  const { shown, isAll } = fieldsToShow(scope, asked);
  const cells = shown.map(({ sql, type }) =>
    type === 'text' || type === 'nested' ? `substr(${sql}, 1, ${CELL_LENGTH + 1})` : sql,
  );
  const rows = yield* file.query(`SELECT line, ${cells.join(', ')} ${from}`, why);
  const lines = rows.map(({ line, cells }) => {
    const pairs = shown.flatMap(({ name }, at) =>
      cells[at + 1] === null && table.unit === 'record' ? [] : `${name}: ${cellText(cells[at + 1])}`,
    );
    return `${line && file.lines !== 1 ? `L${line}:` : '•'} ${pairs.join(' · ')}`;
  });
  return isAll || lines.length === 0
    ? lines
    : [...lines, `Only ${formatInteger(shown.length)} of the fields are shown.`];
}
