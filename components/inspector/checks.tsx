import type { ReactNode } from 'react';
import { checksPassed, splitChecks } from '@/lib/core/session/checks';
import type { Grade } from '@/lib/core/session/events';
import { plural } from '@/lib/core/text/format';
import { Term } from '../ui/term';
import styles from './inspector.module.css';

export function Checks({ grade }: { grade: Grade }): ReactNode {
  const { shown, folded } = splitChecks(grade);
  return (
    <div>
      <h3>
        What the <Term name="grader">grader</Term> expected{' '}
        <span className="muted">· {checksPassed(grade)}</span>
      </h3>
      {shown.length > 0 && <CheckList checks={shown} />}
      {folded.length > 0 && (
        <details className={styles.folded}>
          <summary>{plural(folded.length, shown.length > 0 ? 'more check' : 'check')}</summary>
          <CheckList checks={folded} />
        </details>
      )}
    </div>
  );
}

function CheckList({ checks }: Pick<Grade, 'checks'>): ReactNode {
  return (
    <ul className={styles.checks}>
      {checks.map(({ label, expected, passed }, index) => (
        <li key={index}>
          <span data-passed={passed} role="img" aria-label={passed ? 'Passed' : 'Failed'}>
            {passed ? '✓' : '✕'}
          </span>
          {label}: <span className="muted">{expected}</span>
        </li>
      ))}
    </ul>
  );
}
