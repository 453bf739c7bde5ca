import type { ReactNode } from 'react';
import { Badge, TextButton } from '../../ui/controls';
import { KIND_NAMES } from '../../workbench/wording';
import styles from './report.module.css';
import type { Shown } from './shown';

interface AnnotationsProps extends Shown {
  isNamed: boolean;
  onReveal(thread: string, step: number): void;
}

/** The notes that the report's author chose to include. */
export function Annotations({ reported, open: { session }, isNamed, onReveal }: AnnotationsProps): ReactNode {
  if (reported.annotations.length === 0) return null;
  const title = `${isNamed ? `${reported.name}: ` : ''}Notes`;
  return (
    <section className={`${styles.card} ${styles.pane}`} aria-label={title}>
      <h2>{title}</h2>
      {reported.annotations.map(({ thread, step, block, text }, index) => {
        const about = session.blocks.get(block ?? 0)?.block;
        return (
          <article key={index} aria-label={`Note at step ${step}`}>
            <header>
              <TextButton onClick={() => onReveal(thread, step)}>Step {step}</TextButton>
              {thread !== session.main.id && <Badge>{thread}</Badge>}
              {about && (
                <span className="muted">
                  {KIND_NAMES[about.kind]} {about.label}
                </span>
              )}
            </header>
            <p className={styles.written}>{text}</p>
          </article>
        );
      })}
    </section>
  );
}
