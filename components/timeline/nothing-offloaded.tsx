import { useMemo, type ReactNode } from 'react';
import type { OpenSession } from '@/lib/state/open-session';
import { formatCompact } from '@/lib/core/text/format';
import type { Frame } from './frame';
import styles from './timeline.module.css';

function reason({ session, thread }: OpenSession): string {
  const largest = thread.history.reduce(
    (most, entry) =>
      'block' in entry && entry.block.kind === 'result' ? Math.max(most, entry.block.tokens) : most,
    0,
  );
  if (largest === 0) return 'Nothing: there were no tool results.';
  const size = `The largest result is ${formatCompact(largest)} tokens`;
  const { policy } = session.start;
  if (!policy) return `Nothing was stored outside. ${size}.`;
  const offloads = Array.isArray(policy.rules) && policy.rules.some((rule) => rule?.type === 'offload');
  // Of another program's agent, a large result may also be a read of source, or have had no reader to open it.
  if (offloads && session.start.origin.type === 'live') return `Nothing was stored outside. ${size}.`;
  return offloads
    ? `Nothing was large enough. ${size}, which is under the policy's threshold.`
    : `Nothing: this policy stores no results. ${size}.`;
}

export function NothingOffloaded({ frame, open }: { frame: Frame; open: OpenSession }): ReactNode {
  const text = useMemo(() => reason(open), [open]);
  return (
    <svg width={frame.width} height={frame.height} className={styles.overlay}>
      <text
        x={frame.left}
        y={frame.waterline + 19}
        className={styles.note}
        style={{ stroke: 'var(--water)', strokeWidth: 6 }}
      >
        {frame.isNarrow ? text.split('. ')[0] : text}
      </text>
    </svg>
  );
}
