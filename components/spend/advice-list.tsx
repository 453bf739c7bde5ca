import type { ReactNode } from 'react';
import type { Advice } from '@/lib/analysis/spend/advice/advice';
import { plural } from '@/lib/core/text/format';
import { TextButton } from '../ui/controls';
import { CopyButton } from '../ui/copy-button';
import { Empty } from '../ui/feedback';
import { withCode } from '../ui/with-code';
import type { Open } from './open';
import styles from './spend.module.css';
import { dollars } from './wording';

interface AdviceListProps {
  advice: Advice[];
  titles?: Record<string, string>;
  /** Absent in a report, which has no sessions to open and runs no script. */
  onOpen?: Open;
}

export function AdviceList({ advice, titles, onOpen }: AdviceListProps): ReactNode {
  if (advice.length === 0) return <Empty>Nothing here would save enough to be worth a change.</Empty>;
  return (
    <>
      <ol className={styles.advice}>
        {advice.map(({ kind, message, action, copy, savingUsd, assumes, sessions, evidence }, index) => (
          <li key={index}>
            <h3>
              Save about {dollars(savingUsd)} <small>in {plural(sessions, 'session')}</small>
            </h3>
            <p>{withCode(message)}</p>
            <p>{withCode(action)}</p>
            {copy && (
              <div className={styles.copy}>
                <pre>{copy}</pre>
                {onOpen && <CopyButton text={() => copy}>Copy</CopyButton>}
              </div>
            )}
            {onOpen ? (
              <details>
                <summary>Evidence</summary>
                <ul>
                  {evidence.map((place, index) => (
                    <li key={index}>
                      <TextButton
                        onClick={() =>
                          onOpen(place.session, { ...place, isOverhead: kind === 'fixed-overhead' })
                        }
                      >
                        Step {place.step} of {titles?.[place.session]}
                      </TextButton>
                      {dollars(place.savingUsd)}
                    </li>
                  ))}
                </ul>
                <p>{withCode(assumes)}</p>
              </details>
            ) : (
              <p className="muted">{withCode(assumes)}</p>
            )}
          </li>
        ))}
      </ol>
      {advice.length > 1 && <p className={styles.note}>The savings overlap, so do not add them up.</p>}
    </>
  );
}
