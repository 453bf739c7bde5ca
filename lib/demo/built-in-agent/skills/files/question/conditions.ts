// Each kind of condition, as SQL and in words.
import { quoted } from '../../../../../core/retrieval/sql/records-table';
import {
  LEVEL,
  isFlag,
  isYes,
  literal,
  TEXT,
  TIME,
  type Cell,
  type Field,
  type Table,
} from '../records/table';
import { refuse, type Condition } from './plan';
import { MONTHS } from './vocabulary';

const SIGNS = { '=': 'is', '>': 'is over', '<': 'is under', '>=': 'is at least', '<=': 'is at most' };
const DATE_SIGNS = {
  '=': 'is in',
  '>': 'is after',
  '<': 'is before',
  '>=': 'is in or after',
  '<=': 'is in or before',
};

/** By the first digit of a status. */
const STATUS_CLASSES = [
  undefined,
  undefined,
  /^successful$/,
  /^redirects?$/,
  /^client errors?$/,
  /^server errors?$/,
];

export type Sign = keyof typeof SIGNS;

const either = (values: Cell[]): string => values.map((value) => `“${value}”`).join(' or ');

/** SQL for a field as a number. A sum or a maximum that left out "12 kg" would be wrong, so that is refused. */
export function numberOf({ name, number, oddValue }: Field): string {
  if (!number) refuse(`The column ${name} does not hold numbers.`);
  if (oddValue !== undefined)
    refuse(`The column ${name} holds values that are not plain numbers, such as “${oddValue}”.`);
  return number;
}

/** A value that was typed as it is written can still be one of a list. Any other may be a part of a longer name. */
export function oneOf(field: Field, values: Cell[], isAsWritten = true): Condition {
  const sql = `${field.sql} IN (${values.map(literal).join(', ')})`;
  const edge = isAsWritten ? '[|;,]' : '[^A-Za-z0-9]';
  const holds = values.map((value) => {
    const pattern = `*${edge}${String(value).replace(/[*?[]/g, '[$&]')}${edge}*`;
    return `';' || replace(replace(${field.sql}, ', ', ','), '; ', ';') || ';' GLOB ${literal(pattern)}`;
  });
  const isName = field.type === 'text' && field !== LEVEL && !isFlag(field);
  const nearMiss = isName ? `NOT ${sql} AND (${holds.join(' OR ')})` : undefined;
  return { sql, words: `${field.name} is ${either(values)}`, field, values, nearMiss };
}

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

/** `start` is the start of a date, such as 2024 or 2024-03, or "-03" or "-03-05" in any year, a quarter such as 2024Q2, or "T14:30" on any day. */
export function dated(field: Field, sign: Sign, start: string): Condition {
  if (start.startsWith('T')) return clocked(field, sign, start.slice(1));
  if (start.includes('Q')) return inQuarter(field, sign, start);
  const isAnyYear = start.startsWith('-');
  if (isAnyYear && sign !== '=') refuse('I need the year of that date.');
  const part = isAnyYear ? `5, ${start.length}` : `1, ${start.length}`;
  const verb = DATE_SIGNS[sign].replace(/\bin\b/, /-.*-/.test(start) ? 'on' : 'in');
  const [, month, day] = start.split('-').map(Number);
  const when = isAnyYear ? `${day ? `${day} ` : ''}${MONTHS[month - 1]} of any year` : start;
  return {
    sql: `julianday(${field.sql}) AND substr(${field.sql}, ${part}) ${sign} ${literal(start)}`,
    words: `${field === TIME ? 'whose ' : ''}${field.name} ${verb} ${when}`,
    field,
  };
}

function inQuarter(field: Field, sign: Sign, start: string): Condition {
  const [year, quarter] = start.split('Q');
  if (sign !== '=') refuse('Give a month in place of the quarter.');
  const months = [2, 1, 0].map((back) =>
    dated(field, '=', `${year}-${String(3 * Number(quarter) - back).padStart(2, '0')}`),
  );
  return {
    sql: `(${months.map(({ sql }) => sql).join(' OR ')})`,
    words: months[0].words.replace(
      / is in .*/,
      ` is in calendar quarter ${quarter} of ${year || 'any year'}`,
    ),
    field,
  };
}

function clocked(field: Field, sign: Sign, clock: string): Condition {
  const time = sign === '=' ? clock : `${clock}:00`.slice(0, 8);
  return {
    sql: `nullif(substr(${field.sql}, 12, ${time.length}), '') ${sign} '${time}'`,
    words: `${field === TIME ? 'whose ' : ''}${field.name} ${DATE_SIGNS[sign].replace(/\bin\b/, 'at')} ${time} by the clock`,
    field,
  };
}

/** "404s", "5xx errors" or "failed", of web requests. */
export function ofStatus(field: Field, key: string): Condition | undefined {
  const [, code] = /^([1-5](?:\d\d|xx))s?(?: (?:error|response|status|status code)s?)?$/.exec(key) ?? [];
  if (code && !code.endsWith('x')) return oneOf(field, [Number(code)]);
  const hundred = code ? Number(code[0]) : STATUS_CLASSES.findIndex((words) => words?.test(key));
  const isAnyError = /^(errors?|failed|failures?)$/.test(key);
  if (hundred < 0 && !isAnyError) return undefined;
  const [from, to] = isAnyError ? [400, 599] : [hundred * 100, hundred * 100 + 99];
  return {
    sql: `${field.number} BETWEEN ${from} AND ${to}`,
    words: `${field.name} is from ${from} to ${to}`,
    field,
    isClass: true,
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

export function timedOut(table: Table): Condition {
  const forms = ['timeout', 'timed out', 'time out', 'timedout'].map((text) =>
    containing(text, false, table),
  );
  return {
    sql: `(${forms.map(({ sql }) => sql).join(' OR ')})`,
    words: 'containing “timeout” or “timed out”',
    phrase: forms[0].phrase,
  };
}

export const labelled = (levels: string[], text: string): Condition => ({
  ...oneOf(LEVEL, levels),
  words: `labelled ${levels.join(' or ').replace('warn', 'warning')}`,
  looser: containing(text, true, { unit: 'line', titles: [], columns: [], fields: [] }),
});

export function negated({ sql, words, field, phrase, nearMiss }: Condition): Condition {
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
    nearMiss,
    suitsOnlyRows: true,
  };
}

export function both(first: Condition, second: Condition): Condition {
  return {
    ...first,
    sql: `${first.sql} AND ${second.sql}`,
    words: `${first.words} and ${second.words.replace(/^whose /, '').replace(`${second.field?.name} is `, '')}`,
  };
}
