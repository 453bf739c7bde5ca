import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskNamed } from './tasks';

/** A run, without its text. That quotes the sample data, which is not ours to publish. */
export interface Result {
  model: string;
  route: string;
  task: string;
  arm: string;
  passed: boolean;
  /** A log can need two facts, such as a test's name and its error. This answer has some, and not all. */
  partly: boolean;
  opened: boolean;
  inputTokens: number;
  outputTokens: number;
}

/** Grades the runs that are saved in a folder. */
export const resultsIn = (folder: string): Result[] =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => {
      const { answer, transcript: _, ...run } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
      const { passed, checks } = taskNamed(run.task).grade!([answer]);
      const facts = checks.filter(({ label }) => label !== 'A short answer');
      return { ...run, passed, partly: !passed && facts.some((check) => check.passed) };
    });
