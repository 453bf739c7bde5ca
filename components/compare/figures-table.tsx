import type { ReactNode } from 'react';
import { formatCost, type Side } from '@/lib/analysis/comparison/sides';
import { orMore } from '@/lib/core/session/usage-gaps';
import { formatCompact, formatInteger, formatPercent, formatUsd } from '@/lib/core/text/format';
import styles from './compare.module.css';
import { OutcomeLabel } from './parts';

const COLUMNS = ['Session', 'Outcome', 'Cost', 'Peak', 'Input tokens', 'Output tokens', 'Steps', 'Basis'];

export function FiguresTable({ sides }: { sides: readonly Side[] }): ReactNode {
  return (
    <div className={styles.scroller} role="group" aria-label="Table of figures" tabIndex={0}>
      <table className={styles.table} aria-label="Figures">
        <thead>
          <tr>
            {COLUMNS.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sides.map(({ name, outcome, totals, cost, blindCostUsd, session }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <OutcomeLabel outcome={outcome} /> <small>{outcome.detail}</small>
              </td>
              <td>
                {orMore(formatCost(cost), totals)}
                {blindCostUsd !== undefined && <small> {formatUsd(blindCostUsd)} with blind pointers</small>}
              </td>
              <td>
                {formatCompact(totals.peakTokens)} <small>of {formatCompact(session.budget.tokens)}</small>
              </td>
              <td>
                {formatCompact(totals.inputTokens)}{' '}
                <small>{formatPercent(totals.cachedTokens / (totals.inputTokens || 1))} cached</small>
              </td>
              <td>{orMore(formatCompact(totals.outputTokens), totals)}</td>
              <td>{formatInteger(totals.steps)}</td>
              <td>
                <small>{totals.basis}</small>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
