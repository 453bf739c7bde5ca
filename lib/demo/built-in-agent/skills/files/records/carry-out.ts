// Carries out a plan, and says what was found in a sentence that also shows how the question was read.
import { formatInteger, formatList, plural } from '../../../../../core/text/format';
import { clip } from '../../../../../core/text/strings';
import { read } from '../../../retrieve';
import { DeadEnd, type Work } from '../../../skill';
import { withoutColour } from '../gather';
import { refuse, type Ask, type Plan } from '../question/plan';
import { groups, measure, occurrences, values, words } from './figures';
import type { OpenFile } from './open-file';
import { cellText, chosenBy, counted, described, figure, MOST_ROWS, quoteRows, whereOf, type Scope } from './rows';
import type { Table } from './table';

const MOST_LINES = 100;
const LONGEST_LINE = 1000;

type AskOf<Type> = Ask & { type: Type };

export function* carryOut({ ask, conditions }: Plan, file: OpenFile, table: Table): Work<string[]> {
  const scope = { file, table, conditions };
  if (ask.type === 'lines') return yield* lines(file, ask);
  if (ask.type === 'words') return yield* words(scope);
  if (ask.type === 'timeSpan') return yield* timeSpan(scope);
  if (ask.type === 'lineCount' && table.unit === 'line' && file.lines) return [`${file.name} has ${plural(file.lines, 'line')}.`];

  const { all, matching, loosely } = yield* tally(scope);
  const [{ looser, phrase } = { looser: undefined, phrase: undefined }] = conditions;
  if (matching === 0 && looser && loosely > 0) {
    const instead = { ask: ask.type === 'any' ? { type: 'list' as const } : ask, conditions: [looser, ...conditions.slice(1)] };
    return [`${file.name} has ${counted(scope, 0)}, so I looked for the word.`, ...(yield* carryOut(instead, file, table))];
  }
  if (matching === 0 && phrase && !phrase.isQuoted && phrase.text.includes(' '))
    refuse(`I took “${phrase.text}” for text to look for, and did not find it. It may mean something else.`);
  const outOf = conditions.length > 0 ? `, out of ${formatInteger(all)}` : '';
  const total = `${file.name} has ${counted(scope, matching)}${outOf}.`;
  if (matching === 0) return [ask.type === 'any' ? `No. ${total}` : total];

  const found = yield* answer(ask, scope, matching, total, all);
  const others = loosely > matching && looser ? [`In all, ${plural(loosely, 'line')} of it ${loosely === 1 ? 'has' : 'have'} “${looser.phrase?.text}” somewhere, labelled or not.`] : [];
  return [...found, ...others, ...(conditions.some((each) => each.phrase) ? ['Capitals make no difference, and a part of a longer word counts.'] : [])];
}

function* tally(scope: Scope): Work<{ all: number; matching: number; loosely: number }> {
  const [first, ...others] = scope.conditions;
  const countOf = (conditions = scope.conditions): string => `(SELECT count(*) ${whereOf({ ...scope, conditions })})`;
  const counts = [countOf([]), ...(first ? [countOf()] : []), ...(first?.looser ? [countOf([first.looser, ...others])] : [])];
  const [{ cells }] = yield* scope.file.query(`SELECT ${counts.join(', ')}`, `I count ${described(scope)}.`);
  const [all, matching = all, loosely = 0] = cells.map(Number);
  return { all, matching, loosely };
}

function* answer(ask: Ask, scope: Scope, matching: number, total: string, all: number): Work<string[]> {
  const { file, table } = scope;
  switch (ask.type) {
    case 'lineCount':
      if (table.unit === 'line') return [total];
      return [file.lines ? `${file.name} has ${plural(file.lines, 'line')}, which hold ${counted(scope, all)}.` : total];
    case 'columns':
      return [`${file.name} has ${counted(scope, all)} and ${plural(table.columns.length, table.unit === 'row' ? 'column' : 'field')}: ${formatList(table.columns)}.`];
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
      const rows = yield* quoteRows(scope, { from, why: `I list ${described(scope)}.`, asked: 'fields' in ask ? ask.fields : [] });
      return [`${ask.type === 'any' ? 'Yes. ' : ''}${total}${part}`, ...rows];
    }
    case 'rows':
      return yield* rowsAt(scope, ask, total, all);
    case 'end':
      return yield* end(scope, ask, matching, total);
    case 'extreme':
      return yield* extreme(scope, ask);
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
  const field = scope.conditions.find((condition) => (condition.values?.length ?? 0) > 1)?.field;
  if (!field) return [];
  const rows = yield* scope.file.query(`SELECT ${field.sql}, count(*) ${whereOf(scope)} GROUP BY 1 ORDER BY 2 DESC`, `I count ${described(scope)} for each ${field.name}.`);
  return [`By ${field.name}: ${rows.map(({ cells: [value, count] }) => `${cellText(value)} ${figure(count)}`).join(', ')}.`];
}

function* lines(file: OpenFile, { from, to }: AskOf<'lines'>): Work<string[]> {
  const { name, lines: length } = file;
  if (length && from > length) return [`${name} has only ${plural(length, 'line')}.`];
  if (Math.min(to - from + 1, length ?? Infinity) > MOST_LINES) refuse(`I quote at most ${MOST_LINES} lines at a time.`);
  const found = yield* read(file.source, from, to, `I read ${from < 0 ? `the last ${plural(-from, 'line')}` : `from line ${from} to line ${to}`} of ${name}.`, 4);
  const whole = found.filter((line, at) => line.number !== found[at - 1]?.number);
  const [first, last] = [whole[0].number!, whole.at(-1)!.number!];
  if (length && last < (to < 0 ? length : Math.min(to, length))) throw new DeadEnd('Those lines are too long for the replies that I may get.');
  const which = first === last ? `Line ${first}` : `Lines ${first} to ${last}`;
  return [
    `${which} of ${name}${length ? `, which has ${plural(length, 'line')}` : ''}:`,
    ...whole.map((line) => `L${line.number}: ${clip(withoutColour(line).text.replace(/^\ufeff/, ''), LONGEST_LINE)}`),
  ];
}

function* rowsAt(scope: Scope, { from, to }: AskOf<'rows'>, total: string, all: number): Work<string[]> {
  if (from > all) return [total.replace(' has ', ' has only ')];
  const last = Math.min(to, all);
  if (last - from >= MOST_ROWS) refuse(`I quote at most ${MOST_ROWS} rows at a time.`);
  const which = from === last ? `number ${from}` : `numbers ${from} to ${last}`;
  const rows = yield* quoteRows(scope, { from: `FROM records LIMIT ${last - from + 1} OFFSET ${from - 1}`, why: `I read ${which} of ${described(scope)}.` });
  return [`${total} Counting from 1, ${which}:`, ...rows];
}

function* end(scope: Scope, { isLast, count, by }: AskOf<'end'>, matching: number, total: string): Work<string[]> {
  const shown = Math.min(count, matching);
  if (shown > MOST_ROWS) refuse(`I quote at most ${MOST_ROWS} rows at a time.`);
  const direction = isLast ? ' DESC' : '';
  const order = [...(by ? [`julianday(${by.sql})${direction} NULLS LAST`] : []), `_rowid_${direction}`].join(', ');
  const many = shown > 1 ? ` ${shown}` : '';
  const which = by ? `${isLast ? 'latest' : 'earliest'}${many} by ${by.name}` : `${isLast ? 'last' : 'first'}${many} in the file`;
  const chosen = `FROM records WHERE _rowid_ IN (SELECT _rowid_ ${whereOf(scope)} ORDER BY ${order} LIMIT ${shown})`;
  const rows = yield* quoteRows(scope, { from: by ? `${chosen} ORDER BY ${order}` : chosen, why: `Of ${described(scope)}, I read the ${which}.`, asked: by && [by] });
  return [`${total} The ${which}:`, ...rows];
}

function* extreme(scope: Scope, { field, isLargest, count }: AskOf<'extreme'>): Work<string[]> {
  if (count > MOST_ROWS) refuse(`I quote at most ${MOST_ROWS} rows at a time.`);
  const [word, order, sign, cut] = isLargest ? ['largest', 'DESC', '>=', 'min'] : ['smallest', 'ASC', '<=', 'max'];
  const number = field.number!;
  const what = count > 1 ? `${count} ${word} values of ${field.name}` : `${word} ${field.name}`;
  const limit = `(SELECT ${cut}(n) FROM (SELECT ${number} AS n ${whereOf(scope, `${number} NOT NULL`)} ORDER BY 1 ${order} LIMIT ${count}))`;
  const from = whereOf(scope, `${number} ${sign} ${limit}`);
  const [{ cells: [value, holders] }] = yield* scope.file.query(`SELECT ${cut}(${number}), count(*) ${from}`, `I find the ${what} in ${described(scope)}.`);
  if (value === null) return [`${field.name} is empty in all of ${described(scope)}.`];
  const rows = yield* quoteRows(scope, { from: `${from} ORDER BY ${number} ${order} LIMIT ${Math.max(count, 10)}`, why: `I read where the ${what} is, in ${described(scope)}.`, asked: [field] });
  const { unit } = scope.table;
  const part = Number(holders) > Math.max(count, 10) ? ` These are only the first ${Math.max(count, 10)}:` : '';
  const ties = Number(holders) > count ? ` With ties, that is ${plural(Number(holders), unit)}.${part}` : '';
  const among = scope.conditions.length > 0 ? `Among the ${unit}s of ${scope.file.name}${chosenBy(scope)}` : `In ${scope.file.name}`;
  return [`${among}, the ${what} ${count > 1 ? `go ${isLargest ? 'down' : 'up'} to` : `in one ${unit} is`} ${value}.${ties}`, ...rows];
}

function* timeSpan(scope: Scope): Work<string[]> {
  const from = 'FROM records WHERE line IN (SELECT min(line) FROM records WHERE time NOT NULL UNION SELECT max(line) FROM records WHERE time NOT NULL)';
  const rows = yield* quoteRows(scope, { from, why: `I read the first and last lines of ${scope.file.name} that have a time.` });
  if (rows.length === 0) refuse('I found no line with a time that I can read.');
  return [`These are the first and the last line of ${scope.file.name} that have a time:`, ...rows];
}
