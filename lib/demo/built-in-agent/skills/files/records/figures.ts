// Answers that are figures worked out from many rows.
import { formatInteger, plural } from '../../../../../core/text/format';
import { clip } from '../../../../../core/text/strings';
import type { Work } from '../../../skill';
import { refuse, type Ask, type Measure } from '../question/plan';
import { cellText, counted, described, figure, whereOf, type Scope } from './rows';
import { literal, type Cell } from './table';

const MOST_GROUPS = 60;
const MEASURES: Record<Measure, { sql: string; word: string; decimals?: number }> = {
  count: { sql: 'count', word: 'number' },
  sum: { sql: 'total', word: 'total' },
  mean: { sql: 'avg', word: 'mean', decimals: 4 },
  median: { sql: 'median', word: 'median' },
  max: { sql: 'max', word: 'largest single' },
  min: { sql: 'min', word: 'smallest single' },
};

type AskOf<Type> = Ask & { type: Type };

const among = (scope: Scope, count: number): string =>
  `the ${counted({ ...scope, conditions: [] }, count)} of ${described(scope).replace(/^the \w+ of /, '')}`;

export function* measure(scope: Scope, { measure, field }: AskOf<'measure'>, matching: number): Work<string[]> {
  const value = field.number ?? `iif(julianday(${field.sql}), ${field.sql}, NULL)`;
  const word = measure === 'range' ? 'range' : MEASURES[measure].word;
  const figures = measure === 'range' ? `min(${value}), max(${value})` : `${MEASURES[measure].sql}(${value})`;
  const [{ cells: [filled, result, largest] }] = yield* scope.file.query(
    `SELECT count(${value}), ${figures} ${whereOf(scope)}`,
    `I work out the ${word} of ${field.name} in ${described(scope)}.`,
  );
  if (filled === 0) return [`${field.name} is empty in all of ${described(scope)}.`];
  const said = measure === 'range' ? `from ${result} to ${largest}` : figure(result, MEASURES[measure].decimals);
  const left = matching - Number(filled);
  return [
    `The ${word} of ${field.name} is ${said}, over ${among(scope, matching)}.`,
    ...(left > 0 ? [`That leaves out ${plural(left, scope.table.unit)} in which it is empty.`] : []),
  ];
}

const listed = (lines: string[], total: Cell): string[] =>
  Number(total) > lines.length ? [...lines, `These are only the first ${lines.length} of ${figure(total)}.`] : lines;

export function* values(scope: Scope, { field, wantsOne }: AskOf<'values'>, matching: number): Work<string[]> {
  const { unit } = scope.table;
  if (wantsOne && matching > 1)
    refuse(`There is a value of ${field.name} in each of ${among(scope, matching)}.${field.number ? ' Ask for its total, mean, largest or smallest.' : ''}`);
  const rows = yield* scope.file.query(
    `SELECT substr(${field.sql}, 1, ${matching === 1 ? 1001 : 121}), count(*), count(*) OVER (), sum(count(*)) OVER () ${whereOf(scope, `${field.sql} <> ''`)} GROUP BY ${field.sql} ORDER BY 2 DESC, ${field.sql} LIMIT ${MOST_GROUPS}`,
    `I list the values of ${field.name} in ${described(scope)}.`,
  );
  if (rows.length === 0) return [`${field.name} is empty in ${among(scope, matching)}.`];
  const [value, , total, filled] = rows[0].cells;
  if (matching === 1) return [`In ${among(scope, 1).replace('1', 'one')}, ${field.name} is ${clip(String(value), 1000)}.`];
  const left = matching - Number(filled);
  return [
    `In ${among(scope, matching)}, ${field.name} has ${plural(Number(total), 'different value')}${left > 0 ? `, and is empty in ${plural(left, unit)}` : ''}:`,
    ...listed(rows.map(({ cells: [value, count] }) => `• ${cellText(value)}${filled === total ? '' : `: ${plural(Number(count), unit)}`}`), total),
  ];
}

export function* groups(scope: Scope, { by, measures, field, rank }: AskOf<'groups'>): Work<string[]> {
  const lines = measures.length > 1 ? [`That can be read in ${measures.length} ways, so here is each.`] : [];
  for (const measure of measures) {
    const { sql, word, decimals } = MEASURES[measure];
    const value = `${sql}(${field?.number ?? '*'})`;
    const direction = !rank || rank.isLargest ? ' DESC' : '';
    const tests = [...(rank ? [`${by.sql} <> ''`] : []), ...(field ? [`${field.number} NOT NULL`] : [])];
    const what = field ? `${word} ${field.name}` : `number of ${scope.table.unit}s`;
    const end = rank && `${rank.isLargest ? 'highest' : 'lowest'}${rank.count > 1 ? ` ${rank.count}` : ''}`;
    const rows = yield* scope.file.query(
      `SELECT substr(name, 1, 121), figure, count(*) OVER () FROM (SELECT ${by.sql} AS name, ${value} AS figure, rank() OVER (ORDER BY ${value}${direction}) AS place ${whereOf(scope, ...tests)} GROUP BY 1)` +
        `${rank ? ` WHERE place <= ${rank.count}` : ''} ORDER BY ${by.partOfDate && !rank ? 'name' : 'place, name'} LIMIT ${MOST_GROUPS}`,
      `I work out the ${end ? `${end} ` : ''}${what} by ${by.name}, in ${described(scope)}.`,
    );
    if (rows.length === 0) refuse(`${by.name} is empty in all of ${described(scope)}.`);
    const ties = rank && rows.length > rank.count ? ', with ties' : '';
    lines.push(
      `In ${described(scope)}, the ${what} by ${by.name}${end ? `, ${end} only${ties}` : ''}:`,
      ...listed(rows.map(({ cells: [name, value] }) => `• ${cellText(name)}: ${figure(value, decimals)}`), rows[0].cells[2]),
    );
  }
  return lines;
}

export function* occurrences(scope: Scope, matching: number): Work<string[]> {
  const { text } = scope.conditions[0].phrase!;
  if (/[^ -~]/.test(text) && text.toLowerCase() !== text.toUpperCase()) return [`${scope.file.name} has ${counted(scope, matching)}. A line may have it more than once.`];
  const wanted = literal(text.toLowerCase());
  const [{ cells: [times, alone] }] = yield* scope.file.query(
    `WITH RECURSIVE hit(before, rest) AS (SELECT NULL, ' ' || lower(text) ${whereOf(scope)} UNION ALL
  SELECT iif(instr(rest, ${wanted}) > 1, substr(rest, instr(rest, ${wanted}) - 1, 1), 'a'), substr(rest, instr(rest, ${wanted}) + length(${wanted})) FROM hit WHERE instr(rest, ${wanted}))
SELECT count(before), sum(before NOT GLOB '[a-z0-9_]' AND rest NOT GLOB '[a-z0-9_]*') FROM hit`,
    `I count how often “${text}” appears in ${scope.file.name}.`,
  );
  const whole = alone === times ? '' : ` It stands alone, and not inside a longer word, ${plural(Number(alone), 'time')}.`;
  return [`“${text}” appears ${plural(Number(times), 'time')} in ${scope.file.name}, on ${plural(matching, 'line')}.${whole}`];
}

export function* words({ file }: Scope): Work<string[]> {
  // Each run of spaces is shrunk to one, and the spaces that are left are counted.
  const spaced = "replace(replace(replace(trim(replace(text, char(9), ' ')), ' ', ' ' || char(1)), char(1) || ' ', ''), char(1), '')";
  const [{ cells }] = yield* file.query(
    `SELECT total(length(t) - length(replace(t, ' ', '')) + 1) FROM (SELECT ${spaced} AS t FROM records) WHERE t <> ''`,
    `I count the words of ${file.name}.`,
  );
  return [`${file.name} has ${formatInteger(Number(cells[0]))} words, if a word is whatever stands between spaces.`];
}
