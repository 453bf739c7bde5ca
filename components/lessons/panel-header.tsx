import { RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { lessonNumber, versionOf, type LessonCard } from '@/lib/demo/lessons/course';
import { forgetProgress } from '@/lib/state/lesson-library';
import { confirmFirst } from '../ui/confirm';
import { Badge, IconButton } from '../ui/controls';
import { Link } from '../ui/link';
import { GlossaryButton } from './glossary';
import styles from './lesson.module.css';
import { ShareButton } from './sharing';

const PHASES = ['Predict', 'Look', 'Change'];

export interface Position {
  part: number;
  /** Only in a lesson whose parts have these three. */
  phase?: string;
}

export function PanelHeader({ card, part, phase }: Position & { card: LessonCard }): ReactNode {
  const { key, title, parts } = card;
  const number = lessonNumber(key);
  const startAgain = (): void =>
    confirmFirst({
      question: 'Start this lesson again?',
      consequence: 'Your answers and your progress in this lesson are erased.',
      yes: 'Erase and start again',
      no: 'Keep my progress',
      onYes: () => forgetProgress(key),
    });
  return (
    <header>
      <div className={styles.row}>
        <Link href="/lessons/">All lessons</Link>
        <span className={styles.tools}>
          <GlossaryButton looks={['quiet']} />
          <IconButton quiet label="Start again" onClick={startAgain}>
            <RotateCcw />
          </IconButton>
          <ShareButton lessonKey={key} label="Share this lesson" />
        </span>
      </div>
      <h2>{title}</h2>
      {number < 0 && (
        <div>
          <Badge>Not built in · version {versionOf(key)}</Badge>
        </div>
      )}
      <div className={styles.row}>
        <small>
          {number < 0 ? 'Part' : `Lesson ${number}, part`} {Math.min(part + 1, parts)} of {parts}
        </small>
        {phase && (
          <ol className={styles.phases} aria-label="Stages">
            {PHASES.map((name) => (
              <li key={name} aria-current={name === phase ? 'step' : undefined}>
                {name}
              </li>
            ))}
          </ol>
        )}
      </div>
    </header>
  );
}
