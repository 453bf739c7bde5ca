import Papa from 'papaparse';
import { describe, expect, it, vi } from 'vitest';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { cellsOf, describeLimit, runKey, scoresOn, type MatrixRun } from '@/lib/demo/matrix/cells';
import { matrixCsv } from '@/lib/demo/matrix/csv';
import { estimateCost } from '@/lib/demo/matrix/estimate';
import { runMatrix, type MatrixOptions, type MatrixPlan } from '@/lib/demo/matrix/run-matrix';
import { ScratchRuns } from '@/lib/demo/matrix/scratch-runs';
import { legendOf, matrixMarkdown, matrixText } from '@/lib/hosts/cli/matrix/tables';
import { Contents } from '@/lib/core/payload/contents';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { presetById } from '@/lib/agent/presets';
import { createIncident, incident } from '@/lib/demo/scenarios/incident/incident';
import { runScenario } from '@/lib/demo/scenarios/run-scenario';
import { NO_OWN_PRICES, REFERENCE_PRICE } from '@/lib/core/session/prices';
import type { Totals } from '@/lib/core/session/totals';
import { loadCounter } from '@/lib/core/tokens/counter';

const counter = await loadCounter();
const PLAN = { scenarios: ['failing-build'], policies: ['spillway', 'truncate'].map(presetById), seeds: 2 };

async function runsOf(plan: MatrixPlan, options: Partial<MatrixOptions> = {}, runs: MatrixRun[] = []) {
  const scratch = new ScratchRuns(counter);
  const run = (job) => scratch.run(job, { model: builtInModel, signal: options.signal });
  for await (const ended of runMatrix(plan, { run, ...options })) runs.push(ended);
  return runs;
}

const made = (fields: Partial<MatrixRun>, totals: Partial<Totals> = {}): MatrixRun => ({
  scenario: 's',
  policy: 'p',
  seed: 1,
  budget: 8000,
  stop: 'answered',
  passed: true,
  totals: { basis: 'counted', steps: 1, costUsd: 1, ...totals } as Totals,
  ...fields,
});

describe('the limit that is shown', () => {
  it("is the one that a run had, if it was lowered to fit a small model's window", async () => {
    const model = Object.assign(Object.create(builtInModel), {
      serverWindow: async () => ({ tokens: 8192, advice: '' }),
      isSmall: async () => true,
    });
    const scratch = new ScratchRuns(counter);
    const plan = { scenarios: ['failing-build'], policies: [presetById('spillway')], seeds: 1 };
    const cells = cellsOf(await runsOf(plan, { run: (job) => scratch.run(job, { model }) }));
    expect(describeLimit('failing-build', cells, String)).toBe('4096');
    expect(matrixText(cells)).toMatch(/\(limit\) +4,096/);
    expect(Papa.parse(matrixCsv(cells, 'm'), { header: true }).data[0]).toMatchObject({ budget: '4096' });
  });

  it('is a range if the runs differ, and leaves out those that could not start', () => {
    const runs = [made({ loweredTo: 6144 }), made({ loweredTo: 4096 }), made({ totals: null })];
    expect(describeLimit('s', cellsOf(runs), String)).toBe('4096 to 6144');
    expect(describeLimit('s', cellsOf([made({})]), String)).toBe('8000');
    expect(describeLimit('other', cellsOf(runs), String)).toBeUndefined();
  });
});

describe('running', () => {
  it('writes the log of a lone run when it reuses a stream, and keeps no payload of an earlier seed', async () => {
    vi.spyOn(incident, 'createTask').mockImplementation((seed) => createIncident(seed, { eventBytes: 1e6 }));
    const scratch = new ScratchRuns(counter);
    const options = { model: builtInModel };
    const job = { scenario: 'incident', seed: 1, budget: 12_000, policy: presetById('spillway') };
    await scratch.run({ ...job, policy: presetById('none') }, options);
    const put = vi.spyOn(scratch.contents, 'putBytes');
    const reused = await scratch.run(job, options);
    const [{ handle }] = reused.handles.values();
    expect(handle.bytes).toBeGreaterThan(900_000);
    expect(put.mock.settledResults.map(({ value }) => value.content)).not.toContainEqual(handle.content);
    const contents = new Contents(new MemoryPayloadStore(), counter);
    expect(reused.events).toEqual((await runScenario({ ...job, ...options, contents })).events);

    await scratch.run({ ...job, scenario: 'failing-build' }, options);
    await expect(scratch.contents.open(handle.content)).rejects.toThrow();
  });

  it('leaves out what is done, and a run that was cancelled', async () => {
    const controller = new AbortController();
    const scratch = new ScratchRuns(counter);
    const { signal } = controller;
    function run(job) {
      if (job.seed === 2) controller.abort();
      return scratch.run(job, { model: builtInModel, signal });
    }
    const done = new Set([runKey('failing-build', 'spillway', 1)]);
    expect(await runsOf({ ...PLAN, done }, { run, signal })).toMatchObject([
      {
        policy: 'truncate',
        seed: 1,
        stop: 'answered',
        passed: false,
        detail: expect.stringContaining('Missed'),
      },
    ]);
  });

  it('reports each error, and gives up on a connected model after three in a row', async () => {
    const run = () => Promise.reject(new Error('No such key.'));
    expect(await runsOf(PLAN, { run })).toHaveLength(4);
    const runs = [];
    await expect(runsOf(PLAN, { run, isConnected: true }, runs)).rejects.toThrow('3 runs in a row');
    expect(runs).toMatchObject(Array(3).fill({ stop: 'error', detail: 'No such key.' }));
  });

  it("estimates from the first seed, at the model's price, for the runs that are left", async () => {
    const [first] = await runsOf({ ...PLAN, seeds: 1 });
    const rates = { input: 6, output: 30, cacheRead: 0.6, cacheWrite: 7.5 };
    const prices = {
      ...NO_OWN_PRICES,
      prices: [{ ...REFERENCE_PRICE, ...rates, name: 'dear', match: ['dear'] }],
    };
    const done = new Set([1, 2, 3].map((seed) => runKey('failing-build', 'truncate', seed)));
    const estimate = await estimateCost({ ...PLAN, seeds: 3, done }, { id: 'dear' }, { counter, prices });
    expect(estimate).toMatchObject({
      runs: 3,
      calls: 3 * first.totals.steps,
      price: expect.stringContaining('dear'),
    });
    expect(estimate.costUsd).toBeCloseTo(3 * 2 * first.totals.costUsd, 4);
  });

  it('estimates a policy that is in both tables once at each budget', async () => {
    const plan = { ...PLAN, seeds: 1, second: { policies: PLAN.policies, budget: 200_000 } };
    const steps = (await runsOf(plan)).reduce((sum, { totals }) => sum + totals.steps, 0);
    expect(await estimateCost(plan, { id: 'any' }, { counter })).toMatchObject({ runs: 4, calls: steps });
  });

  it('estimates each request in its own tier, with the cache and without', async () => {
    const estimateAt = (overTokens: number) => {
      const longRequests = { overTokens, input: 2, output: 2 };
      const prices = { ...NO_OWN_PRICES, prices: [{ ...REFERENCE_PRICE, longRequests, match: ['tiered'] }] };
      const plan = { ...PLAN, policies: PLAN.policies.slice(0, 1), seeds: 1 };
      return estimateCost(plan, { id: 'tiered' }, { counter, prices });
    };
    const dear = await estimateAt(10);
    // Only the sum of the requests is over this.
    const usual = await estimateAt(dear.inputTokens - 1);
    expect(dear.costUsd).toBeCloseTo(2 * usual.costUsd, 4);
    expect(dear.uncachedCostUsd).toBeCloseTo(2 * usual.uncachedCostUsd, 4);
    expect(dear.price).toContain('in a request of over 10 tokens, $6 in and $30 out');
    expect(usual.price).not.toContain('over');
  });
});

describe('figures', () => {
  it('counts passes and takes means, with errors apart', () => {
    const runs = [
      made({}, { steps: 2, costUsd: 0.1 }),
      made({ passed: false, stop: 'overflow' }, { steps: 5, costUsd: 0.2 }),
      made({ passed: false, stop: 'error' }, { steps: 90 }),
    ];
    const cells = cellsOf(runs);
    expect(cells).toMatchObject([{ runs: 2, passed: 1, errors: 1, totals: { steps: 3.5, costUsd: 0.15 } }]);
    expect(matrixText(cells)).toMatch(/p +1\/2 \$0.15 OE$/);
    expect(legendOf(cells)).toContain('O overflow, E error');
    expect(cellsOf(runs.slice(2))).toMatchObject([{ runs: 0, totals: null }]);
    expect(cellsOf([made({}), made({}, { basis: 'reported' })])[0].totals.basis).toBe('estimated');
  });

  it('scores policies on one scenario at a time, and keeps budgets apart', () => {
    const runs = [made({}), made({ policy: 'q', passed: false }), made({ scenario: 't' }, { costUsd: 9 })];
    expect(scoresOn('s', cellsOf(runs))).toEqual([
      { policy: 'p', passRate: 1, costUsd: 1 },
      { policy: 'q', passRate: 0, costUsd: 1 },
    ]);
    expect(cellsOf([made({}), made({ budget: 200_000 })])).toMatchObject([
      { budget: 8000 },
      { budget: 200_000 },
    ]);
  });

  it('wraps a table to the terminal, and escapes one for Markdown', () => {
    const cells = cellsOf(['one', 'two', 'three'].map((scenario) => made({ scenario, policy: 'a|b' })));
    expect(matrixText(cells, 32).match(/^policy.*/gm)).toEqual(['policy   one        two', 'policy   three']);
    expect(matrixMarkdown(cells).split('\n').slice(2)).toEqual([
      '| (limit) | 8,000     | 8,000     | 8,000     |',
      '| a\\|b    | 1/1 $1.00 | 1/1 $1.00 | 1/1 $1.00 |',
    ]);
  });
});

describe('CSV', () => {
  const rowOf = (policy: string) =>
    Papa.parse(matrixCsv(cellsOf([made({ policy })]), 'm'), { header: true, skipEmptyLines: true }).data[0];

  it.each(['=x', '+1', '-a', '@sum', ' =1', '\t1', '1e5', '007', '1/2', 'mar-1', 'TRUE', '$5', "'quoted"])(
    'marks %j as text',
    (id) => expect(rowOf(id)).toMatchObject({ policy: `'${id}` }),
  );

  it.each(['spillway', 'mem1', 'market', 'a,"b"\nc', 'règle 規則'])('leaves %j as it is', (id) =>
    expect(rowOf(id)).toMatchObject({ policy: id, runs: '1', costUsd: '1', budget: '8000' }),
  );

  it('says that it is UTF-8', () => expect(matrixCsv([], 'm')).toMatch(/^\ufeffscenario,policy,.*\r\n$/));
});
