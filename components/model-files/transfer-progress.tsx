import type { ReactNode } from 'react';
import { formatBytes } from '@/lib/core/text/format';
import type { TransferState } from '@/lib/state/model-downloads';
import styles from './model-files.module.css';

export function TransferProgress({ stage, done, total }: NonNullable<TransferState['running']>): ReactNode {
  return (
    <span className={styles.progress}>
      <progress aria-label={stage} value={done} max={total} />
      {stage}: {formatBytes(done)} of {formatBytes(total)}
    </span>
  );
}
