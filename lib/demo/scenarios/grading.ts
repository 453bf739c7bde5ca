import type { Grade } from '../../core/session/events';
import { asserts, hedges, plainText } from './answer-text';

type Check = Grade['checks'][number];

/** For a scenario's system text. */
export const CONCLUSION_RULE =
  'End every answer with one line that starts with "Answer:" and holds only your conclusion, with names and ' +
  'values exactly as the tools gave them. Mention what you ruled out above that line, never in it.';

const ANSWER_MARK =
  /(?:^[^\p{L}\n]*(?:(?:final|my) )?|[.!] [*_]*)(?:answer|conclusion)[*_]*(?::| [-–—] )[*_]*|\b(?:the|my) (?:final )?answer is\b:?/imu;

/** All that follows the last "Answer:". With none, or with nothing after it, the whole answer. */
export function closingOf(answer = ''): string {
  return answer.split(ANSWER_MARK).findLast((part) => /[\p{L}\d]/u.test(part)) ?? '';
}

/** The last "Answer:" line, with all below it if it only introduces a list. With none, the whole answer. */
export function conclusionOf(answer = ''): string {
  const closing = closingOf(answer);
  const [line] = closing.split('\n');
  const isIntroduction = /^[^\p{L}\d]*$|:[\s*_]*$/u.test(line);
  return plainText(answer.startsWith(closing) || isIntroduction ? closing : line);
}

/**
 * Passes if the conclusion puts forward all that is expected and no other candidate, so listing them all earns
 * nothing. Candidates are a list, or a global pattern that finds them.
 */
export function namesOnly(
  label: string,
  conclusion: string,
  expected: string[],
  candidates: string[] | RegExp,
): Check {
  const found = Array.isArray(candidates) ? candidates : (conclusion.match(candidates) ?? []);
  const others = found.filter(
    (name) => !expected.some((wanted) => wanted.toLowerCase() === name.toLowerCase()),
  );
  const isPutForward = (name: string): boolean => asserts(conclusion, name);
  const passed = expected.every(isPutForward) && !others.some(isPutForward) && !hedges(conclusion);
  return { label, expected: expected.join(', '), passed };
}

export const gradeOf = (checks: Check[]): Grade => ({
  passed: checks.every((check) => check.passed),
  checks,
});
