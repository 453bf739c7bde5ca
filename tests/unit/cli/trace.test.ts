import { describe, expect, it } from 'vitest';
import { json, spillway, write } from './cli';
import { chat } from './transcripts';

const LOG = Array.from({ length: 4000 }, (_, line) => `reading ${line} was in range\n`).join('');
const file = write('long-chat.json', JSON.stringify(chat('Weather?', LOG)));
const FACT = 'reading 2000 was';

describe('trace', () => {
  it.each([
    [[], 'visible'],
    [['--policy', 'spillway'], 'reachable'],
    [['--policy', 'truncate', '--budget', '50000'], 'lost'],
  ])('with %j, finds a line of a long result %s', async (options, state) => {
    expect(await json(['trace', file, FACT, ...options])).toEqual([{ fromStep: 2, toStep: 2, state }]);
  });

  it('tells people the edit, and that a what-if is an estimate', async () => {
    const { stdout, stderr } = await spillway(['trace', file, FACT, '--policy', 'truncate']);
    expect(stdout).toMatch(
      /Step 2 +lost +last in result: weather\(\)\n +truncate, by the policy\. It is over 10,000/,
    );
    expect(stderr).toContain('estimate');
  });

  it('gives an empty list for an absent text, and refuses an empty one', async () => {
    expect(await json(['trace', file, 'READING'])).toEqual([]);
    expect((await spillway(['trace', file, 'READING 77 '])).stdout).toMatch(
      /nearest is at step 2 of thread main:\n +reading 77 was/,
    );
    expect(await spillway(['trace', file, ''])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('empty'),
    });
  });
});

it('inspect gives findings, as JSON and for people', async () => {
  const { findings } = await json(['inspect', file]);
  expect(findings).toMatchObject([
    { kind: 'oversized-result', thread: 'main', step: 2, message: expect.any(String) },
  ]);
  expect((await spillway(['inspect', file])).stdout).toMatch(
    /oversized-result.*Step 2: weather.*long-chat\.json'? --policy spillway/s,
  );
});
