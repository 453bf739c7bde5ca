import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { Period, Periods } from '@/lib/analysis/spend/view/periods';
import { formatInteger } from '@/lib/core/text/format';
import { Empty } from '../ui/feedback';
import styles from './charts.module.css';
import { dayName, dollars, KIND_NAMES, KINDS, rangeName } from './wording';

const MOST_LABELS = 4;
const LABELS: Record<Periods['unit'], Intl.DateTimeFormatOptions> = {
  day: { month: 'short', day: 'numeric' },
  week: { month: 'short', day: 'numeric' },
  month: { month: 'short', year: 'numeric' },
  year: { year: 'numeric' },
};

const describe = ({ since, until, costUsd, costs }: Period): string =>
  [
    `${rangeName(since, until)}: ${dollars(costUsd)}`,
    ...KIND_NAMES.map((kind) => `${KINDS[kind].name} ${dollars(costs[kind])}`),
  ].join('\n');

/** It is laid out in percentages, so that it fits any width in a report too, where no script runs. */
export function TimeChart({
  chart: { unit, periods, undatedUsd },
  onPick,
}: {
  chart: Periods;
  onPick?(period: Period): void;
}): ReactNode {
  const most = Math.max(0, ...periods.map(({ costUsd }) => costUsd));
  if (most === 0) return <Empty>No call here has both a time and a cost.</Empty>;
  const height = scaleLinear([0, most], [0, 100]).nice(3);
  const labelEvery = Math.ceil(periods.length / MOST_LABELS);
  const Bar = onPick ? 'button' : 'div';
  return (
    <div className={styles.time}>
      <div className={styles.plot}>
        {height.ticks(3).map((usd) => (
          <div key={usd} className={styles.tick} style={{ bottom: `${height(usd)}%` }} aria-hidden>
            <span>{Number.isInteger(usd) ? `$${formatInteger(usd)}` : dollars(usd)}</span>
          </div>
        ))}
        {periods.map((period, index) => (
          <div key={period.since} className={styles.period}>
            {period.costUsd > 0 && (
              <Bar
                className={styles.bar}
                role={onPick ? undefined : 'img'}
                title={describe(period)}
                aria-label={describe(period)}
                onClick={onPick && (() => onPick(period))}
              >
                {KIND_NAMES.map((kind) => (
                  <span
                    key={kind}
                    style={{ height: `${height(period.costs[kind])}%`, background: KINDS[kind].colour }}
                  />
                ))}
              </Bar>
            )}
            {index % labelEvery === labelEvery >> 1 && (
              <small aria-hidden>{dayName(period.since, LABELS[unit])}</small>
            )}
          </div>
        ))}
      </div>
      {undatedUsd > 0 && <p>Not shown: {dollars(undatedUsd)} of calls that have no time.</p>}
    </div>
  );
}
