// Answers about a file as a whole.
import { formatList, plural } from '../../../../../core/text/format';
import type { Work } from '../../../skill';
import { refuse } from '../question/plan';
import { SAYS_FAILED } from '../report';
import { failedTestsIn, type OpenFile } from './open-file';
import { cellText, figure } from './rows';
import { isId, isMeasure, type Cell, type Field, type Table } from './table';

const MOST_COLUMNS = 40;
const MOST_ITEMS = 8;
const STANDS_OUT = /severe|fail|error|rare|unusual|extreme/i;

const quote = ({ number, count, text }: OpenFile['items'][number]): string =>
  `L${number}: ${text}${count > 1 ? ` (${plural(count, 'time')})` : ''}`;

export function* overview(file: OpenFile, table: Table): Work<string[]> {
  if (table.unit !== 'line') return yield* ofRecords(file, table);
  if (!table.isLog) {
    const outline = file.items.slice(0, 3 * MOST_ITEMS).map(quote);
    refuse(
      [
        `I cannot say what a text means. This is only a part of the outline of ${file.name}. ${file.summary}`,
        ...outline,
      ].join('\n'),
    );
  }
  const rows = yield* file.query(
    'SELECT level, count(*) FROM records GROUP BY 1 ORDER BY 2 DESC',
    `I count the lines of ${file.name} at each level.`,
  );
  const lines = rows.reduce((sum, { cells }) => sum + Number(cells[1]), 0);
  const levels = rows.flatMap(({ cells: [level, count] }) => (level ? `${figure(count)} ${level}` : []));
  const verdict = /^Digest of /.test(file.summary) ? '' : file.summary;
  if (levels.length === 0 && !verdict)
    refuse(
      `${file.name} has ${plural(lines, 'line')}, with no columns or log levels to count, and I cannot say what a text means.`,
    );
  const striking = file.items.filter(({ section }) => STANDS_OUT.test(section)).slice(0, MOST_ITEMS);
  return [
    `${file.name} has ${plural(lines, 'line')}.${levels.length > 0 ? ` By log level: ${formatList(levels)}.` : ''}`,
    ...(verdict ? [verdict] : []),
    ...(striking.length > 0 ? ['Some of the lines that stand out:', ...striking.map(quote)] : []),
  ];
}

function* ofRecords(file: OpenFile, { columns, fields, unit }: Table): Work<string[]> {
  const shown = columns.slice(0, MOST_COLUMNS).map((column) => fields.find(({ name }) => name === column)!);
  const figures = shown.map(({ sql, number, type }) => {
    const value = number ?? (type === 'date' && `iif(julianday(${sql}), ${sql}, NULL)`);
    return `count(nullif(${sql}, '')), ${value ? `min(${value}), max(${value}), avg(${number ?? 0})` : `count(DISTINCT nullif(${sql}, '')), 0, 0`}`;
  });
  const [
    {
      cells: [count, ...cells],
    },
  ] = yield* file.query(
    `SELECT ${['count(*)', ...figures].join(', ')} FROM records`,
    `I sum up each column of ${file.name}.`,
  );
  const part = columns.length > shown.length ? ` These are only the first ${shown.length}:` : '';
  return [
    `${file.name} has ${plural(Number(count), unit)} and ${plural(columns.length, unit === 'row' ? 'column' : 'field')}.${part}`,
    ...shown.map((field, at) => {
      const [filled, ...rest] = cells.slice(4 * at, 4 * at + 4);
      const empty = Number(count) - Number(filled);
      if (filled === 0) return `• ${field.name}: always empty`;
      return `• ${field.name}: ${holdings(field, rest, fields)}${empty > 0 ? `; empty in ${plural(empty, unit)}` : ''}`;
    }),
  ];
}

function holdings(field: Field, [first, last, mean]: Cell[], fields: Field[]): string {
  if (field.type === 'nested') {
    const inside = fields
      .filter(({ name, depth }) => depth === 1 && name.startsWith(`${field.name}.`))
      .map(({ name }) => name.slice(field.name.length + 1));
    return inside.length > 0
      ? `objects, with keys such as ${formatList(inside.slice(0, MOST_ITEMS))}`
      : 'lists or objects';
  }
  if (field.type === 'text' || (isId(field) && !field.isUnique && field.values.length > 0))
    return field.values.length > 0
      ? formatList(field.values.map(cellText))
      : plural(Number(first), 'different text');
  if (field.oddValue !== undefined) return `mostly numbers, but also such values as “${field.oddValue}”`;
  return first === last
    ? String(first)
    : `from ${first} to ${last}${isMeasure(field) ? `, with a mean of ${figure(mean, 2)}` : ''}`;
}

/** A failure is marked in a log, but success is not, so this can only ever say that a run failed. */
export function outcome({ name, summary }: OpenFile): string[] {
  if (!SAYS_FAILED.test(summary)) refuse(`I found no line in ${name} that says how the run ended.`);
  return [`The run in ${name} failed. ${summary}`];
}

/** How a run of tests ended, and with `wantsNames`, which of them failed. */
export function testResults({ name, kind, summary, items }: OpenFile, wantsNames: boolean): string[] {
  if (kind !== 'test-report' || !/\d (passed|failed)/.test(summary))
    refuse(`I found no totals of a test run in ${name}.`);
  const totals = `The test results in ${name}: ${summary}`;
  if (!wantsNames) return [totals];
  const failures = failedTestsIn(items);
  // The summary repeats its counts, for test files and in the runner's own words, so only the first of each is taken.
  const failed = [/([\d,]+) (?:(?:of [\d,]+ )?tests? )?failed/, /([\d,]+) errors?/]
    .map((count) => Number(count.exec(summary)?.[1].replaceAll(',', '') ?? 0))
    .reduce((sum, count) => sum + count);
  const lines = [totals, ...failures.map(quote)];
  return failures.length >= failed
    ? lines
    : refuse([`I can name only ${failures.length} of them.`, ...lines].join('\n'));
}
