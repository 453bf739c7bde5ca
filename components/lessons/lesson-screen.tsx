import { useEffect, useRef, type ReactNode } from 'react';
import type { LessonCard } from '@/lib/demo/lessons/course';
import { useSettingsFault } from '@/lib/state/local-settings';
import { TopBar } from '../shell/top-bar';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import workbench from '../workbench/workbench.module.css';
import styles from './lesson.module.css';
import { PanelHeader, type Position } from './panel-header';

interface LessonScreenProps extends Position {
  card: LessonCard;
  /** The focus moves to the heading whenever this or the part changes. */
  stage?: number;
  heading: string;
  /** For the top bar. */
  actions?: ReactNode;
  /** What stands beside the lesson's text. */
  beside: ReactNode;
  /** On a phone, keeps the text at the foot of the screen while what is beside it scrolls. */
  isDocked?: boolean;
  onBack?(): void;
  next?: { label: string; isAllowed: boolean; go(): void };
  children: ReactNode;
}

/** What every kind of lesson has: a panel of text with Back and Next, and something to work on beside it. */
export function LessonScreen(props: LessonScreenProps): ReactNode {
  const { card, part, stage, phase, heading, actions, beside, isDocked, onBack, next, children } = props;
  const fault = useSettingsFault((state) => state.fault);
  const headingElement = useRef<HTMLHeadingElement>(null);
  useEffect(() => headingElement.current?.focus(), [part, stage]);
  useEffect(() => {
    document.title = `${card.title} · Spillway`;
  }, [card.title]);
  return (
    <div className={workbench.page}>
      <TopBar place="Lessons">{actions}</TopBar>
      <main className={styles.layout} data-docked={isDocked || undefined}>
        <section className={styles.panel} aria-label="Lesson">
          <PanelHeader card={card} part={part} phase={phase} />
          <div className={styles.body}>
            <h3 ref={headingElement} tabIndex={-1}>
              {heading}
            </h3>
            <ErrorNotice error={fault} />
            {children}
          </div>
          <footer className={styles.row}>
            <Button disabled={!onBack} onClick={onBack}>
              Back
            </Button>
            {next && (
              <Button looks={next.isAllowed ? ['primary'] : []} disabled={!next.isAllowed} onClick={next.go}>
                {next.label}
              </Button>
            )}
          </footer>
        </section>
        {beside}
      </main>
    </div>
  );
}
