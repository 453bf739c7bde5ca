import { expect, it } from 'vitest';
import { presetById, PRESETS } from '@/lib/agent/presets';
import { budgetNote, madeForBudget } from '@/lib/demo/fair-budget';
import { settingsOf } from '@/lib/demo/lessons/settings';
import { jobsOf } from '@/lib/demo/matrix/run-matrix';
import { loadPlan } from '@/lib/hosts/cli/matrix/plan';

const jobs = async (flags: object) =>
  [...jobsOf(await loadPlan({ scenario: ['incident'], seeds: 1, ...flags }))].map(
    ({ policy, budget }) => `${policy.id} ${budget}`,
  );

it('knows the budget of every product, of an edited copy, and of nothing else', () => {
  for (const { id, group } of PRESETS)
    expect(madeForBudget([id])).toBe(group === 'harness' ? 200_000 : undefined);
  expect(madeForBudget(['none', JSON.stringify({ ...presetById('pi'), group: undefined })])).toBe(200_000);
  expect(madeForBudget(['{', undefined, { rules: [null, { assumesBudget: '9' }] }])).toBeUndefined();
});

it('gives all that is compared with a product its budget, unless the user sets one', async () => {
  const policy = ['spillway', 'cursor'];
  expect(await jobs({ policy })).toEqual(['spillway 200000', 'cursor 200000']);
  expect(await jobs({ policy, budget: 9000 })).toEqual(['spillway 9000', 'cursor 9000']);
  expect(await jobs({ policy, budget: 'scenario' })).toEqual(['spillway 12000', 'cursor 12000']);
  expect(await jobs({ policy: ['spillway', 'none'] })).toEqual(['spillway 12000', 'none 12000']);
});

it('runs every preset by default, and ours at both budgets', async () => {
  const all = PRESETS.map(({ id, group }) => `${id} ${group === 'harness' ? 200_000 : 12_000}`);
  expect((await jobs({})).sort()).toEqual([...all, 'spillway 200000'].sort());
});

it('says when a product has less than it was made for', () => {
  expect(budgetNote(['cursor', 'none'], 12_000)).toMatch(
    /^Our imitation of Cursor was made for .*200,000 tokens, and has less/,
  );
  expect(budgetNote(['cursor'], 1_000_000)).toBeUndefined();
  expect(budgetNote(['none'], 12_000)).toBeUndefined();
});

it("gives a lesson's runs one budget, if any of its choices is a product", () => {
  const run = { scenario: 'incident', seed: 1, policy: 'spillway' };
  const budgetOf = (policy: string, budget?: number) =>
    settingsOf({ run: { ...run, budget }, change: { choices: [{ policy }] } } as never).budget;
  expect([budgetOf('none'), budgetOf('pi'), budgetOf('pi', 9000)]).toEqual([12_000, 200_000, 9000]);
});
