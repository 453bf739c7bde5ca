import type { ReactNode } from 'react';
import { formatCost, hasSucceeded, type Side } from '@/lib/analysis/comparison/sides';
import { orMore } from '@/lib/core/session/usage-gaps';
import { formatCompact, formatPercent, formatUsd, plural } from '@/lib/core/text/format';
import { Explained } from '../ui/explained';
import { Term } from '../ui/term';
import styles from './compare.module.css';
import { OutcomeLabel } from './parts';

const COLUMNS: ReactNode[] = [
  <Term key="session" name="session">
    Session
  </Term>,
  'Outcome',
  'Cost',
  <Term key="window" name="window" detail="This is its size at the step where it was largest.">
    Fullest window
  </Term>,
  <Term key="sent" name="token" detail="This adds up every step, and each step sends the whole window again.">
    Sent to the model
  </Term>,
  'Written by the model',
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
          {formatUsd(blindCostUsd)} with{' '}
          <Explained text="Pointers that say only that a result was stored. If this costs much the same, the saving does not come from what the pointers say.">
            blind pointers
          </Explained>
        </small>
      )}
    </>
  );
}
