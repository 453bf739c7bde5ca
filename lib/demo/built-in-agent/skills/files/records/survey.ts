// Learns a file's columns and values, so that the words of a question can be matched to them.
import { quoted } from '../../../../../core/retrieval/sql/records-table';
import { clip } from '../../../../../core/text/strings';
import type { Work } from '../../../skill';
import type { OpenFile } from './open-file';
import { LEVEL, literal, mainDate, type Cell, type Field, type Table } from './table';

const FEW_VALUES = 12;
const MOST_FIELDS = 201;
const BLANKS = "'', 'n/a', 'na', 'nan', 'null', 'none', '<none>', '-', '?', '.'";
const RECORD_UNITS: Record<string, Table['unit']> = { table: 'row', json: 'record', jsonl: 'record' };

const PLAIN_LIST = /^(data|items|results?|rows|records|entries|features|values?|list|hits)$/i;

/** Where a JSON document's records are, if not at its top. */
export const mainListOf = ({ summary }: OpenFile): string | undefined =>
  / in (?:array|object) (\S+?)\.(?: |$)/.exec(summary)?.[1];

export function* survey(file: OpenFile): Work<Table> {
  const { name, kind, query } = file;
  // users.json may hold a longer list of something else, and then that is what the records are.
  const list = mainListOf(file)?.replace(/^.*\./, '');
  const titles = [
    ...(list ? [list] : []),
    ...(list && !PLAIN_LIST.test(list) ? [] : [name.replace(/^.*\/|( \(\d+\))?\.\w+$/g, '')]),
  ];
  const isLog = !kind || kind === 'log' || kind === 'test-report';
  const text: Table = { unit: 'line', titles: [], columns: [], fields: isLog ? [LEVEL] : [], isLog };
  if (kind && !RECORD_UNITS[kind]) return text;

  const listed = yield* query(
    "SELECT name, 1 AS line FROM pragma_table_info('records')",
    `I list the columns of ${name}.`,
  );
  // The table's first column is a line number, unless the file has a column called "line" itself.
  const columns = listed.slice(listed[0].line ? 1 : 0).map(({ cells }) => String(cells[0]));
  if (!kind && columns.join() === 'time,level,text') return text;
  const table = { unit: RECORD_UNITS[kind ?? 'table'], titles, columns, fields: [] };
  if (columns.length === 0) return table;

  const rows = yield* query(
    `${cellsOf(table, file)}, tally AS (SELECT at, path, v, count(*) AS n, CAST(v AS NUMERIC) = v AS is_number,
  lower(v) IN (${BLANKS}) AS is_blank FROM cells WHERE v IS NOT NULL GROUP BY 1, 2, 3)
SELECT at, path, CASE WHEN max(v GLOB '[[{]*' AND json_valid(v)) THEN 'nested'
  WHEN min(is_blank OR v LIKE '____-__-__%' AND julianday(v) NOT NULL) AND NOT min(is_blank) THEN 'date'
  WHEN sum(n * is_number) > sum(n * NOT (is_number OR is_blank)) THEN 'number' ELSE 'text' END,
 count(*) = (SELECT count(*) FROM records), max(typeof(v) = 'text'),
 iif(max(is_number), substr(max(v) FILTER (WHERE NOT (is_number OR is_blank)), 1, 30), NULL),
 iif(count(*) <= ${FEW_VALUES} AND max(length(v)) <= 30, json_group_array(v) FILTER (WHERE v <> ''), '[]'),
 max(is_number AND v GLOB '-*')
FROM tally GROUP BY 1, 2 ORDER BY length(path) - length(replace(path, '.', '')), 1 LIMIT ${MOST_FIELDS}`,
    `I find out what each column of ${name} holds.`,
  );
  const found = rows.map(({ cells }) => fieldOf(columns, cells));
  const empty = columns.flatMap((column, at) =>
    found.some((field) => field.name === column) ? [] : fieldOf(columns, [at, '', 'text', 0, 0, null, '[]']),
  );
  return { ...table, fields: [...found, ...empty, ...partsOfDate(found)] };
}

/** Adds to each field those of its values that the question holds, however many others it has. */
export function* withNamedValues(table: Table, file: OpenFile, question: string): Work<Table> {
  const spaced = ` ${clip(question, 500).replace(/["“”`(#=,]|(?<!\w)'/g, '$& ')} ${clip(question, 500)}`;
  // SQLite folds the case of English letters only.
  const forms = new Set([spaced.toLowerCase(), spaced.replace(/[A-Z]/g, (letter) => letter.toLowerCase())]);
  const rows = yield* file.query(
    `${cellsOf(table, file)}\nSELECT DISTINCT at, path, v FROM cells WHERE v <> '' AND instr(${literal([...forms].join(''))}, ' ' || lower(v))`,
    `I look for the words of “${clip(question, 60)}” among the values in ${file.name}.`,
  );
  const namedIn = (field: Field): Cell[] =>
    rows.flatMap(({ cells: [at, path, value] }) =>
      table.columns[Number(at)] + path === field.name ? [value] : [],
    );
  return { ...table, fields: table.fields.map((field) => ({ ...field, named: namedIn(field) })) };
}

/** Every value as (column number, path inside the column, value). JSON is opened two levels deep, but not its lists. */
function cellsOf({ columns }: Table, { kind }: OpenFile): string {
  const all = columns.map((column) => `r.${quoted(column)}`).join(', ');
  const top = `SELECT c.key, '', c.value FROM records r, json_each(json_array(${all})) c`;
  if (kind === 'table') return `WITH cells(at, path, v) AS (${top})`;
  return `WITH top(at, path, v) AS (${top}), cells AS (SELECT * FROM top UNION ALL
  SELECT at, substr(fullkey, 2), iif(type = 'array', '[]', atom) FROM top, json_tree(iif(v LIKE '{%' AND json_valid(v), v, '{}'))
  WHERE fullkey NOT LIKE '%[%' AND fullkey NOT LIKE '%.%.%.%' AND type <> 'object')`;
}

function fieldOf(columns: string[], cells: Cell[]): Field {
  const [at, path, type, isUnique, hasText, oddValue, values, hasNegatives] = cells;
  const column = columns[Number(at)];
  const sql = path ? `(${quoted(column)} ->> ${literal(`$${path}`)})` : quoted(column);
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

function partsOfDate(fields: Field[]): Field[] {
  const date = mainDate(fields);
  if (!date) return [];
  return Object.entries({ year: 4, month: 7, day: 10 }).map(([part, length]) => ({
    name: `${part} (of ${date.name})`,
    partOfDate: part,
    sql: `iif(julianday(${date.sql}), substr(${date.sql}, 1, ${length}), NULL)`,
    depth: 0,
    type: 'text',
    isUnique: part === 'day' && date.isUnique && /^(date|day)$/i.test(date.name),
    values: [],
  }));
}
