import type { Task } from '../../../agent/task';
import { Random } from '../../../core/text/random';
import { asserts, inDigits, inMilliseconds } from '../answer-text';
import { LOG_CARD, type Scenario } from '../catalogue';
import { DIALOGUE_STARTS_AT, dialogueTask, partTurn, times, type Turn } from '../dialogue';
import { namesOnly } from '../grading';
import { drawRequests, logLine, type LoggedRequest } from './requests';

export function createLogTriage(seed: number, { batches = 24, linesPerBatch = 130 } = {}): Task {
  const requests = drawRequests(seed, batches, linesPerBatch);
  const batch = (index: number): string[] =>
    requests.slice(index * linesPerBatch, (index + 1) * linesPerBatch).map(logLine);
  return dialogueTask(LOG_CARD.title, [
    {
      text:
        `Help me triage a request log. I will send it in ${batches} batches, oldest first, with one line for ` +
        'each request. Then I will ask for exact counts of its ERROR lines, and about single requests, ' +
        'whether they failed or not.',
    },
    ...times(batches, (index) => partTurn('Batch', index, batches, batch(index))),
    ...logQuestions(seed, requests),
  ]);
}

const REQUEST_ID = /req[0-9a-f]{6,}/gi;
/** A number of its own, and not part of a name, a range, a date or a time. */
const FIGURE = /(?<![\w:.-])\d+(?=ms\b|(?![\w-]|[:.]\d))/g;
const BATCHES = /\b\d+ batches\b|\bbatch(?:es)? \d+(?: (?:to|of) \d+)?/gi;

function logQuestions(seed: number, requests: LoggedRequest[]): Turn[] {
  const random = new Random(seed, 'questions');
  const errors = requests.filter(({ level }) => level === 'ERROR');
  const [{ service }, { code }, pair] = random.shuffle(errors);
  const first = errors.find((error) => error.service === pair.service && error.code === pair.code)!;
  const ordinary = random.pick(
    requests.slice(0, requests.length / 2).filter(({ level }) => level === 'INFO'),
  );
  return [
    figureTurn(
      `How many ERROR lines have service=${service}?`,
      `Errors of ${service}`,
      errors.filter((error) => error.service === service).length,
    ),
    figureTurn(
      `How many ERROR lines have code=${code}? Leave out the warnings.`,
      `Errors with ${code}`,
      errors.filter((error) => error.code === code).length,
    ),
    {
      text: `Which request has the first ERROR line with service=${first.service} and code=${first.code}?`,
      check: (said) => [namesOnly('First such failure', said, [first.id], REQUEST_ID)],
    },
    figureTurn(
      `How many milliseconds did request=${ordinary.id} take?`,
      'Time of an ordinary request',
      ordinary.milliseconds,
    ),
  ];
}

const figureTurn = (text: string, label: string, figure: number): Turn => ({
  text,
  check(said) {
    // An answer may repeat a figure of the question, and has its own in words only if it has none in digits.
    const isRepeated = (found: string): boolean => Number(found) !== figure && asserts(text, found);
    const figuresIn = (words: string): string[] =>
      (words.replace(BATCHES, '').match(FIGURE) ?? []).filter(
        (found) => asserts(words, found) && !isRepeated(found),
      );
    const written = figuresIn(inMilliseconds(said));
    const given = new Set((written.length > 0 ? written : figuresIn(inDigits(said))).map(Number));
    return [{ label, expected: String(figure), passed: given.size === 1 && given.has(figure) }];
  },
});

export const logTriage: Scenario = { ...LOG_CARD, startsAt: DIALOGUE_STARTS_AT, createTask: createLogTriage };
