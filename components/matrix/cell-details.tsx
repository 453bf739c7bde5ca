import type { ReactNode } from 'react';
import { outcomeOf, type MatrixCell } from '@/lib/demo/matrix/cells';
import { policyNameOf } from '@/lib/state/matrix-choice';
import type { MatrixResult } from '@/lib/state/matrix-store';
import type { PolicyChoice } from '@/lib/state/policy-library';
import { formatCompact, formatTokens } from '@/lib/core/text/format';
import { Link } from '../ui/link';
import { Term } from '../ui/term';
import { basisSentence } from '../workbench/wording';
import { runUrl } from './heat-cell';
import styles from './heat-map.module.css';

const SHOWN_SEEDS = 10;

const mean = (value: number): number => Number(value.toFixed(1));
const noun = (value: number, one: string): string => (mean(value) === 1 ? one : `${one}s`);

/** The cell that was last pointed at or focused. */
export function CellDetails({
  cell,
  policy,
}: {
  cell: MatrixCell<MatrixResult>;
  policy: PolicyChoice;
}): ReactNode {
  const { scenario, totals, seeds } = cell;
  const failure = seeds.find(({ stop }) => stop === 'error') ?? seeds.find(({ passed }) => !passed);
  return (
    <div className={styles.details} role="group" aria-label="Cell details">
      <p>
        <b>
          {policyNameOf(policy)} on {scenario}
        </b>
        {totals && (
          <span>
            On average, a run took {mean(totals.steps)} {noun(totals.steps, 'step')} and sent{' '}
            {formatTokens(totals.inputTokens)}, at most {formatCompact(totals.peakTokens)} at once. It made{' '}
            {mean(totals.retrievals)} <Term name="retrieval">{noun(totals.retrievals, 'retrieval')}</Term> and{' '}
            {mean(totals.compactions)} <Term name="compaction">{noun(totals.compactions, 'compaction')}</Term>
            . {basisSentence(totals.basis)}
          </span>
        )}
      </p>
      <p>
        {seeds.slice(0, SHOWN_SEEDS).map((run) => (
          <Link key={run.seed} href={runUrl(run, policy)}>
            Seed {run.seed}: {outcomeOf(run)}
          </Link>
        ))}
        {seeds.length > SHOWN_SEEDS && <span>and {seeds.length - SHOWN_SEEDS} more</span>}
      </p>
      {failure?.detail && (
        <p>
          <span>
            Seed {failure.seed}: {failure.detail}
          </span>
        </p>
      )}
    </div>
  );
}
