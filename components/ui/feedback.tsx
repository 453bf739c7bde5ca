import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkDone } from '@/lib/state/session-store';
import { formatBytes, formatPercent } from '@/lib/core/text/format';
import styles from './feedback.module.css';

export function Notice({ isError, children }: { isError?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className={styles.notice} role={isError ? 'alert' : 'note'}>
      <TriangleAlert size={14} />
      <div>{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error?: string }): ReactNode {
  return error ? <Notice isError>{error}</Notice> : null;
}

/** Says why there is nothing to see, and what to do about it. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.empty}>{children}</p>;
}

function measureOf(progress: WorkDone): [share: number | undefined, amount: string] {
  if ('detail' in progress) return [progress.share, progress.detail];
  if ('share' in progress) return [progress.share, formatPercent(progress.share)];
  return [progress.expectedBytes && progress.bytes / progress.expectedBytes, formatBytes(progress.bytes)];
}

export function ProgressLine({ progress }: { progress: WorkDone }): ReactNode {
  const [share, amount] = measureOf(progress);
  return (
    <span className={styles.progress}>
      <progress aria-label={progress.label} value={share} />
      <span>
        {progress.label} · {amount}
      </span>
    </span>
  );
}

/** Stands in for something that is still loading, or says why it could not be loaded. */
export function Pending({ error, children }: { error?: string; children: ReactNode }): ReactNode {
  return error ? <Notice isError>{error}</Notice> : <Empty>{children}</Empty>;
}
