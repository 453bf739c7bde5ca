import type { ReactNode } from 'react';
import type { OpenSession } from '@/lib/state/open-session';
import { Caption } from './caption';
import { Chart } from './chart';
import { Legend, ReplayControls, ThreadPicker } from './controls';
import styles from './timeline.module.css';
import { useFlags } from './use-flags';

export function Timeline({ open }: { open: OpenSession }): ReactNode {
  const flags = useFlags(open);
  return (
    <section className={styles.card} aria-label="Timeline">
      <Caption open={open} />
      <div className={styles.controls}>
        <ReplayControls />
        {open.session.threads.size > 1 && <ThreadPicker open={open} />}
        <Legend open={open} flags={flags} />
      </div>
      <Chart open={open} flags={flags} />
    </section>
  );
}
