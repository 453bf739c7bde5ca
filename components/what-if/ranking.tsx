import { useCallback, useRef, type ReactNode } from 'react';
import { changeInCost, rankingVerdict } from '@/lib/analysis/what-if/ranking';
import type { WhatIfSettings } from '@/lib/analysis/what-if/replay';
import { formatInteger, formatUsd, plural } from '@/lib/core/text/format';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { changeWhatIf } from '@/lib/state/what-if';
import { TextButton } from '../ui/controls';
import { Term } from '../ui/term';
import styles from './what-if.module.css';

/** The verdict goes at the top of the pane, and leads to the table, which may be out of sight. */
export interface Ranking {
  verdict: ReactNode;
  table?: ReactNode;
}

/** The usual presets under the chosen budget, best first. It does not depend on the chosen policy. */
export function useRanking(id: string, settings: WhatIfSettings): Ranking {
  const ref = useRef<HTMLDivElement>(null);
  const { policy, budget, keepCompactions, prices } = settings;
  const {
    value: outcomes,
    error,
    isPending,
  } = useLoaded(
    useCallback(
      () => callEngine('whatIfRanking', id, { budget, keepCompactions, prices }),
      [id, budget, keepCompactions, prices],
    ),
  );
  if (!outcomes) return { verdict: <p className="muted">{error ?? 'Ranking the policies…'}</p> };
  const verdict = (
    <p>
      <strong>Of {plural(outcomes.length, 'policy', 'policies')}:</strong> {rankingVerdict(outcomes)}{' '}
      <TextButton onClick={() => ref.current?.focus()}>See the ranking</TextButton>
    </p>
  );
  const table = (
    <div className={styles.ranking} ref={ref} tabIndex={-1}>
      <table className={styles.table} aria-label="Policies, best first" aria-busy={isPending}>
        <thead>
          <tr>
            <th scope="col">Best first</th>
            <th scope="col">Cost</th>
            <th scope="col">Change</th>
            <th scope="col">
              <Term name="exact-string">Strings lost</Term>
            </th>
          </tr>
        </thead>
        <tbody>
          {outcomes.map((outcome) => (
            <tr key={outcome.policy} aria-current={outcome.policy === policy.id || undefined}>
              <th scope="row">
                <TextButton onClick={() => changeWhatIf({ policy: outcome.policy })}>
                  {outcome.name}
                </TextButton>
              </th>
              <td>{formatUsd(outcome.costUsd)}</td>
              <td>{outcome.overflows > 0 ? 'Overflows' : changeInCost(outcome, outcome.costUsd)}</td>
              <td>{formatInteger(outcome.lost)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
  return { verdict, table };
}
