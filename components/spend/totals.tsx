import type { ReactNode } from 'react';
import type { SpendTotals } from '@/lib/analysis/spend/spending';
import { formatCompact } from '@/lib/core/text/format';
import { Explained } from '../ui/explained';
import styles from './spend.module.css';
import { dollars, KIND_NAMES, KINDS } from './wording';

/** It is the legend of the chart over time, too. `isStatic` is for a report, where no script can show an explanation. */
export function Totals({ totals, isStatic }: { totals: SpendTotals; isStatic?: boolean }): ReactNode {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens, costUsd, costs } = totals;
  const tokens = {
    cacheRead: cachedTokens,
    cacheWrite: cacheWriteTokens,
    freshInput: inputTokens - cachedTokens - cacheWriteTokens,
    output: outputTokens,
  };
  return (
    <dl className={styles.totals}>
      <div>
        <dt>Total cost</dt>
        <dd>
          <strong>{dollars(costUsd)}</strong>
        </dd>
      </div>
      {KIND_NAMES.map((kind) => (
        <div key={kind} title={isStatic ? KINDS[kind].meaning : undefined}>
          <dt>
            <i style={{ background: KINDS[kind].colour }} />{' '}
            {isStatic ? (
              KINDS[kind].name
            ) : (
              <Explained text={KINDS[kind].meaning}>{KINDS[kind].name}</Explained>
            )}
          </dt>
          <dd>
            <strong>{dollars(costs[kind])}</strong> for {formatCompact(tokens[kind])} tokens
          </dd>
        </div>
      ))}
    </dl>
  );
}
