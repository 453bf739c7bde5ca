import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outcome } from '@/lib/analysis/comparison/outcome';
import type { Side } from '@/lib/analysis/comparison/sides';
import { BUILT_IN, BUILT_IN_AGENT } from '@/lib/core/session/model-names';
import { formatList } from '@/lib/core/text/format';
import type { LaneControls, Lanes } from '@/lib/state/compare-lanes';
import { laneCount, type CompareSource } from '@/lib/state/compare-location';
import { bandsIn, LegendItems } from '../ui/bands';
import { Button } from '../ui/controls';
import { ProgressLine } from '../ui/feedback';
import { budgetNote } from '@/lib/demo/fair-budget';
import styles from './parts.module.css';

const ICONS = { succeeded: CircleCheck, failed: CircleX, unfinished: CircleDashed };

export function OutcomeLabel({ outcome: { standing, label } }: { outcome: Outcome }): ReactNode {
  const Icon = ICONS[standing];
  return (
    <strong className={styles.outcome} data-standing={standing}>
      <Icon aria-hidden />
      {label}
    </strong>
  );
}

export function SharedLegend({ sides }: { sides: readonly Side[] }): ReactNode {
  const bands = bandsIn(sides.flatMap(({ steps }) => steps));
  return (
    <ul className={styles.legend} aria-label="Legend">
      <LegendItems bands={bands} />
    </ul>
  );
}

export function Loading({
  lanes,
  source,
}: {
  lanes: Lanes & LaneControls;
  source: CompareSource;
}): ReactNode {
  const { done, progress, stop } = lanes;
  const count = laneCount(source);
  const isSlow = source.type === 'scenario' && !!source.model && done < count;
  return (
    <div className={styles.loading} role="status">
      {done < count ? `Preparing session ${done + 1} of ${count}…` : 'Preparing the slides…'}
      {isSlow && ' A model in the browser can take minutes for each.'}
      {progress && <ProgressLine progress={progress} />}
      {isSlow && <Button onClick={stop}>Stop</Button>}
    </div>
  );
}

export function policyDescription({ session }: Side): string {
  const { policy } = session.start;
  if (!policy) return 'As its own agent ran it.';
  return typeof policy.description === 'string' ? policy.description : '';
}

/** Sessions with different budgets get no note, since the caveats say that they are not alike. */
export function budgetNoteOf(sides: readonly Side[]): string | undefined {
  const [budget, ...others] = new Set(sides.map(({ session }) => session.budget.tokens));
  const policies = sides.map(({ session }) => session.start.policy ?? undefined);
  return others.length === 0 ? budgetNote(policies, budget) : undefined;
}

/** Who played the model's part. */
export function modelsOf(sides: readonly Side[]): string {
  const models = new Set(sides.flatMap(({ session }) => session.start.model ?? []));
  return formatList([...models].map((model) => (model === BUILT_IN ? BUILT_IN_AGENT : `Model: ${model}`)));
}
