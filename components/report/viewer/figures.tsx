import type { ReactNode } from 'react';
import { formatCost, hasSucceeded } from '@/lib/analysis/comparison/sides';
import { formatCompact, formatInteger, formatPercent, plural } from '@/lib/core/text/format';
import type { TermName } from '@/lib/core/text/glossary';
import { Figure } from '../../ui/figure';
import { BASIS_WORDS } from '../../workbench/wording';
import styles from './report.module.css';
import type { Shown } from './shown';

type Entry = [label: string, value: string, detail: string, term?: TermName];

function figuresOf(
  { reported: { outcome, totals, cost }, open: { session } }: Shown,
  isCompared: boolean,
): Entry[] {
  const { basis, peakTokens, inputTokens, cachedTokens, offloads, retrievals } = totals;
  return [
    ['Outcome', outcome.label, outcome.detail],
    [
      'Largest window',
      formatCompact(peakTokens),
      `tokens, limit ${formatCompact(session.budget.tokens)}`,
      'peak',
    ],
    [
      'Input tokens',
      formatCompact(inputTokens),
      `in ${plural(totals.steps, 'step')}, ${BASIS_WORDS[basis]}`,
      'input-tokens',
    ],
    isCompared && !hasSucceeded({ outcome })
      ? ['Cost', 'Not priced', 'as it did not succeed']
      : [
          'Cost',
          formatCost(cost),
          `${totals.missingOutput ? 'or more, ' : ''}${formatPercent(cachedTokens / (inputTokens || 1))} of the input cached`,
          'prompt-cache',
        ],
    ['Results stored outside', formatInteger(offloads), `with ${plural(retrievals, 'retrieval')}`, 'offload'],
    ['Compactions', formatInteger(totals.compactions), '', 'compaction'],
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
            {figuresOf(each, shown.length > 1).map(([label, value, detail, term]) => (
              <Figure key={label} label={label} term={term} value={value}>
                {detail}
              </Figure>
            ))}
          </dl>
        </div>
      ))}
    </section>
  );
}
