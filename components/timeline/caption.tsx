import { useMemo, type ReactNode } from 'react';
import type { OpenSession } from '@/lib/state/open-session';
import { Term } from '../ui/term';
import styles from './timeline.module.css';

/** Says what the chart is, to someone who has never seen it. */
export function Caption({ open }: { open: OpenSession }): ReactNode {
  const hasLanes = useMemo(
    () => [...open.session.handles.values()].some(({ thread }) => thread === open.thread.id),
    [open],
  );
  return (
    <div className={styles.caption}>
      <h2>What the model was sent</h2>{' '}
      <p>
        Each bar is one call to the model, or <Term name="step">step</Term>, measured in{' '}
        <Term name="token">tokens</Term>.
        {hasLanes && (
          <>
            {' '}
            Each row below is a large result <Term name="offload">stored outside</Term>, and an arrow up is
            the model reading part of it.
          </>
        )}
      </p>
    </div>
  );
}
