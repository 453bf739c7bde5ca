import { expect, it, vi } from 'vitest';
import template from '@/lib/demo/lessons/built-in/budget.json';
import { checkFinishable } from '@/lib/demo/lessons/finishable';
import { parseLesson } from '@/lib/demo/lessons/parse-lesson';
import { runner } from './runner';

/** The template's first part, with another change. */
function lessonWith(change: object) {
  const [part] = template.parts;
  return parseLesson({ ...template, parts: [{ ...part, change: { ...part.change, ...change } }] });
}
const range = (min: number, max: number, step = 1) => ({
  number: { label: 'Limit', setting: 'budget', min, max, step },
});
const line = (label: string, condition: object) => ({ label, hint: 'No.', ...condition });

it('accepts the template', () => checkFinishable(parseLesson(template), runner));

it('finds the one number in a million that passes', async () => {
  const check = [
    line('Finishes', { figure: 'yours.passed', is: true }),
    line('Nothing spare', { figure: 'yours.peakTokens', atLeast: 'yours.budget' }),
  ];
  const run = vi.fn(runner);
  await checkFinishable(lessonWith({ ...range(1, 1_000_000), check }), run);
  expect(run.mock.calls.length).toBeLessThan(25);
});

it('finds a number that a check asks for exactly', () =>
  checkFinishable(
    lessonWith({ ...range(500, 3000), check: [line('Seven', { figure: 'yours.checksPassed', is: 7 })] }),
    runner,
  ));

it.each([
  [
    'a range that is too low',
    range(1000, 1500),
    /None of the 17 numbers .* None meets “Every order is answered”/,
  ],
  [
    'a step that jumps over the answer',
    range(1000, 9000, 8000),
    /None of the 2 numbers .* never all at once/,
  ],
  [
    'choices that all fail',
    { number: undefined, choices: [1000, 1500].map((budget) => ({ label: 'Less', budget })) },
    /Part 1 of this lesson, “Everything stays”, cannot be finished\. parts\.0\.change: None of its 2 choices/,
  ],
  [
    'an explanation that cannot be filled in',
    { explain: '{yours.policy.compact.at}' },
    /could not be marked: .* is not a number of that run's policy/,
  ],
])('refuses %s, with the cause', (_, change, message) =>
  expect(checkFinishable(lessonWith(change), runner)).rejects.toThrow(message),
);
