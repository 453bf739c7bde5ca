// Counts the rows that a question chooses, and says when other readings of it leave that count in doubt.
import { plural } from '../../../../../core/text/format';
import type { Work } from '../../../skill';
import { counted, described, type Scope } from './rows';
import { TIME } from './table';

const UNTIMED = "NOT coalesce(time LIKE '____-%' AND instr(text, substr(time, 12, 8)), 0) AND text <> ''";

interface Tally {
  all: number;
  matching: number;
  /** With a word such as "error" in place of that log level. */
  loosely: number;
  /** With the text that is looked for as a whole word. */
  asWord: number;
  /** The lines that have any log level. */
  labelled: number;
  /** The lines that meet the other conditions, but whose time is missing or was moved to UTC. */
  untimed: number;
  /** The rows that have a chosen value only inside a longer one. */
  nearMisses: number;
}

export const levelWord = ({ conditions }: Scope): string | undefined =>
  conditions.find(({ looser }) => looser)?.looser?.phrase?.text;

export function* tally(scope: Scope): Work<Tally> {
  const { conditions } = scope;
  const countOf = (tests: string[]): string => `(SELECT count(*) FROM records WHERE ${tests.join(' AND ')})`;
  const near = conditions.flatMap(({ nearMiss }) => nearMiss ?? []);
  const wanted = [
    conditions.length > 0 && countOf(conditions.map(({ sql }) => sql)),
    levelWord(scope) && countOf(conditions.map((each) => (each.looser ?? each).sql)),
    conditions.some(({ asWord }) => asWord) && countOf(conditions.map(({ sql, asWord }) => asWord ?? sql)),
    conditions.length > 0 && scope.table.isLog && countOf(['level NOT NULL']),
    conditions.some(({ field }) => field === TIME) &&
      countOf(conditions.map(({ field, sql }) => (field === TIME ? UNTIMED : sql))),
    near.length > 0 && countOf([near.join(' OR ')]),
  ];
  const [{ cells }] = yield* scope.file.query(
    `SELECT ${['count(*)', ...wanted.filter(Boolean)].join(', ')} FROM records`,
    `I count ${described(scope)}.`,
  );
  const [all, ...found] = cells.map(Number);
  const [matching = all, loosely = 0, asWord = matching, labelled = 0, untimed = 0, nearMisses = 0] =
    wanted.map((sql) => (sql ? found.shift() : undefined));
  return { all, matching, loosely, asWord, labelled, untimed, nearMisses };
}

export function doubtOf(
  scope: Scope,
  { matching, loosely, asWord, labelled, untimed, nearMisses }: Tally,
): string | undefined {
  const { file, table, conditions } = scope;
  if (nearMisses > 0)
    return `${file.name} has ${counted(scope, matching)}. It also has ${plural(nearMisses, table.unit)} with such a value inside a list or a longer name, and I cannot tell if you mean those too.`;
  if (untimed > 0)
    return `I can choose lines only by a full date and time, in UTC or with no zone. ${file.name} has ${plural(untimed, 'line')} without that.`;
  if (matching === 0 && loosely > 0)
    return `${file.name} has ${counted(scope, 0)}. The text “${levelWord(scope)}” is on ${plural(loosely, 'line')}, and I cannot tell what it means there.`;
  if (levelWord(scope) === 'error' && labelled === 0)
    return `No line of ${file.name} has a log level, so I cannot tell which are errors.`;

  const mayWrap = table.unit === 'line' && labelled === 0;
  for (const { text, isQuoted } of conditions.flatMap(({ phrase }) => phrase ?? [])) {
    if (matching === 0 && text === 'exception')
      return 'No such line has the word “exception”, but many exceptions have other names.';
    // A text can hold profanity without holding the word "profanity".
    if (matching === 0 && !isQuoted && !/\d$/.test(text))
      return `I took “${text}” for text to look for, and found none. If you mean just that text, put it in quotation marks.`;
    if (matching === 0 && mayWrap && text.includes(' '))
      return `No line has “${text}”, but it may run from one line to the next.`;
    if (matching > 0 && asWord === 0 && !isQuoted) return `I found “${text}” only inside longer words.`;
  }
  return undefined;
}
