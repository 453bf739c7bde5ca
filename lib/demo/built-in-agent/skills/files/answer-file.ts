// Answers a question about one file exactly, or throws the reason why it cannot.
import { DeadEnd, type Work } from '../../skill';
import { kindOf } from './question/kinds';
import { parse } from './question/parse';
import { NotUnderstood, type Plan } from './question/plan';
import { carryOut, type Answer } from './records/carry-out';
import type { OpenFile } from './records/open-file';
import { outcome, overview, testResults } from './records/overview';
import { mainListOf, survey, surveyRequests, withNamedValues } from './records/survey';
import type { Table } from './records/table';

export function* answerFile(question: string, file: OpenFile): Work<Answer> {
  const table = yield* survey(file);
  try {
    return yield* answerTable(question, file, table);
  } catch (error) {
    const requests = error instanceof NotUnderstood && table.isLog && (yield* surveyRequests(file));
    if (!requests) throw error;
    return yield* answerTable(question, file, requests);
  }
}

function* answerTable(question: string, file: OpenFile, table: Table): Work<Answer> {
  const kind = kindOf(question);
  const isText = table.unit === 'line';
  if (isText && (kind === 'testTotals' || kind === 'failedTests'))
    return { lines: testResults(file, kind === 'failedTests') };
  if (isText && kind === 'outcome') return { lines: outcome(file) };
  if (table.isLog && kind === 'duration')
    return yield* carryOut({ ask: { type: 'timeSpan' }, conditions: [] }, file, table);
  const notes = isText || table.unit === 'request' ? [] : caveats(file);
  const answer =
    kind === 'overview'
      ? { lines: yield* overview(file, table) }
      : yield* carryOut(...(yield* planFor(kind === 'size' ? 'how many lines' : question, file, table)));
  return { ...answer, lines: [...answer.lines, ...notes] };
}

/** The file's values are searched for the question's words, unless it is understood without and names no value. */
function* planFor(question: string, file: OpenFile, table: Table): Work<[Plan, OpenFile, Table]> {
  const hasValues = table.unit !== 'line' && table.columns.length > 0;
  try {
    const plan = parse(question, table);
    if (!hasValues || plan.conditions.length === 0) return [plan, file, table];
  } catch (error) {
    if (!hasValues || !(error instanceof NotUnderstood)) throw error;
  }
  const known = yield* withNamedValues(table, file, question);
  return [parse(question, known), file, known];
}

/** What the records leave out of the file. */
function caveats(file: OpenFile): string[] {
  const { name, summary } = file;
  const [, damage] =
    /((?:Malformed JSON|The JSON is cut off).*?)\. (?:Digest|Not strict)/.exec(summary) ?? [];
  if (damage) throw new DeadEnd(`${name} is damaged, so I would be counting only a part of it. ${damage}.`);
  const array = mainListOf(file);
  const [, others] = /([\d,]+) (?:other lines?|lines? (?:is|are) not JSON)/.exec(summary) ?? [];
  return [
    ...(array ? [`The records are those under “${array}”.`] : []),
    ...(others
      ? [
          `That leaves out ${others} ${others === '1' ? 'line that does' : 'lines that do'} not fit the rest, such as a title or a total.`,
        ]
      : []),
  ];
}
