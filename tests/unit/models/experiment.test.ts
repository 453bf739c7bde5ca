import { expect, it } from 'vitest';
import { statesLine } from '../../models/experiment/states-line';
import { interval, pairedChance } from '../../models/experiment/statistics';

it.each([
  [
    'Found 31 errors in 4 files (checked 90)',
    'There were 31 errors found in 4 files.',
    'There were errors in some files.',
  ],
  ['error[E0499]: borrowed twice', 'A value is borrowed twice.', 'A value has an error.'],
  [
    '\x1b[31mDisk quota exceeded\x1b[0m',
    'It says "disk quota exceeded".',
    'The disk is slow, and the time limit of the job, its quota, was exceeded.',
  ],
])('an answer may state %j in its own words', (line, right, wrong) => {
  expect([statesLine(right, line), statesLine(wrong, line)]).toEqual([true, false]);
});

it('a line that any answer could hold earns nothing', () => {
  expect(statesLine('The job failed.', 'FAILED')).toBe(false);
});

it('gives Wilson’s interval and McNemar’s exact chance', () => {
  expect(interval(5, 10)).toEqual([24, 76]);
  expect([pairedChance(9, 1), pairedChance(0, 0)]).toEqual([22 / 1024, 1]);
});
