import { Download, Play, Square } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { MatrixCell } from '@/lib/demo/matrix/cells';
import { matrixCsv } from '@/lib/demo/matrix/csv';
import { MOST_SEEDS } from '@/lib/demo/matrix/wording';
import { modelNameOf } from '@/lib/state/agent-settings';
import { parseBudget, parseSeeds, type MatrixChoice } from '@/lib/state/matrix-choice';
import { cancelMatrix, startMatrix, useMatrixStore, usePaidRuns } from '@/lib/state/matrix-store';
import { formatInteger, formatTokens, plural } from '@/lib/core/text/format';
import { ModelPicker } from '../models/model-picker';
import { Button, Field, Select } from '../ui/controls';
import { ProgressLine } from '../ui/feedback';
import { NumberInput } from '../ui/number-input';
import { saveFile } from '../ui/save-file';
import { BUDGETS } from '../workbench/settings-fields';
import styles from './matrix.module.css';

interface RunBarProps {
  choice: MatrixChoice;
  model: string;
  cells: MatrixCell[];
  onChange(choice: MatrixChoice): void;
}

export function RunBar({ choice, model, cells, onChange }: RunBarProps): ReactNode {
  const isWorking = useMatrixStore((state) => state.work !== undefined);
  const total = choice.scenarios.length * choice.policies.length * choice.seeds;
  const done = cells.reduce((sum, { runs }) => sum + runs, 0);
  const errors = cells.reduce((sum, cell) => sum + cell.errors, 0);
  const action = done + errors === 0 ? 'Run' : done < total ? 'Run the rest' : 'Run again';
  const exportCsv = (): void =>
    saveFile(
      new Blob([matrixCsv(cells, modelNameOf(model))], { type: 'text/csv;charset=utf-8' }),
      'spillway-matrix.csv',
    );
  return (
    <div className={styles.bar}>
      <SeedsField value={choice.seeds} onChange={(seeds) => onChange({ ...choice, seeds })} />
      <BudgetChoice value={choice.budget} onChange={(budget) => onChange({ ...choice, budget })} />
      <ModelPicker value={model} onChange={(id) => usePaidRuns.setState({ model: id })} />
      {/* One button for both, so that it keeps the focus. */}
      <Button
        looks={isWorking ? [] : ['primary']}
        disabled={total === 0 && !isWorking}
        onClick={() => (isWorking ? cancelMatrix() : void startMatrix(choice, model))}
      >
        {isWorking ? <Square /> : <Play />}
        {isWorking ? 'Cancel' : action}
      </Button>
      <Status done={done} errors={errors} total={total} />
      <Button disabled={cells.length === 0} onClick={exportCsv}>
        <Download />
        Export CSV
      </Button>
    </div>
  );
}

type Budget = MatrixChoice['budget'];

function BudgetChoice({ value, onChange }: { value: Budget; onChange(budget: Budget): void }): ReactNode {
  const sizes = [...new Set([...BUDGETS, ...(typeof value === 'number' ? [value] : [])])].sort(
    (a, b) => a - b,
  );
  return (
    <Field label="Context limit" term="context-limit">
      <Select
        value={value ?? ''}
        options={[
          ['', 'Automatic'],
          ['scenario', 'Each scenario’s own'],
          ...sizes.map((tokens): [string, string] => [String(tokens), formatTokens(tokens)]),
        ]}
        onChange={(text) => onChange(parseBudget(text))}
      />
    </Field>
  );
}

/** Holds the text while it is not a valid number. Leaving the field restores the last valid one. */
function SeedsField({ value, onChange }: { value: number; onChange(seeds: number): void }): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <Field label="Seeds" term="seed">
      <NumberInput
        min={1}
        max={MOST_SEEDS}
        style={{ width: 64 }}
        value={typed ?? value}
        onBlur={() => setTyped(undefined)}
        onChange={(text) => {
          setTyped(text);
          const seeds = parseSeeds(text);
          if (seeds) onChange(seeds);
        }}
      />
    </Field>
  );
}

function Status({ done, errors, total }: { done: number; errors: number; total: number }): ReactNode {
  const work = useMatrixStore((state) => state.work);
  const wasCancelled = useMatrixStore((state) => state.wasCancelled);
  const isRunning = work?.kind === 'run';
  const sentences = work
    ? [isRunning ? 'Running.' : 'Estimating the cost.']
    : [
        wasCancelled && done < total && 'Cancelled.',
        `${formatInteger(done)} of ${plural(total, 'run')} done.`,
        errors > 0 && `${plural(errors, 'run')} ended in an error.`,
      ];
  return (
    <div className={styles.status}>
      {work && <progress aria-label="Runs done" value={isRunning ? work.done : undefined} max={work.total} />}
      <p>
        <span role="status">{sentences.filter(Boolean).join(' ')}</span>
        {isRunning && ` ${formatInteger(work.done)} of ${formatInteger(work.total)}`}
        {work?.current &&
          ` · ${work.retry ?? `${work.current.scenario}, ${work.current.policy}, seed ${work.current.seed}`}`}
      </p>
      {work?.progress && <ProgressLine progress={work.progress} />}
    </div>
  );
}
