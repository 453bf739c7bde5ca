import { useCallback, type ReactNode } from 'react';
import { changeInCost, rankingVerdict } from '@/lib/analysis/what-if/ranking';
import type { WhatIfSettings } from '@/lib/analysis/what-if/replay';
import { formatInteger, formatUsd } from '@/lib/core/text/format';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { changeWhatIf } from '@/lib/state/what-if';
import { TextButton } from '../ui/controls';
import { Pending } from '../ui/feedback';
import styles from './what-if.module.css';

/** The usual presets under the chosen budget, best first. It does not depend on the chosen policy. */
export function Ranking({ id, settings }: { id: string; settings: WhatIfSettings }): ReactNode {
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
  if (!outcomes) return <Pending error={error}>Ranking the policies…</Pending>;
  return (
    <div className={styles.ranking}>
      <table className={styles.table} aria-label="Policies, best first" aria-busy={isPending}>
        <thead>
          <tr>
            <th scope="col">Best first</th>
            <th scope="col">Cost</th>
            <th scope="col">Change</th>
            <th scope="col">Strings lost</th>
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
      <p>{rankingVerdict(outcomes)}</p>
    </div>
  );
}
