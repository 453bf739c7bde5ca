import { z } from 'zod';
import type { Task } from '../../../agent/task';
import { defineTool } from '../../../agent/tool';
import type { Grade } from '../../../core/session/events';
import { hedges } from '../answer-text';
import { FAILING_BUILD_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';
import { drawTestRun, type Failure } from './test-output';

const SYSTEM = `You look after the build of a Go service. Report only what the test output shows. If you \
cannot find something, say so rather than guess.

${CONCLUSION_RULE}`;

const TEST_NAME = /\bTest[A-Z]\w+/g;
/** Values have four digits. Line numbers and counts have fewer. */
const VALUE = /(?<![\w./-])\d{4}(?![\w/-]|\.\d)/g;
const WANTED = /\b(?:want\w*|expect\w*|instead of|not|should be)[\s:=*`]+\d{4}\b/gi;

/** Expects one value for each test, in the order in which the tests are named. "Wanted" values are ignored. */
function checkValues(conclusion: string, failures: Failure[]): Grade['checks'] {
  const said = conclusion.replace(WANTED, '');
  const isOnlyWanted = (value: string): boolean =>
    failures.some(({ want }) => want === value) && failures.every(({ got }) => got !== value);
  const tests = [...new Set(said.match(TEST_NAME))];
  const values = (said.match(VALUE) ?? []).filter((value) => !isOnlyWanted(value));
  return failures.map(({ test, got }) => ({
    label: `What ${test} got`,
    expected: got,
    passed: !hedges(said) && values.length === tests.length && values[tests.indexOf(test)] === got,
  }));
}

function createTask(seed: number): Task {
  const { output, failures } = drawTestRun(seed);
  return {
    title: 'Which tests fail?',
    system: SYSTEM,
    questions: ['The build is red. Run the tests, and name each one that fails, with the value that it got.'],
    tools: [
      defineTool({
        name: 'run_tests',
        description: 'Runs `go test -v ./...` and returns all that it prints.',
        parameters: z.object({}),
        title: () => 'test output',
        run: () => output,
      }),
    ],
    grade([answer]) {
      const said = failures.reduce(
        (text, { test }) => text.replace(new RegExp(`\\b${test}\\b`, 'gi'), test),
        conclusionOf(answer),
      );
      return gradeOf([
        namesOnly(
          'Failing tests',
          said,
          failures.map(({ test }) => test),
          TEST_NAME,
        ),
        ...checkValues(said, failures),
      ]);
    },
  };
}

export const failingBuild: Scenario = {
  ...FAILING_BUILD_CARD,
  startsAt: Date.UTC(2026, 4, 12, 14, 1),
  createTask,
};
