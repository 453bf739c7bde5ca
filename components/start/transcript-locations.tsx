import type { ReactNode } from 'react';
import { LOCATIONS } from '@/lib/core/session/transcript-formats';
import { Link } from '../ui/link';
import { Modal } from '../ui/modal';
import styles from './start.module.css';

export function TranscriptLocations({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Modal title="Where to find your transcripts" onClose={onClose}>
      <p>
        Most agents record each session in a file, called a transcript. Drop one on any page to read it step
        by step. Drop a folder or an archive of them to see <Link href="/spend/">where the money goes</Link>.
      </p>
      <dl className={styles.locations}>
        {LOCATIONS.map(({ format, name, where }) => (
          <div key={format}>
            <dt>{name}</dt>
            <dd>{where}</dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}
