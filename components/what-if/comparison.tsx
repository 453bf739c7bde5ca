import type { ReactNode } from 'react';
import {
  cacheCaveat,
  costRangeOf,
  mainPeaks,
  twoCostsSentence,
  type WhatIfFigures,
} from '@/lib/analysis/what-if/figures';
import { controlSentences, costVerdict, reachVerdict } from '@/lib/analysis/what-if/verdict';
import type { Totals } from '@/lib/core/session/totals';
import { formatCompact, formatInteger, formatPercent, formatUsd } from '@/lib/core/text/format';
import type { TermName } from '@/lib/core/text/glossary';
import { Stack } from '../ui/pane';
import { Term } from '../ui/term';
import type { Ranking } from './ranking';
import styles from './what-if.module.css';

/** It is never green: an estimate cannot show that the agent would have done its work as well. */
function verdictOf(figures: WhatIfFigures): { text: string; tone?: 'bad' } {
  const { overflows, facts } = figures;
  if (overflows.length > 0) {
    const [{ thread, step }] = overflows;
    return {
      text: `The window would overflow at step ${step}${figures.overflowStep === null ? ` of ${thread}` : ''}.`,
      tone: 'bad',
    };
  }
  const { text, isDearer } = costVerdict(figures);
  return { text, tone: isDearer || facts.lost > 0 ? 'bad' : undefined };
}

const ROWS: [string, TermName, (totals: Totals) => string][] = [
  ['Input tokens', 'input-tokens', (totals) => formatCompact(totals.inputTokens)],
  ['Cache hits', 'prompt-cache', (totals) => formatPercent(totals.cachedTokens / (totals.inputTokens || 1))],
  ['Compactions', 'compaction', (totals) => formatInteger(totals.compactions)],
  ['Retrievals', 'retrieval', (totals) => formatInteger(totals.retrievals)],
];

export function Comparison({
  figures,
  isStale = false,
  areControlsStale = false,
  ranking,
  children,
}: {
  figures: WhatIfFigures;
  /** Newer figures are on their way. */
  isStale?: boolean;
  areControlsStale?: boolean;
  ranking?: Ranking;
  children?: ReactNode;
}): ReactNode {
  const { recorded, replayed, reportedCostUsd, notes } = figures;
  const { text, tone } = verdictOf(figures);
  const peaks = mainPeaks(figures);
  const [peakBefore, peakAfter] = (peaks ?? [recorded.peakTokens, replayed.peakTokens]).map(formatCompact);
  const twoCosts = twoCostsSentence(figures);
  const caveat = cacheCaveat(figures);
  const [hopeful, cautious] = costRangeOf(figures).map(formatUsd);
  const controls = controlSentences(figures);
  const row = (label: string, term: TermName, before: string, after: string): ReactNode => (
    <tr key={label}>
      <th scope="row">
        <Term name={term}>{label}</Term>
      </th>
      <td>{before}</td>
      <td>{after}</td>
    </tr>
  );
  return (
    <Stack>
      <p className={styles.verdict} data-tone={tone} aria-live="polite">
        {text}{' '}
        <small>
          <Term name="exact-string">{reachVerdict(figures)}</Term> {caveat}
        </small>
      </p>
      {ranking?.verdict}
      {controls.length > 0 && (
        <ul className={styles.controls} aria-label="Controls" aria-busy={areControlsStale}>
          {controls.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
        </ul>
      )}
      {twoCosts && <small className="muted">{twoCosts}</small>}
      <div className={styles.outcome}>
        <table className={styles.table} aria-label="Before and after" aria-busy={isStale}>
          <thead>
            <tr>
              <th scope="col">Estimated</th>
              <th scope="col">Recorded</th>
              <th scope="col">What-if</th>
            </tr>
          </thead>
          <tbody>
            {row('Cost', 'estimated', formatUsd(recorded.costUsd), cautious)}
            {hopeful !== cautious && row('Hopeful cost', 'cautious', '', hopeful)}
            {reportedCostUsd !== null && row('Reported cost', 'reported', formatUsd(reportedCostUsd), '')}
            {row(peaks ? 'Peak tokens, main agent' : 'Peak tokens', 'peak', peakBefore, peakAfter)}
            {ROWS.map(([label, term, figure]) => row(label, term, figure(recorded), figure(replayed)))}
          </tbody>
        </table>
        {children}
      </div>
      {ranking?.table}
      <ul className={styles.notes}>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Stack>
  );
}
