import type { ReactNode } from 'react';
import type { LessonRun } from '@/lib/demo/lessons/figures';
import type { OpenPart } from '@/lib/demo/lessons/marking';
import { totalsOf } from '@/lib/core/session/totals';
import { sessionUrl } from '@/lib/state/location';
import { formatCompact, formatUsd } from '@/lib/core/text/format';
import { TextButton } from '../ui/controls';
import { Link } from '../ui/link';
import { outcomeWords } from '../workbench/wording';
import styles from './lesson.module.css';

interface RunsProps {
  open: OpenPart;
  yours?: LessonRun;
  /** Absent while the workbench shows some other run. */
  shown?: LessonRun;
  onShow(run: LessonRun): void;
}

export function RunsTable({ open: { part, scope }, yours, shown, onShow }: RunsProps): ReactNode {
  const runs = [
    { name: 'First run', run: scope.first },
    { name: part.baseline?.label, run: scope.baseline },
    { name: 'Your run', run: yours },
  ];
  return (
    <div className={styles.runs}>
      <table aria-label="Runs">
        <thead>
          <tr>
            <th>Run</th>
            <th>Largest window</th>
            <th>Sent in all</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {runs.map(({ name, run }, at) => {
            if (!run) return null;
            const { stop } = run.session;
            const { peakTokens, inputTokens, costUsd } = totalsOf(run.session, run.prices);
            return (
              <tr key={at} aria-current={run === shown || undefined}>
                <th scope="row">
                  <TextButton title="Show it in the workbench" onClick={() => onShow(run)}>
                    {name}
                  </TextButton>
                  <small>{stop && outcomeWords(stop.reason, stop.grade?.passed)}</small>
                </th>
                <td>
                  {formatCompact(peakTokens)}
                  <small>tokens</small>
                </td>
                <td>
                  {formatCompact(inputTokens)}
                  <small>tokens</small>
                </td>
                <td>{formatUsd(costUsd)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {shown && (
        <Link href={sessionUrl({ type: 'saved', id: shown.id })}>Open this run in the full workbench</Link>
      )}
    </div>
  );
}
