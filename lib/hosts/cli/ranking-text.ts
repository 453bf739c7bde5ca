import { changeInCost, rankingVerdict, type PolicyOutcome } from '../../analysis/what-if/ranking';
import { formatInteger, formatUsd, plural } from '../../core/text/format';
import { figure, formatTable, type Column } from './table';

const COLUMNS: Column<PolicyOutcome>[] = [
  { heading: 'Policy', cell: ({ policy }) => policy },
  figure('Cost', ({ costUsd }) => formatUsd(costUsd)),
  figure('Change', (outcome) => changeInCost(outcome, outcome.costUsd)),
  figure('Hopeful', (outcome) => changeInCost(outcome, outcome.hopefulCostUsd)),
  figure('Under wrap', (outcome) => changeInCost(outcome, outcome.wrapCostUsd)),
  figure('Strings lost', ({ lost }) => formatInteger(lost)),
  figure('Overflows', ({ overflows }) => formatInteger(overflows)),
];

/** `outcomes` are best first. */
export function rankingText(outcomes: readonly PolicyOutcome[]): string {
  if (outcomes.length === 0) return 'No session was replayed.';
  const [{ sessions, recordedCostUsd }] = outcomes;
  return [
    `What-if of ${plural(sessions, 'session')}, against ${formatUsd(recordedCostUsd)} as recorded. Both are priced by a model of the cache.`,
    formatTable(COLUMNS, outcomes),
    rankingVerdict(outcomes),
    '“Under wrap” has only the rules that “spillway wrap” can run. A lost string is one that the agent',
    'used later, and could no longer have reached. A replay cannot show that the work would be as good.',
  ].join('\n');
}
