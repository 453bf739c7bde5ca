// Searches files for the question's words and their unusual lines. What it finds is a selection, never a whole list.
import { z } from 'zod';
import { parseJson } from '../../../../core/text/json';
import type { Line } from '../../formats';
import { note, notesOf } from '../../notes';
import { replay } from '../../replay';
import { read, type Source } from '../../retrieve';
import { DeadEnd, type Work, type WorthKeeping } from '../../skill';
import type { View } from '../../view';
import { gather, withoutColour } from './gather';
import { isProse, natureOf, openSource } from './records/open-file';
import { fullReport, quoteLines, type Report } from './report';
import type { Question } from './terms';

const LINES_NOTED = 3;
const FILE_DONE = 'The best lines of file {file} for “{topic}” are “{numbers}”.';

export function* searchFiles(view: View, names: string[], question: Question): Work<string> {
  const topic = topicOf(question);
  const saved = savedReports(view, question);

  // The agent notes the best lines of each file, since its searches may leave the window before it answers.
  const noted = notesOf(view, FILE_DONE).filter((found) => found.topic === topic);
  const done = new Map(noted.map(({ file, numbers }) => [Number(file) - 1, numbers]));
  for (let index = Math.max(-1, ...done.keys()) + 1; index < names.length; index++) {
    const { lines } = yield* examine(view, names[index], question);
    const numbers =
      lines
        .flatMap(({ number }) => number ?? [])
        .slice(0, LINES_NOTED)
        .join(', ') || 'none';
    done.set(index, numbers);
    note(view, FILE_DONE, { file: String(index + 1), topic, numbers });
  }

  const reports: string[] = [];
  for (const [index, name] of names.entries()) {
    const again = replay(examine(view, name, question), view);
    const known = again.done ? again.value.text : saved[index];
    reports.push(known ?? (yield* requote(view, name, question, done.get(index))).text);
  }
  return reports.join('\n\n');
}

export function searchesWorthKeeping(view: View, names: string[], question: Question): WorthKeeping {
  const saved = savedReports(view, question);
  const reports = names.map((name, index) => {
    const again = replay(examine(view, name, question), view);
    return again.done ? again.value.text : (saved[index] ?? null);
  });
  return reports.some(Boolean) ? { state: reportsLine(question, reports) } : {};
}

const examine = (view: View, name: string, question: Question): Work<Report> =>
  withFile(view, name, function* (file) {
    const wantsOutliers = question.terms.length === 0 && !question.isAboutTrouble;
    if (wantsOutliers && isProse(file))
      return { lines: [], text: `${name} is not a log or a table, so I cannot tell what is unusual in it.` };
    return fullReport(name, file, question, yield* gather(name, file, question));
  });

/** The report on a file whose searches have left the window, from the line numbers that were noted. */
const requote = (view: View, name: string, question: Question, numbers: string | undefined): Work<Report> =>
  withFile(view, name, function* (file) {
    if (numbers === undefined)
      throw new DeadEnd('What I found there was lost when my history was summarised.');
    const lines: Line[] = [];
    for (const number of numbers.match(/\d+/g)?.map(Number) ?? []) {
      lines.push(
        ...(yield* read(file, number, number, `I read line ${number} of ${name} again, to quote it.`)),
      );
    }
    return quoteLines(name, question, lines.map(withoutColour));
  });

function* withFile(view: View, name: string, use: (file: Source) => Work<Report>): Work<Report> {
  try {
    const file = yield* openSource(view, name);
    const nature = natureOf(file);
    return nature ? { lines: [], text: `I found nothing in ${name}: it is ${nature}.` } : yield* use(file);
  } catch (error) {
    if (!(error instanceof DeadEnd)) throw error;
    return { lines: [], text: `I could not finish with ${name}. ${error.message}` };
  }
}

// Finished reports are saved as one line of the agent's notes, so that it need not read the files again after
// tidying.

const SAVED = /^My reports so far: (\{.*\})$/gm;
const savedSchema = z.object({ topic: z.string(), reports: z.array(z.string().nullable()) });

/** A short key for a question, so that notes made for an earlier question are not reused. */
const topicOf = ({ terms, isAboutTrouble }: Question): string =>
  [...terms.map(({ word }) => word), ...(isAboutTrouble ? ['trouble'] : [])].join(', ') || 'outliers';

const reportsLine = (question: Question, reports: (string | null)[]): string =>
  `My reports so far: ${JSON.stringify({ topic: topicOf(question), reports })}`;

/** The saved report on each file, or null for a file that has none yet. */
function savedReports(view: View, question: Question): (string | null)[] {
  const json = [...view.said.matchAll(SAVED)].at(-1)?.[1];
  const saved = json ? savedSchema.safeParse(parseJson(json)).data : undefined;
  return saved?.topic === topicOf(question) ? saved.reports : [];
}
