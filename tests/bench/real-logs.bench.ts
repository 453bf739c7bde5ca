import { presetById } from '@/lib/agent/presets';
import { greenJob, redJob } from '@/lib/demo/scenarios/real-logs/real-logs';
import { BLIND, ciScenarios, runOnLog, SPILLWAY } from '../support/log-runs';
import { hasSharedData } from '../support/shared-data';
import { madeForBudget } from '@/lib/demo/fair-budget';
import { printTable } from './report';

const SETS = {
  'red-job': [1, 2, 3, 4, 5].map((seed) => ({ scenario: redJob, seed })),
  'green-job': [1, 2, 3, 4].map((seed) => ({ scenario: greenJob, seed })),
  ...(hasSharedData && {
    'LogDx-CI': ciScenarios().map(({ scenario }) => ({ scenario: scenario(), seed: 1 })),
  }),
};

const rows = [];
for (const [name, logs] of Object.entries(SETS)) {
  const { budget } = logs[0].scenario;
  const policies = [SPILLWAY, BLIND, presetById('claude-code'), presetById('none')];
  for (const policy of policies.filter((each) => (madeForBudget([each]) ?? 0) <= budget)) {
    const runs: Awaited<ReturnType<typeof runOnLog>>[] = [];
    for (const { scenario, seed } of logs) runs.push(await runOnLog(scenario, policy, seed));
    const mean = (field: 'quoted' | 'steps' | 'costUsd') =>
      runs.reduce((sum, run) => sum + run[field], 0) / runs.length;
    rows.push([
      name,
      budget,
      policy.id,
      `${runs.filter(({ passed }) => passed).length}/${runs.length}`,
      runs.filter(({ reason }) => reason === 'overflow').length,
      mean('quoted').toFixed(2),
      mean('steps').toFixed(1),
      (100 * mean('costUsd')).toFixed(1),
    ]);
  }
}
printTable('What went wrong in a real log', [
  ['Logs', 'Limit', 'Policy', 'Passed', 'Overflowed', 'Needed lines quoted', 'Steps', 'Cents a run'],
  ...rows,
]);
