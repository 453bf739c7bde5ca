// Each kind of condition, as SQL and in words.
import { quoted } from '../../../../../core/retrieval/sql/records-table';
import { LEVEL, isYes, literal, TEXT, type Cell, type Field, type Table } from '../records/table';
import { refuse, type Condition } from './plan';

const SIGNS = { '=': 'is', '>': 'is over', '<': 'is under', '>=': 'is at least', '<=': 'is at most' };
const DATE_SIGNS = {
  '=': 'is in',
  '>': 'is after',
  '<': 'is before',
  '>=': 'is in or after',
  '<=': 'is in or before',
};

export type Sign = keyof typeof SIGNS;

const either = (values: Cell[]): string => values.map((value) => `“${value}”`).join(' or ');

/** SQL for a field as a number. A sum or a maximum that left out "12 kg" would be wrong, so that is refused. */
export function numberOf({ name, number, oddValue }: Field): string {
  if (!number) refuse(`The column ${name} does not hold numbers.`);
  if (oddValue !== undefined)
    refuse(`The column ${name} holds values that are not plain numbers, such as “${oddValue}”.`);
  return number;
}

export const oneOf = (field: Field, values: Cell[]): Condition => ({
  sql: `${field.sql} IN (${values.map(literal).join(', ')})`,
  words: `${field.name} is ${either(values)}`,
  field,
  values,
});

export function flagged(field: Field, isTrue: boolean): Condition {
  const values = field.values.filter((value) => isYes(value) === isTrue);
  return oneOf(field, values.length > 0 ? values : [String(isTrue)]);
}

export const compared = (field: Field, sign: Sign, digits: string): Condition => ({
  sql: `${(sign === '=' && field.number) || numberOf(field)} ${sign} ${digits}`,
  words: `${field.name} ${SIGNS[sign]} ${digits}`,
  field,
  suitsOnlyRows: sign !== '=',
});

/** `start` is the start of a date, such as 2024 or 2024-03, or "-03" for that month of any year. */
export function dated(field: Field, sign: Sign, start: string): Condition {
  const isAnyYear = start.startsWith('-');
  if (isAnyYear && sign !== '=') refuse('I need the year of that month.');
  const part = isAnyYear ? '5, 3' : `1, ${start.length}`;
  const verb = DATE_SIGNS[sign].replace(/\bin\b/, start.length === 10 ? 'on' : 'in');
  return {
    sql: `julianday(${field.sql}) AND substr(${field.sql}, ${part}) ${sign} ${literal(start)}`,
    words: `${field.name} ${verb} ${isAnyYear ? `month ${start.slice(1)} of any year` : start}`,
    field,
  };
}

/** With `orNothing`, as in "no comments", a zero counts too. */
export function blank(field: Field, orNothing: boolean): Condition {
  const marks = [
    '',
    'n/a',
    'null',
    'nan',
    ...(field.type === 'text' ? [] : ['na', '-', '?', '[]']),
    ...(orNothing ? ['none', '<none>'] : []),
  ];
  const isZero = orNothing && field.number ? ` OR ${field.number} = 0` : '';
  return {
    sql: `(lower(trim(coalesce(${field.sql}, ''))) IN (${marks.map(literal).join(', ')})${isZero})`,
    words: `${field.name} is ${orNothing ? `empty, N/A or ${field.number ? '0' : 'none'}` : 'empty or N/A'}`,
    field,
    suitsOnlyRows: orNothing,
  };
}

export function containing(text: string, isQuoted: boolean, table: Table, field?: Field): Condition {
  const isText = table.unit === 'line';
  if (!isText && !field && table.unit === 'record')
    refuse(`Name the field in which I should look for “${text}”.`);
  const where = isText
    ? TEXT.sql
    : (field?.sql ?? `concat_ws(char(10), ${table.columns.map(quoted).join(', ')})`);
  // SQLite folds the case of English letters only.
  const anyCase = [...text].map((letter) =>
    `[${letter.toLowerCase()}${letter.toUpperCase()}]`.replace('[^^]', '^').replace('[]]]', ']'),
  );
  const between = (left: string, right: string): string =>
    `(' ' || ${where} || ' ') GLOB ${literal(`*${left}${anyCase.join('')}${right}*`)}`;
  // 10.0.0.1 is not a part of 10.0.0.12, nor 404 of 14040.
  const [left, right] = [/^\d/, /\d$/].map((edge) => (edge.test(text) ? '[^0-9]' : ''));
  const isPlain = /^[ -~]*$/.test(text) && !left && !right;
  return {
    sql: isPlain ? `instr(lower(${where}), ${literal(text.toLowerCase())})` : between(left, right),
    asWord: /^[a-z]+$/i.test(text) ? between('[^A-Za-z]', '[^A-Za-z]') : undefined,
    words: isText ? `containing “${text}”` : `${field?.name ?? 'some column'} contains “${text}”`,
    field,
    phrase: { text, isQuoted },
  };
}

export const labelled = (levels: string[], text: string): Condition => ({
  ...oneOf(LEVEL, levels),
  words: `labelled ${levels.join(' or ').replace('warn', 'warning')}`,
  looser: containing(text, true, { unit: 'line', titles: [], columns: [], fields: [] }),
});

export function negated({ sql, words, field, phrase }: Condition): Condition {
  const isNumber = field?.type === 'number' && !sql.startsWith('(');
  return {
    // A row with no number is neither over a limit nor under it.
    sql: isNumber ? `NOT (${sql})` : `NOT coalesce(${sql}, 0)`,
    words: /^(containing|labelled) /.test(words)
      ? `not ${words}`
      : words.replace(
          /^some column contains|(?<= )(?:is|contains)(?= )/,
          (verb) => ({ is: 'is not', contains: 'does not contain' })[verb] ?? 'no column contains',
        ),
    field,
    phrase,
    suitsOnlyRows: true,
  };
}

export function both(first: Condition, second: Condition): Condition {
  return {
    ...first,
    sql: `${first.sql} AND ${second.sql}`,
    words: `${first.words} and ${second.words.replace(`${second.field?.name} is `, '')}`,
  };
}
