import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { BUILT_IN, BUILT_IN_AGENT } from '@/lib/core/session/model-names';
import { formatCompact } from '@/lib/core/text/format';
import { cellKey, describeCellPrices, describeLimit, type MatrixCell } from '@/lib/demo/matrix/cells';
import { BUILT_IN_CAVEAT } from '@/lib/demo/matrix/wording';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import { budgetOn, policyNameOf, type MatrixChoice } from '@/lib/state/matrix-choice';
import { modelNameOf } from '@/lib/state/agent-settings';
import { useMatrixStore, type MatrixResult } from '@/lib/state/matrix-store';
import { policyIdOf } from '@/lib/state/policy-library';
import { Select } from '../ui/controls';
import { Explained } from '../ui/explained';
import { CellDetails } from './cell-details';
import { HeatCell } from './heat-cell';
import styles from './heat-map.module.css';
import page from './matrix.module.css';

const MOVES: Record<string, [rows: number, columns: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface HeatMapProps {
  choice: MatrixChoice;
  model: string;
  cells: MatrixCell<MatrixResult>[];
}

export function HeatMap({ choice, model, cells }: HeatMapProps): ReactNode {
  const [wantedSeed, setSeed] = useState(0);
  const [activeKey, setActiveKey] = useState<string>();
  const current = useMatrixStore(({ work }) => (work?.kind === 'run' ? work.current : undefined));
  const seed = wantedSeed > 0 && wantedSeed <= choice.seeds ? wantedSeed : undefined;
  const byKey = new Map(cells.map((cell) => [cellKey(cell.scenario, cell.policy), cell]));
  const active = byKey.get(activeKey ?? '') ?? cells.at(0);
  const activePolicy = choice.policies.find((policy) => policyIdOf(policy) === active?.policy);
  const name = modelNameOf(model);

  return (
    <section className={page.card} aria-label="Pass rate">
      <header>
        <h2>Pass rate</h2>
        <span className={styles.scale} aria-hidden>
          none passed <i /> all passed
        </span>
        <label>
          A cell opens
          <Select value={seed ?? 0} onChange={(value) => setSeed(Number(value))}>
            <option value={0}>its first failure, if any</option>
            {Array.from({ length: choice.seeds }, (_, index) => (
              <option key={index} value={index + 1}>
                seed {index + 1}
              </option>
            ))}
          </Select>
        </label>
      </header>
      <div className={styles.scroller} role="group" aria-label="Heat map" tabIndex={active ? undefined : 0}>
        <table
          className={styles.map}
          style={{ '--columns': choice.scenarios.length } as object}
          onKeyDown={moveFocus}
        >
          <thead>
            <tr>
              <th scope="col">Policy</th>
              {choice.scenarios.map((scenario) => (
                <th key={scenario} scope="col">
                  <ScenarioName id={scenario} />{' '}
                  <small>
                    limit{' '}
                    {describeLimit(scenario, cells, formatCompact) ??
                      formatCompact(budgetOn(scenario, choice))}{' '}
                    tokens
                  </small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {choice.policies.map((policy) => (
              <tr key={policyIdOf(policy)}>
                <th scope="row">{policyNameOf(policy)}</th>
                {choice.scenarios.map((scenario) => {
                  const key = cellKey(scenario, policyIdOf(policy));
                  const cell = byKey.get(key);
                  return (
                    <td
                      key={scenario}
                      data-running={
                        (current && key === cellKey(current.scenario, current.policy)) || undefined
                      }
                    >
                      {cell ? (
                        <HeatCell
                          cell={cell}
                          policy={policy}
                          seed={seed}
                          isActive={cell === active}
                          onActive={setActiveKey}
                        />
                      ) : (
                        <span className="visually-hidden">not run</span>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {active && activePolicy && <CellDetails cell={active} policy={activePolicy} />}
      <footer>
        {name === BUILT_IN ? `${BUILT_IN_AGENT}. ${BUILT_IN_CAVEAT}` : `Model: ${name}.`} A cell shows how
        many of its runs gave the right answer, and the average cost of a run at {describeCellPrices(cells)}.
      </footer>
    </section>
  );
}

function ScenarioName({ id }: { id: string }): ReactNode {
  const card = SCENARIO_CARDS.find((each) => each.id === id);
  return card ? (
    <Explained heading={card.title} text={card.description}>
      {id}
    </Explained>
  ) : (
    id
  );
}

/** The map is one stop for Tab. An arrow key goes to the next cell that has run. */
function moveFocus(event: KeyboardEvent<HTMLTableElement>): void {
  const move = MOVES[event.key];
  const from = (event.target as Element).closest('td');
  if (!move || !from || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  let [row, column] = [(from.parentElement as HTMLTableRowElement).rowIndex, from.cellIndex];
  for (;;) {
    const next = event.currentTarget.rows[(row += move[0])]?.cells[(column += move[1])];
    const link = next?.querySelector('a');
    if (!next || link) return link?.focus();
  }
}
