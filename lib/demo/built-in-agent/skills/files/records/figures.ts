// Answers that are figures worked out from many rows.
import { quoted } from '../../../../../core/retrieval/sql/records-table';
import { formatInteger, plural } from '../../../../../core/text/format';
import { clip } from '../../../../../core/text/strings';
import type { Work } from '../../../skill';
import { blank } from '../question/conditions';
import { refuse, type AskOf, type Measure } from '../question/plan';
import { cellText, counted, described, figure, quoteRows, whereOf, within, type Scope } from './rows';
import { literal, type Cell } from './table';

const MOST_GROUPS = 60;
const MOST_MESSAGES = 30;
const NOT_MESSAGE =
  /\[[^\]]*\]|\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b|[\d\s]/g;
/** A count is given with its values, if there are no more than this. */
const FEW_VALUES = 15;
const MEASURES: Record<Measure, { sql: string; word: string; decimals?: number }> = {
  count: { sql: 'count', word: 'number' },
  sum: { sql: 'total', word: 'total' },
  mean: { sql: 'avg', word: 'mean', decimals: 4 },
  median: { sql: 'median', word: 'median' },
  max: { sql: 'max', word: 'maximum' },
  min: { sql: 'min', word: 'minimum' },
};

const among = (scope: Scope, count: number): string =>
  `the ${counted({ ...scope, conditions: [] }, count)} of ${described(scope).replace(/^the \w+ of /, '')}`;

export function* measure(
  scope: Scope,
  { measure, field }: AskOf<'measure'>,
  matching: number,
): Work<string[]> {
  const value = field.number ?? `iif(julianday(${field.sql}), ${field.sql}, NULL)`;
  const word = measure === 'range' ? 'range' : MEASURES[measure].word;
  const figures = measure === 'range' ? `min(${value}), max(${value})` : `${MEASURES[measure].sql}(${value})`;
  const [
    {
      cells: [filled, result, largest],
    },
  ] = yield* scope.file.query(
    `SELECT count(${value}), ${figures} ${whereOf(scope)}`,
    `I work out the ${word} of ${field.name} in ${described(scope)}.`,
  );
  if (filled === 0) return [`${field.name} is empty in all of ${described(scope)}.`];
  const said =
    measure === 'range' ? `from ${result} to ${largest}` : figure(result, MEASURES[measure].decimals);
  const left = matching - Number(filled);
  return [
    `The ${word} of ${field.name} is ${said}, over ${among(scope, matching)}.`,
    ...(left > 0 ? [`That leaves out ${plural(left, scope.table.unit)} in which it is empty.`] : []),
  ];
}

const listed = (lines: string[], total: Cell): string[] =>
  Number(total) > lines.length
    ? [...lines, `These are only the first ${lines.length} of ${figure(total)}.`]
    : lines;

export function* values(
  scope: Scope,
  { field, wantsOne, wantsCount }: AskOf<'values'>,
  matching: number,
): Work<string[]> {
  const { unit } = scope.table;
  if (wantsOne && matching > 1)
    refuse(
      `There is a value of ${field.name} in each of ${among(scope, matching)}.${field.number ? ' Ask for its total, mean, largest or smallest.' : ''}`,
    );
  const rows = yield* scope.file.query(
    `SELECT substr(${field.sql}, 1, ${matching === 1 ? 1001 : 121}), count(*), count(*) OVER (), sum(count(*)) OVER () ${whereOf(scope, `${field.sql} <> ''`)} GROUP BY ${field.sql} ORDER BY 2 DESC, ${field.sql} LIMIT ${MOST_GROUPS}`,
    `I list the values of ${field.name} in ${described(scope)}.`,
  );
  if (rows.length === 0) return [`${field.name} is empty in ${among(scope, matching)}.`];
  const [value, , total, filled] = rows[0].cells;
  if (matching === 1 && !wantsCount)
    return [`In ${among(scope, 1).replace('1', 'one')}, ${field.name} is ${clip(String(value), 1000)}.`];
  const left = matching - Number(filled);
  const opening = `There ${total === 1 ? 'is' : 'are'} ${plural(Number(total), 'different value')} of ${field.name} in ${among(scope, matching)}.${left > 0 ? ` It is empty in ${plural(left, unit)}.` : ''}`;
  if (wantsCount && Number(total) > FEW_VALUES) return [opening];
  return [
    opening,
    ...listed(
      rows.map(
        ({ cells: [value, count] }) =>
          `• ${cellText(value)}${filled === total ? '' : `: ${plural(Number(count), unit)}`}`,
      ),
      total,
    ),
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
      rank
        ? `The ${rank.count > 1 ? `${rank.count} values of ` : ''}${by.name} with the ${rank.isLargest ? 'highest' : 'lowest'} ${what}, in ${within(scope)}${ties}:`
        : `The ${what} for each ${by.name}, in ${within(scope)}:`,
      ...listed(
        rows.map(({ cells: [name, value] }) => `• ${cellText(name)}: ${figure(value, decimals)}`),
        rows[0].cells[2],
      ),
    );
  }
  return lines;
}

export function* blanks(scope: Scope, matching: number): Work<string[]> {
  const fields = scope.table.fields.filter(({ depth, partOfDate }) => depth === 0 && !partOfDate);
  const tests = fields.map((field) => blank(field, false).sql);
  const [
    {
      cells: [rows, ...counts],
    },
  ] = yield* scope.file.query(
    `SELECT ${[tests.join(' OR '), ...tests].map((test) => `sum(${test})`).join(', ')} ${whereOf(scope)}`,
    `I count the empty values in ${described(scope)}.`,
  );
  if (rows === 0) return [`No value is empty or N/A in ${among(scope, matching)}.`];
  const total = counts.reduce<number>((sum, count) => sum + Number(count), 0);
  return [
    `${plural(total, 'value is', 'values are')} empty or N/A, in ${figure(rows)} of ${among(scope, matching)}:`,
    ...fields.flatMap(({ name }, at) => (counts[at] ? `• ${name}: ${figure(counts[at])}` : [])),
  ];
}

/** Lines that differ only in their digits are one message. Names and ids would split a message, so few are allowed. */
export function* messages(scope: Scope, matching: number): Work<string[]> {
  const shape = [...'0123456789'].reduce((text, digit) => `replace(${text}, '${digit}', '')`, 'text');
  const groups = yield* scope.file.query(
    `SELECT min(line), count(*) ${whereOf(scope)} GROUP BY ${shape} ORDER BY 2 DESC, 1 LIMIT ${MOST_MESSAGES}`,
    `I group ${described(scope)} by their words.`,
  );
  if (groups.reduce((sum, { cells }) => sum + Number(cells[1]), 0) < matching)
    refuse(
      `There are ${counted(scope, matching)}, and they differ too much for me to say which are the same.`,
    );
  const from = `FROM records WHERE line IN (${groups.map(({ cells }) => cells[0]).join(', ')})`;
  const quotes = yield* quoteRows(scope, { from, why: `I read one of each kind of ${described(scope)}.` });
  const kinds = new Map<string, { quote: string; count: number }>();
  for (const { cells } of groups) {
    const quote = quotes.find((each) => each.startsWith(`L${cells[0]}:`))!;
    const key = quote.replace(NOT_MESSAGE, '');
    const kind = kinds.get(key) ?? { quote, count: 0 };
    kinds.set(key, { ...kind, count: kind.count + Number(cells[1]) });
  }
  return [
    `Apart from digits, dates and tags in square brackets, they hold ${plural(kinds.size, 'different message')}. The most common comes first:`,
    ...[...kinds.values()]
      .sort((a, b) => b.count - a.count)
      .map(({ quote, count }) => `${quote} (${plural(count, 'line')})`),
  ];
}

export function* duplicates(scope: Scope, { field }: AskOf<'duplicates'>, matching: number): Work<string[]> {
  const { unit, columns } = scope.table;
  const from = field ? whereOf(scope, `${field.sql} <> ''`) : whereOf(scope);
  const [{ cells }] = yield* scope.file.query(
    `SELECT total(n - 1) FROM (SELECT count(*) AS n ${from} GROUP BY ${field?.sql ?? columns.map(quoted).join(', ')})`,
    `I look for repeats in ${described(scope)}.`,
  );
  const repeats = Number(cells[0]);
  const what = field ? `the ${field.name} of an earlier ${unit}` : `an earlier ${unit} in every column`;
  return [
    `Of ${among(scope, matching)}, ${repeats > 0 ? plural(repeats, 'repeats', 'repeat') : 'none repeats'} ${what}.`,
  ];
}

export function* occurrences(scope: Scope, matching: number): Work<string[]> {
  const { text } = scope.conditions[0].phrase!;
  if (/^\d|\d$/.test(text) || (/[^ -~]/.test(text) && text.toLowerCase() !== text.toUpperCase()))
    return [`${scope.file.name} has ${counted(scope, matching)}. A line may have it more than once.`];
  const wanted = literal(text.toLowerCase());
  const [
    {
      cells: [times, alone],
    },
  ] = yield* scope.file.query(
    `WITH RECURSIVE hit(before, rest) AS (SELECT NULL, ' ' || lower(text) ${whereOf(scope)} UNION ALL
  SELECT iif(instr(rest, ${wanted}) > 1, substr(rest, instr(rest, ${wanted}) - 1, 1), 'a'), substr(rest, instr(rest, ${wanted}) + length(${wanted})) FROM hit WHERE instr(rest, ${wanted}))
SELECT count(before), sum(before NOT GLOB '[a-z0-9_]' AND rest NOT GLOB '[a-z0-9_]*') FROM hit`,
    `I count how often “${text}” appears in ${scope.file.name}.`,
  );
  const all = `${plural(Number(times), 'time')}, on ${plural(matching, 'line')}`;
  return [
    alone === times
      ? `In ${scope.file.name}, “${text}” appears ${all}.`
      : `In ${scope.file.name}, “${text}” appears ${plural(Number(alone), 'time')} as a whole word. If longer words that hold it count too, it appears ${all}.`,
  ];
}

export function* words({ file }: Scope): Work<string[]> {
  // Each run of spaces is shrunk to one, and the spaces that are left are counted.
  const spaced =
    "replace(replace(replace(trim(replace(text, char(9), ' ')), ' ', ' ' || char(1)), char(1) || ' ', ''), char(1), '')";
  const [{ cells }] = yield* file.query(
    `SELECT total(length(t) - length(replace(t, ' ', '')) + 1) FROM (SELECT ${spaced} AS t FROM records) WHERE t <> ''`,
    `I count the words of ${file.name}.`,
  );
  return [
    `${file.name} has ${formatInteger(Number(cells[0]))} words, if a word is whatever stands between spaces.`,
  ];
}
