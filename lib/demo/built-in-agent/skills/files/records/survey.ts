// Learns a file's columns and values, so that the words of a question can be matched to them.
import { BOOLEAN, quoted } from '../../../../../core/retrieval/sql/records-table';
import { clip } from '../../../../../core/text/strings';
import type { Work } from '../../../skill';
import { wordsOf } from '../question/words';
import { partsOfDate, withDates } from './dates';
import type { OpenFile } from './open-file';
import type { Row } from './query';
import { BLANKS, isPerson, LEVEL, literal, ownWords, TIME, type Cell, type Field, type Table } from './table';

const FEW_VALUES = 12;
const MOST_FIELDS = 201;
const RECORD_UNITS: Record<string, Table['unit']> = { table: 'row', json: 'record', jsonl: 'record' };

const EPOCH_NAME = /^(time|timestamp|ts|date|created|updated)$| at$/;
const PLAIN_LIST = /^(data|items|results?|rows|records|entries|features|values?|list|hits)$/i;

/** Where a JSON document's records are, if not at its top. */
export const mainListOf = ({ summary }: OpenFile): string | undefined =>
  / in (?:array|object) (\S+?)\.(?: |$)/.exec(summary)?.[1];

export function* survey(file: OpenFile): Work<Table> {
  const { name, kind } = file;
  // users.json may hold a longer list of something else, and then that is what the records are.
  const list = mainListOf(file)?.replace(/^.*\./, '');
  const titles = [
    ...(list ? [list] : []),
    ...(list && !PLAIN_LIST.test(list) ? [] : [name.replace(/^.*\/|( \(\d+\))?\.\w+$/g, '')]),
  ];
  const isLog = !kind || kind === 'log' || kind === 'test-report';
  const text: Table = { unit: 'line', titles: [], columns: [], fields: isLog ? [LEVEL] : [], isLog };
  if (kind && !RECORD_UNITS[kind]) return text;

  const listed = yield* listColumns(file);
  // The table's first column is a line number, unless the file has a column called "line" itself.
  const columns = listed.slice(listed[0].line ? 1 : 0).map(({ cells }) => String(cells[0]));
  if (!kind && columns.join().startsWith('time,level,text')) return text;
  const booleans = listed.flatMap(({ cells: [column, type] }) => (type === BOOLEAN ? String(column) : []));
  const table = { unit: RECORD_UNITS[kind ?? 'table'], titles, columns, booleans, fields: [] };
  if (columns.length === 0) return table;
  const fields = yield* fieldsOf(table, file);
  return { ...table, fields: [...fields, ...partsOfDate(fields)] };
}

/** A log as a table of requests, if every line of it is one. */
export function* surveyRequests(file: OpenFile): Work<Table | undefined> {
  if (!(yield* listColumns(file)).some(({ cells }) => cells[0] === 'status')) return undefined;
  const others = yield* file.query(
    'SELECT line FROM records WHERE status IS NULL LIMIT 1',
    `I check that every line of ${file.name} is a request.`,
  );
  if (others.length > 0) return undefined;
  const table: Table = {
    unit: 'request',
    titles: [],
    columns: ['ip', 'method', 'path', 'status', 'bytes'],
    fields: [],
  };
  // The column is in UTC, but people mean the time that the log shows.
  const zone = "substr(text, instr(text, ']') - 5, 3) || ':' || substr(text, instr(text, ']') - 2, 2)";
  const fields = [...(yield* fieldsOf(table, file)), { ...TIME, sql: `datetime(time, ${zone})` }];
  return { ...table, columns: [...table.columns, 'time'], fields: [...fields, ...partsOfDate(fields)] };
}

const listColumns = ({ name, query }: OpenFile): Work<Row[]> =>
  query("SELECT name, type, 1 AS line FROM pragma_table_info('records')", `I list the columns of ${name}.`);

function* fieldsOf(table: Table, file: OpenFile): Work<Field[]> {
  const { columns } = table;
  const rows = yield* file.query(
    `${cellsOf(table, file)}, tally AS (SELECT at, path, v, count(*) AS n, CAST(v AS NUMERIC) = v AS is_number,
  lower(v) IN (${BLANKS}) AS is_blank FROM cells WHERE v IS NOT NULL GROUP BY 1, 2, 3)
SELECT at, path, CASE WHEN max(v GLOB '[[{]*' AND json_valid(v)) THEN 'nested'
  WHEN min(is_blank OR v LIKE '____-__-__%' AND julianday(v) NOT NULL) AND NOT min(is_blank) THEN 'date'
  WHEN sum(n * is_number) > sum(n * NOT (is_number OR is_blank)) THEN 'number' ELSE 'text' END,
 count(*) = (SELECT count(*) FROM records), max(typeof(v) = 'text'),
 iif(max(is_number), substr(max(v) FILTER (WHERE NOT (is_number OR is_blank)), 1, 30), NULL),
 iif(count(*) <= ${FEW_VALUES} AND max(length(v)) <= 30, json_group_array(v) FILTER (WHERE v <> ''), '[]'),
 max(is_number AND v GLOB '-*'), max(v IN ('true', 'false')),
 max(v GLOB '*[-/. ][12][0-9][0-9][0-9]*' OR v GLOB '[12]???/*') AND max(length(v)) < 32
FROM tally GROUP BY 1, 2 ORDER BY length(path) - length(replace(path, '.', '')), 1 LIMIT ${MOST_FIELDS}`,
    `I find out what each column of ${file.name} holds.`,
  );
  const found = rows.map(({ cells }) => fieldOf(table, cells));
  const empty = columns.flatMap((column, at) =>
    found.some((field) => field.name === column) ? [] : fieldOf(table, [at, '', 'text', 0, 0, null, '[]']),
  );
  const mayBeDates = found.filter((field, at) =>
    field.type === 'text' ? rows[at].cells[9] : field.type === 'number' && EPOCH_NAME.test(ownWords(field)),
  );
  return [...(yield* withDates(file, found, mayBeDates)), ...empty];
}

/** Adds to each field those of its values that the question holds, however many others it has. */
export function* withNamedValues(table: Table, file: OpenFile, question: string): Work<Table> {
  const spaced = ` ${clip(question, 500).replace(/["“”`(#=,]|(?<!\w)'/g, '$& ')} ${clip(question, 500)}`;
  // SQLite folds the case of English letters only.
  const forms = new Set([spaced.toLowerCase(), spaced.replace(/[A-Z]/g, (letter) => letter.toLowerCase())]);
  // People are called by one of their names.
  const people = table.fields.filter(isPerson).map(({ name }) => table.columns.indexOf(name));
  const keys = literal(JSON.stringify(wordsOf(clip(question, 500)).map(({ key }) => ` ${key} `)));
  const orPerson =
    people.length > 0
      ? ` OR at IN (${people}) AND EXISTS (SELECT 1 FROM json_each(${keys}) WHERE instr(' ' || lower(replace(v, ',', '')) || ' ', value))`
      : '';
  const rows = yield* file.query(
    `${cellsOf(table, file)}\nSELECT DISTINCT at, path, v FROM cells WHERE v <> '' AND instr(${literal([...forms].join(''))}, ' ' || lower(ltrim(v, '#')))${orPerson}`,
    `I look for the words of “${clip(question, 60)}” among the values in ${file.name}.`,
  );
  const namedIn = (field: Field): Cell[] =>
    rows.flatMap(({ cells: [at, path, value] }) =>
      table.columns[Number(at)] + path === field.name ? [value] : [],
    );
  return { ...table, fields: table.fields.map((field) => ({ ...field, named: namedIn(field) })) };
}

/** Every value as (column number, path inside the column, value). JSON is opened two levels deep, but not its lists. */
function cellsOf({ columns, booleans, unit }: Table, { kind }: OpenFile): string {
  const all = columns
    .map((column) => (booleans?.includes(column) ? asBoolean : String)(`r.${quoted(column)}`))
    .join(', ');
  const top = `SELECT c.key, '', c.value FROM records r, json_each(json_array(${all})) c`;
  if (kind === 'table' || unit === 'request') return `WITH cells(at, path, v) AS (${top})`;
  return `WITH top(at, path, v) AS (${top}), cells AS (SELECT * FROM top UNION ALL
  SELECT at, substr(fullkey, 2), iif(type = 'array', '[]', iif(type IN ('true', 'false'), type, atom)) FROM top, json_tree(iif(v LIKE '{%' AND json_valid(v), v, '{}'))
  WHERE fullkey NOT LIKE '%[%' AND fullkey NOT LIKE '%.%.%.%' AND type <> 'object')`;
}

const asBoolean = (sql: string): string =>
  `CASE ${sql} WHEN 1 THEN 'true' WHEN 0 THEN 'false' ELSE ${sql} END`;

function fieldOf({ columns, unit }: Table, cells: Cell[]): Field {
  const [at, path, type, isUnique, hasText, oddValue, values, hasNegatives, hasBooleans] = cells;
  const column = columns[Number(at)];
  const stored = path ? `(${quoted(column)} ->> ${literal(`$${path}`)})` : quoted(column);
  const sql = hasBooleans && unit === 'record' && type === 'text' ? asBoolean(stored) : stored;
  const number = hasText ? `iif(CAST(${sql} AS NUMERIC) = ${sql}, CAST(${sql} AS NUMERIC), NULL)` : sql;
  return {
    name: column + path,
    sql,
    depth: String(path).split('.').length - 1,
    type: type as Field['type'],
    isUnique: !!isUnique,
    hasNegatives: !!hasNegatives,
    values: type === 'nested' ? [] : JSON.parse(String(values)),
    ...(type === 'number' && { number, oddValue: oddValue === null ? undefined : String(oddValue) }),
  };
}
