// Suggests questions that fit a file. Each is tried on the file first, so the agent is known to answer it.
import { parseText } from '../../formats';
import { DeadEnd, type Work } from '../../skill';
import { answerFile } from './answer-file';
import { describeFile, type OpenFile } from './records/open-file';
import { loadSql } from './records/query';
import { survey } from './records/survey';
import { isFlag, isMeasure, mainDate, type Field, type Table } from './records/table';

const MOST = 4;
const EMPTY_ANSWER = / has no (lines|rows|records)\b/;

/** Text in the window needs no call, so the work runs straight to its end. */
function finish<Outcome>(work: () => Work<Outcome>): Outcome | undefined {
  try {
    const step = work().next();
    return step.done ? step.value : undefined;
  } catch (error) {
    if (error instanceof DeadEnd) return undefined;
    throw error;
  }
}

function findsSomething(question: string, file: OpenFile): boolean {
  const answer = finish(() => answerFile(question, file));
  return !!answer && !EMPTY_ANSWER.test(answer.lines[0]);
}

/** If `text` is only the start of the file, it suggests nothing that the rest could make unanswerable. */
export async function suggestQuestions(name: string, text: string, isWhole: boolean): Promise<string[]> {
  await loadSql();
  let file: OpenFile;
  const table = finish(() =>
    survey((file = describeFile(name, { place: 'window', ...parseText(text) }, false))),
  );
  if (!table) return [];
  if (!isWhole && table.unit !== 'line')
    return ['How many rows are there?', 'What are the columns?', 'Summarise this file'];

  const hasFailed = table.isLog && file!.items.some(({ section }) => /^fail/i.test(section));
  const suggestions = hasFailed ? ['What went wrong?'] : [];
  for (const choices of table.unit === 'line' ? ABOUT_TEXT : aboutRecords(table)) {
    const question = suggestions.length < MOST && choices.find((each) => findsSomething(each, file));
    if (question) suggestions.push(question);
  }
  return suggestions;
}

/** Of each list, the first question that works is taken. */
const ABOUT_TEXT = [
  ['Which tests failed?', 'How many tests passed?'],
  ['How many errors are there?', 'Are there any warnings?'],
  ['What was the last error?'],
  ['Summarise this file', 'How many words are there?'],
  ['Show the last 10 lines'],
  ['How many lines are there?'],
];

function aboutRecords(table: Table): string[][] {
  const { unit } = table;
  // People care most about these, and a short name makes the plainest question.
  const rank = ({ name }: Field): number =>
    (/status|level|amount|total|price|revenue|salary|duration/i.test(name) ? 0 : 30) + name.length;
  const fields = table.fields.toSorted((a, b) => rank(a) - rank(b));
  const measures = fields.filter((field) => isMeasure(field) && field.values.length !== 1).slice(0, 3);
  const kinds = fields
    .filter((field) => field.type === 'text' && !field.isUnique && field.values.length > 1 && !isFlag(field))
    .slice(0, 3);
  return [
    ['Summarise this file'],
    kinds.map(({ name }) => `How many ${unit}s are there for each ${name}?`),
    measures.map(({ name }) => `Which ${unit} has the highest ${name}?`),
    measures.flatMap((measure) =>
      kinds.slice(0, 1).map((kind) => `What is the average ${measure.name} by ${kind.name}?`),
    ),
    mainDate(fields) ? [`What is the latest ${unit}?`] : [],
    [`How many ${unit}s are there?`],
    ['What are the columns?'],
  ];
}
