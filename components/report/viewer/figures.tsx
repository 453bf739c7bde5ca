import type { ReactNode } from 'react';
import { formatCost } from '@/lib/analysis/comparison/sides';
import { formatCompact, formatInteger, formatPercent, plural } from '@/lib/core/text/format';
import { Figure } from '../../ui/figure';
import styles from './report.module.css';
import type { Shown } from './shown';

type Entry = [label: string, value: string, detail: string];

function figuresOf({ reported: { outcome, totals, cost }, open: { session } }: Shown): Entry[] {
  const { basis, peakTokens, inputTokens, cachedTokens, offloads, retrievals } = totals;
  return [
    ['Outcome', outcome.label, outcome.detail],
    ['Peak window', formatCompact(peakTokens), `of ${formatCompact(session.budget.tokens)}, ${basis}`],
    ['Input tokens', formatCompact(inputTokens), `in ${plural(totals.steps, 'call')}, ${basis}`],
    [
      'Cost',
      formatCost(cost),
      `${totals.missingOutput ? 'or more, ' : ''}${formatPercent(cachedTokens / (inputTokens || 1))} cached, ${basis}`,
    ],
    ['Handles', formatInteger(offloads), plural(retrievals, 'retrieval')],
    ['Compactions', formatInteger(totals.compactions), ''],
  ];
}

export function Figures({ shown }: { shown: Shown[] }): ReactNode {
  return (
    <section className={styles.card} aria-label="Figures">
      {shown.map((each) => (
        <div key={each.open.id} role="group" aria-label={each.reported.name} className={styles.side}>
          {shown.length > 1 && (
            <div className={styles.identity}>
              <h2>{each.reported.name}</h2>
              <p>{each.reported.byline}</p>
            </div>
          )}
          <dl className={styles.figures} data-standing={each.reported.outcome.standing}>
            {figuresOf(each).map(([label, value, detail]) => (
              <Figure key={label} label={label} value={value}>
                {detail}
              </Figure>
            ))}
          </dl>
        </div>
      ))}
    </section>
  );
}
