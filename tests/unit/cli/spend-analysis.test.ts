import { linkSync, readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { beforeAll, expect, it, vi } from 'vitest';
import { idle, shell, transcript } from '../spend/sessions';
import { expectFailure, json, pathOf, write } from './cli';

beforeAll(() => {
  vi.stubEnv('SPILLWAY_HOME', pathOf('store'));
  for (let seed = 0; seed < 5; seed++) {
    const old = transcript([shell('cat a', 'word '.repeat(20_000)), ...idle(5)], { seed });
    write(`runs/old/${seed}.jsonl`, old);
    write(
      `runs/${seed}.jsonl`,
      transcript(idle(5), { seed: seed + 5 }).replaceAll('2026-03-02', '2026-04-02'),
    );
  }
  return () => vi.unstubAllEnvs();
});

it.each(['runs/old', '2026-03-20', '2026-03-01..2026-03-05'])(
  'compares with the baseline %s',
  async (baseline) => {
    const { proof } = await json(['spend', 'runs', '--compare', baseline]);
    expect(proof.sides).toMatchObject([{ sessions: 5 }, { sessions: 5 }]);
    expect(proof.measures[0].verdict).toBe('lower');
  },
);

it('writes rows that add up, hold no text and are safe in a spreadsheet', async () => {
  write('odd.jsonl', transcript(idle(3)).replaceAll('claude-opus-4-6', '=1+1'));
  const { totals } = await json(['spend', 'odd.jsonl', '--out', 'rows.csv']);
  const text = readFileSync(pathOf('rows.csv'), 'utf8');
  const { data } = Papa.parse<Record<string, string>>(text.trim(), { header: true });
  expect(new Set(data.map(({ callId }) => callId)).size).toBe(totals.modelCalls);
  expect(data.reduce((sum, { costUsd }) => sum + Number(costUsd), 0)).toBeCloseTo(totals.costUsd, 5);
  expect(data[0].model).toBe("'=1+1");
  expect(text).not.toMatch(/acme|\/home|Please|touch/);
});

it('refuses to write over a transcript, or to compare days with themselves', async () => {
  linkSync(pathOf('runs/0.jsonl'), pathOf('link.csv'));
  await expectFailure(['spend', 'runs', '--out', 'link.csv'], 1, 'one of the files to read');
  await expectFailure(
    ['spend', 'runs', '--compare', '2026-03-01..2026-03-05', '--since', '2026-03-04'],
    1,
    'overlap',
  );
  await expectFailure(
    ['spend', 'runs', '--compare', '2026-03-20', '--since', '2026-03-20'],
    1,
    'must be before',
  );
});

it('takes a folder or a transcript after --policy for a path, and refuses a policy that is wrong', async () => {
  const ranked = async (...words: string[]) =>
    (await json(['spend', '--policy', ...words])).policies.map(({ policy, sessions }) => [policy, sessions]);
  write('one/a.jsonl', transcript(idle(1)));
  expect(await ranked('none', 'one')).toEqual([['none', 1]]);
  expect(await ranked('one/a.jsonl')).toHaveLength(6);
  write('wrong.json', '{"rules": 3}');
  await expectFailure(['spend', '--policy', 'wrong.json', 'runs'], 1, 'wrong.json');
  await expectFailure(['spend', '--policy', 'lvie', 'runs'], 1, 'no preset "lvie"');
});

it('ranks the policies for one session', async () => {
  const { policies } = await json(['replay', 'runs/old/0.jsonl', '--rank']);
  expect(policies).toHaveLength(6);
  expect(policies[0].costUsd).toBeLessThan(policies.at(-1).costUsd);
});
