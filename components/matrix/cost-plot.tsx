import { useMemo, useState, type ReactNode } from 'react';
import { describeLimit, scoresOn, type MatrixCell } from '@/lib/demo/matrix/cells';
import { policyNameOf, type MatrixChoice } from '@/lib/state/matrix-choice';
import { policyIdOf } from '@/lib/state/policy-library';
import { formatInteger } from '@/lib/core/text/format';
import { Select } from '../ui/controls';
import { Empty } from '../ui/feedback';
import { useSize } from '../ui/hooks';
import styles from './matrix.module.css';
import { Scatter } from './scatter';

export function CostPlot({ choice, cells }: { choice: MatrixChoice; cells: MatrixCell[] }): ReactNode {
  const [wanted, setWanted] = useState('');
  const [size, measure] = useSize();
  const scenario = choice.scenarios.includes(wanted) ? wanted : choice.scenarios[0];
  const points = useMemo(() => {
    const names = new Map(choice.policies.map((policy) => [policyIdOf(policy), policyNameOf(policy)]));
    return scoresOn(scenario, cells).map((score) => ({
      ...score,
      name: names.get(score.policy) ?? score.policy,
    }));
  }, [cells, choice, scenario]);

  return (
    <section className={styles.card} aria-label="Cost against pass rate">
      <header>
        <h2>Cost against pass rate</h2>
        <label>
          On
          <Select value={scenario} options={choice.scenarios} onChange={setWanted} />
        </label>
      </header>
      <div ref={measure}>
        {points.length === 0 ? (
          <Empty>Each policy becomes a point here, once it has run this scenario.</Empty>
        ) : (
          size && <Scatter points={points} width={size.width} />
        )}
      </div>
      {points.length > 0 && (
        <footer>
          This is {scenario} alone, with a context limit of {describeLimit(scenario, cells, formatInteger)}{' '}
          tokens. A filled point is a policy that passes at least sometimes, and that no other beats on both
          cost and pass rate. A run that overflows stops early, so failing can look cheap.
        </footer>
      )}
    </section>
  );
}
