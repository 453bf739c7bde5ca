import type { ReactNode } from 'react';
import { groupBy } from '@/lib/analysis/lists';
import { useAnnotations } from '@/lib/state/annotations';
import { revealPlace, type OpenSession } from '@/lib/state/open-session';
import { Annotations } from '../annotations/annotations';
import { Badge, TextButton } from '../ui/controls';
import { Empty, ErrorNotice } from '../ui/feedback';
import { Pane } from '../ui/pane';
import { BlockLabel } from '../workbench/block-label';
import styles from './inspector.module.css';

/** Every note of the session, under what it is about. */
export function NotesInspector({ open: { session } }: { open: OpenSession }): ReactNode {
  const { placed, fault } = useAnnotations();
  const byTarget = groupBy(placed, ({ thread, step, block }) => `${block} ${step} ${thread}`);
  return (
    <Pane name="Inspector" title="Notes" hint="in the order of the steps" canEnlarge>
      <ErrorNotice error={fault} />
      {placed.length === 0 && (
        <Empty>There are no notes. Add one to any step or message of the transcript.</Empty>
      )}
      {[...byTarget].map(([key, [first]]) => {
        const { thread, step, block } = first;
        const about = session.blocks.get(block ?? 0);
        return (
          <article key={key} className={styles.noted} aria-label={`Notes at step ${step}`}>
            <header>
              <TextButton onClick={() => revealPlace(session, first)}>Step {step}</TextButton>
              {thread !== session.main.id && <Badge>{thread}</Badge>}
              <span>{about && <BlockLabel block={about.block} />}</span>
            </header>
            <Annotations pane="inspector" target={block === undefined ? { thread, step } : { block }} />
          </article>
        );
      })}
    </Pane>
  );
}
