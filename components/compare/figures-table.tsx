import type { ReactNode } from 'react';
import { formatCost, hasSucceeded, type Side } from '@/lib/analysis/comparison/sides';
import { orMore } from '@/lib/core/session/usage-gaps';
import { formatCompact, formatPercent, formatUsd, plural } from '@/lib/core/text/format';
import { Term } from '../ui/term';
import styles from './compare.module.css';
import { OutcomeLabel } from './parts';

const COLUMNS: ReactNode[] = [
  <Term key="session" name="session">
    Session
  </Term>,
  'Outcome',
  'Cost',
  <Term key="peak" name="peak">
    Peak window
  </Term>,
  <Term key="input" name="input-tokens">
    Sent to the model
  </Term>,
  <Term key="output" name="output-tokens">
    Written by the model
  </Term>,
  <Term key="step" name="step">
    Length
  </Term>,
  'Figures are',
];

export function FiguresTable({ sides }: { sides: readonly Side[] }): ReactNode {
  return (
    <div className={styles.scroller} role="group" aria-label="Table of figures" tabIndex={0}>
      <table className={styles.table} aria-label="Figures">
        <thead>
          <tr>
            {COLUMNS.map((column, index) => (
              <th key={index} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sides.map((side) => (
            <Row key={side.name} side={side} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ side }: { side: Side }): ReactNode {
  const { name, outcome, totals, session } = side;
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <OutcomeLabel outcome={outcome} /> <small>{outcome.detail}</small>
      </td>
      <td>{hasSucceeded(side) ? <Cost side={side} /> : 'Not priced'}</td>
      <td>
        {formatCompact(totals.peakTokens)} tokens{' '}
        <small>
          <Term name="context-limit">context limit</Term> {formatCompact(session.budget.tokens)} tokens
        </small>
      </td>
      <td>
        {formatCompact(totals.inputTokens)} tokens{' '}
        <small>
          {formatPercent(totals.cachedTokens / (totals.inputTokens || 1))} from the{' '}
          <Term name="prompt-cache">cache</Term>
        </small>
      </td>
      <td>{orMore(`${formatCompact(totals.outputTokens)} tokens`, totals)}</td>
      <td>{plural(totals.steps, 'step')}</td>
      <td>
        <Term name={totals.basis}>{totals.basis}</Term>
      </td>
    </tr>
  );
}

function Cost({ side: { cost, totals, blindCostUsd } }: { side: Side }): ReactNode {
  return (
    <>
      {orMore(formatCost(cost), totals)}{' '}
      {blindCostUsd !== undefined && (
        <small>
          {formatUsd(blindCostUsd)} with <Term name="blind-pointer">blind pointers</Term>
        </small>
      )}
    </>
  );
}
