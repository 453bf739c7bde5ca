import { z } from 'zod';
import type { Task } from '../../../agent/task';
import { defineTool } from '../../../agent/tool';
import { stripAnsi } from '../../../core/digest/clean-ups';
import { InputError } from '../../../core/text/errors';
import { formatInteger } from '../../../core/text/format';
import { hedges } from '../answer-text';
import type { Scenario } from '../catalogue';
import { closingOf, gradeOf } from '../grading';

/** A line as it is quoted, or the words that any paraphrase of it must have. */
type Spelling = string | RegExp[];
export type Need = [line: string, ...others: Spelling[]];

export interface JobLog {
  text: string;
  /** What a diagnosis must quote. Each has one or more spellings, of which any will do. */
  needs: Spelling[][];
}

/** Quoting the whole log must not pass. */
const LONGEST_ANSWER = 3000;

const SYSTEM = `You look after a team's automated jobs. Report only what a job's log shows. If you cannot find \
something, say so rather than guess.

End with a line that says only "Answer:". Below it, quote word for word the lines of the log that show what went \
wrong and why, in at most ${formatInteger(LONGEST_ANSWER)} characters.`;

export const LOGS_START_AT = Date.UTC(2026, 4, 19, 9);

/** Case, spacing, quotation marks and Markdown do not count. */
const comparable = (text: string): string =>
  stripAnsi(text)
    .toLowerCase()
    .replace(/["'`‘’“”*\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

const holds = (text: string, spellings: Spelling[]): boolean =>
  spellings.some((spelling) =>
    typeof spelling === 'string'
      ? text.includes(comparable(spelling))
      : spelling.every((words) => words.test(text)),
  );

/** `wrong` has the faults of other logs, so that listing every fault that one can think of earns nothing. */
export function logTask(
  title: string,
  question: string,
  { text, needs }: JobLog,
  wrong: Spelling[] = [],
): Task {
  return {
    title,
    system: SYSTEM,
    questions: [question],
    tools: [
      defineTool({
        name: 'get_job_log',
        description: 'Returns all that the job printed.',
        parameters: z.object({}),
        title: () => 'job log',
        run: () => text,
      }),
    ],
    grade([answer]) {
      const said = comparable(closingOf(answer));
      return gradeOf([
        ...needs.map((spellings, at) => ({
          label: needs.length > 1 ? `Needed line ${at + 1}` : 'The needed line',
          expected: String(spellings[0]),
          passed: holds(said, spellings) && !hedges(said, text),
        })),
        {
          label: 'A short answer',
          expected: `at most ${formatInteger(LONGEST_ANSWER)} characters, and no other log's fault`,
          passed: said.length <= LONGEST_ANSWER && !holds(said, wrong),
        },
      ]);
    },
  };
}

/** The same task on a log of the user's. Every seed gives the same log. */
export function ownLogScenario(name: string, log: JobLog): Scenario {
  const text = comparable(log.text);
  for (const spellings of log.needs) {
    if (!comparable(String(spellings[0])))
      throw new InputError('The text that an answer must quote is empty.');
    if (!holds(text, spellings)) {
      throw new InputError(`${name} does not hold "${spellings[0]}", so no answer could quote it.`);
    }
  }
  const title = `What went wrong in ${name}?`;
  return {
    id: 'your-log',
    title,
    description: 'A log of your own.',
    budget: 200_000,
    contrast: ['lazy-pointer', 'spillway'],
    startsAt: LOGS_START_AT,
    createTask: () => logTask(title, 'Something went wrong in this job. What was it?', log),
  };
}
