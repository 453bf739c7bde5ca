// Carries out a plan, and says what was found in a sentence that also shows how the question was read.
import { formatInteger, formatList, plural } from '../../../../../core/text/format';
import { clip } from '../../../../../core/text/strings';
import { read } from '../../../retrieve';
import { DeadEnd, type Work } from '../../../skill';
import { withoutColour } from '../gather';
import { longerValues } from '../question/names';
import { refuse, Unsure, type Ask, type AskOf, type Condition, type Plan } from '../question/plan';
import { blanks, duplicates, groups, measure, messages, occurrences, values, words } from './figures';
import type { OpenFile } from './open-file';
import {
  cellText,
  counted,
  described,
  figure,
  MOST_ROWS,
  quoteRows,
  whereOf,
  within,
  type Scope,
} from './rows';
import { doubtOf, levelWord, tally } from './tally';
import type { Cell, Table } from './table';

const MOST_LINES = 100;
const MOST_TIES = 10;
const LONGEST_LINE = 1000;

export interface Answer {
  lines: string[];
  /** If it is a count: how many, and of what, so that the counts of several files can be added up. */
  count?: { value: number; scope: Scope };
}

export function* carryOut({ ask, conditions }: Plan, file: OpenFile, table: Table): Work<Answer> {
  const scope = { file, table, conditions };
  if (ask.type === 'lines') return { lines: yield* lines(file, ask) };
  if (ask.type === 'words') return { lines: yield* words(scope) };
  if (ask.type === 'timeSpan') return { lines: yield* timeSpan(scope) };
  if (ask.type === 'lineCount' && table.unit === 'line' && file.lines)
    return {
      lines: [`${file.name} has ${plural(file.lines, 'line')}.`],
      count: { value: file.lines, scope },
    };

  const counts = yield* tally(scope);
  const doubt = doubtOf(scope, counts);
  if (doubt) throw new Unsure(doubt);
  const { all, matching, loosely, asWord } = counts;
  const count = ask.type === 'count' ? { value: matching, scope } : undefined;
  const total = `${file.name} has ${counted(scope, matching)}${conditions.length > 0 ? `, out of ${formatInteger(all)}` : ''}.`;
  if (matching === 0 && ask.type !== 'columns')
    return { lines: [ask.type === 'any' ? `No. ${total}` : total], count };

  const found = yield* answer(ask, scope, matching, total, all);
  const others = [
    ...(loosely > matching
      ? [`The text “${levelWord(scope)}” is on ${plural(loosely, 'line')} in all, labelled or not.`]
      : []),
    ...(asWord < matching && ask.type !== 'occurrences'
      ? [`In ${formatInteger(matching - asWord)} of those, the text is only a part of a longer word.`]
      : []),
  ];
  return { lines: [...found, ...others, ...new Set(conditions.flatMap(notesOn))], count };
}

/** What a reader might otherwise assume that a condition covers. */
function notesOn({ phrase, field, values = [] }: Condition): string[] {
  if (phrase)
    return [
      `Capitals make no difference${phrase.text.includes(' ') ? ', and I look within single lines' : ''}.`,
    ];
  const isBad = (value: Cell): boolean => /fail|error|fatal|critical|crash|timed?.?out/i.test(String(value));
  const longer = field ? longerValues(field, values) : [];
  const left = (field?.values ?? []).filter(
    (value) => longer.includes(value) || (values.some(isBad) && isBad(value) && !values.includes(value)),
  );
  return left.length > 0 ? [`That does not count ${formatList(left.map((value) => `“${value}”`))}.`] : [];
}

function* answer(ask: Ask, scope: Scope, matching: number, total: string, all: number): Work<string[]> {
  const { file, table } = scope;
  switch (ask.type) {
    case 'lineCount':
      if (table.unit === 'line') return [total];
      return [
        file.lines
          ? `${file.name} has ${plural(file.lines, 'line')}, which hold ${counted(scope, all)}.`
          : total,
      ];
    case 'columns':
      return [
        `${file.name} has ${counted(scope, all)} and ${plural(table.columns.length, table.unit === 'row' ? 'column' : 'field')}: ${formatList(table.columns)}.`,
      ];
    case 'share':
      return [`${total} That is ${figure((100 * matching) / all, 2)}%.`];
    case 'occurrences':
      return yield* occurrences(scope, matching);
    case 'count':
      return [total, ...(yield* eachValue(scope))];
    case 'any':
    case 'list': {
      const part = matching > MOST_ROWS ? ` These are only the first ${MOST_ROWS}:` : '';
      const from = `${whereOf(scope)} LIMIT ${MOST_ROWS}`;
      const rows = yield* quoteRows(scope, {
        from,
        why: `I list ${described(scope)}.`,
        asked: 'fields' in ask ? ask.fields : [],
      });
      return [`${ask.type === 'any' ? 'Yes. ' : ''}${total}${part}`, ...rows];
    }
    case 'blanks':
      return yield* blanks(scope, matching);
    case 'duplicates':
      return yield* duplicates(scope, ask, matching);
    case 'messages':
      return [total, ...(yield* messages(scope, matching))];
    case 'rows':
      return yield* rowsAt(scope, ask, total, all);
    case 'end':
      return yield* end(scope, ask, matching, total);
    case 'extreme':
      return yield* extreme(scope, ask, matching, total);
    case 'measure':
      return yield* measure(scope, ask, matching);
    case 'values':
      return yield* values(scope, ask, matching);
    case 'groups':
      return yield* groups(scope, ask);
    default:
      throw new Error(`There is no rule for ${ask.type}.`);
  }
}

/** How a count divides between the values that one condition allows. */
function* eachValue(scope: Scope): Work<string[]> {
  const field = scope.conditions.find(({ values = [], isClass }) => values.length > 1 || isClass)?.field;
  if (!field) return [];
  const rows = yield* scope.file.query(
    `SELECT ${field.sql}, count(*) ${whereOf(scope)} GROUP BY 1 ORDER BY 2 DESC`,
    `I count ${described(scope)} for each ${field.name}.`,
  );
  return rows.length === 1 && scope.table.unit === 'line'
    ? []
    : [
        `By ${field.name}: ${rows.map(({ cells: [value, count] }) => `${figure(count)} ${field.number ? 'with ' : ''}${cellText(value)}`).join(', ')}.`,
      ];
}

function* lines(file: OpenFile, { from, to }: AskOf<'lines'>): Work<string[]> {
  const { name, lines: length } = file;
  if (length && from > length) return [`${name} has only ${plural(length, 'line')}.`];
  if (Math.min(to - from + 1, length ?? Infinity) > MOST_LINES)
    refuse(`I quote at most ${MOST_LINES} lines at a time.`);
  const found = yield* read(
    file.source,
    from,
    to,
    `I read ${from < 0 ? `the last ${plural(-from, 'line')}` : `from line ${from} to line ${to}`} of ${name}.`,
    4,
  );
  const whole = found.filter((line, at) => line.number !== found[at - 1]?.number);
  const [first, last] = [whole[0].number!, whole.at(-1)!.number!];
  if (length && last < (to < 0 ? length : Math.min(to, length)))
    throw new DeadEnd('Those lines are too long for the replies that I may get.');
  const which = first === last ? `Line ${first}` : `Lines ${first} to ${last}`;
  return [
    `${which} of ${name}${length ? `, which has ${plural(length, 'line')}` : ''}:`,
    ...whole.map(
      (line) => `L${line.number}: ${clip(withoutColour(line).text.replace(/^\ufeff/, ''), LONGEST_LINE)}`,
    ),
  ];
}

function* rowsAt(scope: Scope, { from, to }: AskOf<'rows'>, total: string, all: number): Work<string[]> {
  if (from > all) return [total.replace(' has ', ' has only ')];
  const last = Math.min(to, all);
  if (last - from >= MOST_ROWS) refuse(`I quote at most ${MOST_ROWS} rows at a time.`);
  const which = from === last ? `number ${from}` : `numbers ${from} to ${last}`;
  const rows = yield* quoteRows(scope, {
    from: `FROM records LIMIT ${last - from + 1} OFFSET ${from - 1}`,
    why: `I read ${which} of ${described(scope)}.`,
  });
  return [`${total} Counting from 1, ${which}:`, ...rows];
}

function* end(
  scope: Scope,
  { isLast, count, fields }: AskOf<'end'>,
  matching: number,
  total: string,
): Work<string[]> {
  const shown = Math.min(count, matching);
  if (shown > MOST_ROWS) refuse(`I quote at most ${MOST_ROWS} rows at a time.`);
  const which = `${isLast ? 'last' : 'first'}${shown > 1 ? ` ${shown}` : ''} in the file`;
  const from = `${whereOf(scope)} LIMIT ${shown}${isLast ? ` OFFSET ${matching - shown}` : ''}`;
  return [
    `${total} The ${which}:`,
    ...(yield* quoteRows(scope, {
      from,
      why: `Of ${described(scope)}, I read the ${which}.`,
      asked: fields,
    })),
  ];
}

function* extreme(scope: Scope, ask: AskOf<'extreme'>, matching: number, total: string): Work<string[]> {
  const { field, fields = [], isLargest, count } = ask;
  const { unit } = scope.table;
  if (count > MOST_ROWS) refuse(`I quote at most ${MOST_ROWS} rows at a time.`);
  const [order, sign, cut] = isLargest ? ['DESC', '>=', 'min'] : ['ASC', '<=', 'max'];
  const word = field.number ? (isLargest ? 'largest' : 'smallest') : isLargest ? 'latest' : 'earliest';
  const number = field.number ?? `julianday(${field.sql})`;
  const limit = `(SELECT ${cut}(n) FROM (SELECT ${number} AS n ${whereOf(scope, `${number} NOT NULL`)} ORDER BY 1 ${order} LIMIT ${count}))`;
  const from = whereOf(scope, `${number} ${sign} ${limit}`);
  const what = `${count > 1 ? `${count} ` : ''}${word} by ${field.name}`;
  const [
    {
      cells: [value, holders],
    },
  ] = yield* scope.file.query(
    `SELECT ${cut}(${number}), count(*) ${from}`,
    `Of ${described(scope)}, I find the ${what}.`,
  );
  if (value === null) {
    const inOrder = { type: 'end' as const, isLast: isLargest, count };
    return unit === 'line'
      ? yield* end(scope, inOrder, matching, total)
      : [`${field.name} is empty in all of ${described(scope)}.`];
  }
  const most = Math.max(count, MOST_TIES);
  const rows = yield* quoteRows(scope, {
    from: `${from} ORDER BY ${number} ${order} LIMIT ${most}`,
    why: `Of ${described(scope)}, I read the ${what}.`,
    asked: [field, ...fields],
  });
  const part = Number(holders) > most ? `, of which these are only the first ${most}` : '';
  const ties = Number(holders) > count ? ` With ties, that is ${plural(Number(holders), unit)}${part}.` : '';
  const opening =
    field.number && count === 1
      ? `The ${word} ${field.name} in one ${unit} is ${value}, in ${within(scope)}.`
      : `${total} Here ${count > 1 ? 'are' : 'is'} the ${what}.`;
  return [opening + ties, ...rows];
}

function* timeSpan(scope: Scope): Work<string[]> {
  const from =
    'FROM records WHERE line IN (SELECT min(line) FROM records WHERE time NOT NULL UNION SELECT max(line) FROM records WHERE time NOT NULL)';
  const rows = yield* quoteRows(scope, {
    from,
    why: `I read the first and last lines of ${scope.file.name} that have a time.`,
  });
  if (rows.length === 0) refuse('I found no line with a time that I can read.');
  const [{ cells }] = yield* scope.file.query(
    `SELECT unixepoch(max(time), 'subsec') - unixepoch(min(time), 'subsec') ${from} HAVING min(time) LIKE '____-%' UNION ALL SELECT NULL`,
    'I work out how far apart they are.',
  );
  const apart = cells[0] ? `, ${spell(Number(cells[0]))} apart` : '';
  return [`These are the first and the last line of ${scope.file.name} that have a time${apart}:`, ...rows];
}

function spell(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = {
    day: whole / 86_400,
    hour: (whole / 3600) % 24,
    minute: (whole / 60) % 60,
    second: whole % 60,
  };
  const said = Object.entries(parts).flatMap(([unit, count]) =>
    count >= 1 ? plural(Math.floor(count), unit) : [],
  );
  return said.join(' ') || 'under a second';
}
