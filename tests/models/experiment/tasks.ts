// What the model is asked. A task's name is its kind and a seed, such as "lookup-3".
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { attachmentTask } from '@/lib/agent/attachment-task';
import type { Task } from '@/lib/agent/task';
import { Random } from '@/lib/core/text/random';
import { gradeOf } from '@/lib/demo/scenarios/grading';
import { scenarioById } from '@/lib/demo/scenarios/scenarios';
import { sharedData } from '../../support/shared-data';
import { statesLine } from './states-line';

const seeds = (kind: string, first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => `${kind}-${first + at}`);

const OWN_LOGS = [...seeds('red-job', 3, 5), ...seeds('green-job', 2, 4)];

/** Wording and rules may be changed after reading the tuning runs, and never to suit a measured task. */
export const TASK_SETS = {
  tuning: ['red-job-1', 'red-job-2', 'green-job-1', 'ci-1', 'failing-build-101', 'lookup-101', 'lookup-102'],
  measured: [...OWN_LOGS, ...seeds('ci', 2, 15), ...seeds('failing-build', 1, 4), ...seeds('lookup', 3, 10)],
  /** For the gateway, whose runs take longer. */
  'measured-short': [...OWN_LOGS, ...seeds('ci', 2, 5), ...seeds('lookup', 3, 6)],
};

const payload = (name: string) => readFileSync(sharedData('payloads', name), 'utf8');

/** As when a user attaches a file and asks about it. */
function fileTask(
  path: string,
  question: string,
  expected: string,
  isRight: (answer: string) => boolean,
): Task {
  const task = attachmentTask(question, [{ name: basename(path) } as never]);
  return {
    ...task,
    tools: [{ ...task.tools[0], run: () => payload(path) }],
    grade: ([answer = '']) => gradeOf([{ label: 'The answer', expected, passed: isRight(answer) }]),
  };
}

/** The answer must state a line that LogDx-CI labels as needed for a diagnosis. */
function diagnosis(seed: number) {
  const [path, signals] = Object.entries<string[][]>(JSON.parse(payload('ci-signals.json')))[seed - 1];
  const lines = signals.flat();
  return fileTask(path, 'Why did this job fail? Quote the error.', lines[0], (answer) =>
    lines.some((line) => statesLine(answer, line)),
  );
}

/** One ordinary value in a real table, which no digest shows. The answer must hold it, and no other such value. */
function lookup(seed: number) {
  const isPods = seed % 2 === 0;
  const path = isPods ? 'table/kubectl-get-pods-wide.txt' : 'table/unemployment.tsv';
  const [row, value] = isPods
    ? [/^\S+ +(\S+) .*? (\d+\.\d+\.\d+\.\d+) /gm, /\d+\.\d+\.\d+\.\d+/g]
    : [/^(\d+)\t(\.\d+)$/gm, /\.\d+/g];
  const [, key, expected] = new Random(seed).pick([...payload(path).matchAll(row)]);
  const question = isPods
    ? `What is the IP address of the pod ${key}?`
    : `What is the rate for the id ${key}?`;
  return fileTask(
    path,
    question,
    expected,
    (answer) => [...new Set(answer.match(value))].join() === expected,
  );
}

export function parseTaskName(name: string) {
  const [, kind, seed] = /^(.+)-(\d+)$/.exec(name)!;
  return { kind, seed: Number(seed), isScenario: kind !== 'ci' && kind !== 'lookup' };
}

export function taskNamed(name: string): Task {
  const { kind, seed, isScenario } = parseTaskName(name);
  if (isScenario) return scenarioById(kind).createTask(seed);
  return kind === 'ci' ? diagnosis(seed) : lookup(seed);
}
