import { Check, Circle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Scope } from '@/lib/demo/lessons/values';
import { Words } from './lesson-text';
import styles from './lesson.module.css';

interface CheckListProps {
  labels: string[];
  /** One for each label, once they have been checked. */
  results?: boolean[];
  scope?: Scope;
}

export function CheckList({ labels, results, scope }: CheckListProps): ReactNode {
  return (
    <ul className={styles.checks} aria-label="The check">
      {labels.map((label, at) => (
        <li key={at} data-right={results?.[at]}>
          {!results ? (
            <Circle aria-label="Not checked yet" />
          ) : results[at] ? (
            <Check aria-label="Met" />
          ) : (
            <X aria-label="Not met" />
          )}
          <span>
            <Words text={label} scope={scope} />
          </span>
        </li>
      ))}
    </ul>
  );
}
