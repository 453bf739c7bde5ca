import type { ReactNode } from 'react';
import { RECORDINGS } from '@/lib/demo/recordings';
import { openRecording } from '@/lib/state/drop-store';
import { useGoToSession } from '../shell/use-open-files';
import { Badge, Button } from '../ui/controls';
import styles from './scenarios.module.css';

export function Recordings(): ReactNode {
  const goToSession = useGoToSession();
  return (
    <section aria-labelledby="recordings">
      <h2 id="recordings">A real model at work</h2>
      <p className="muted">
        These are runs of a small language model, recorded as they happened, failures included. You need no
        model to open them.
      </p>
      <div className={styles.cards}>
        {RECORDINGS.map(({ file, title, description, model, passed }) => (
          <article key={file} className={styles.card} aria-label={title}>
            <h3>
              {title}{' '}
              <Badge tone={passed ? 'pointer' : 'bad'}>{passed ? 'right answer' : 'wrong answer'}</Badge>
            </h3>
            <p className="muted">{description}</p>
            <div className={styles.links}>
              <Button
                aria-label={`Open the recording: ${title}`}
                onClick={() => goToSession(openRecording(file))}
              >
                Open the recording
              </Button>
              <small className="muted">{model}</small>
            </div>
          </article>
        ))}
      </div>
    </section>
  );
}
