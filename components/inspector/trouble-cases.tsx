import { useState, type ReactNode } from 'react';
import type { Finding } from '@/lib/analysis/findings/finding';
import type { Session } from '@/lib/core/session/session';
import { actionsOf, type PlacedBlock, type Thread } from '@/lib/core/session/thread';
import { formatInteger } from '@/lib/core/text/format';
import { revealPlace } from '@/lib/state/open-session';
import { TextButton } from '../ui/controls';
import styles from './inspector.module.css';
import { BlockLink } from './links';

/** Few at first, so that the findings below stay in view. */
const [FIRST, PAGE] = [3, 20];

/** What the agent had last been asked when it took a step. */
const requestBefore = (thread: Thread, step: number): PlacedBlock | undefined =>
  actionsOf(thread).findLast(
    ({ block, from }) => from <= step && block.kind === 'user' && !block.reminder && !block.memory,
  );

/** Every case of a loop, a streak or an interruption, each with a way to its beginning. */
export function TroubleCases({
  session,
  thread,
  spans,
}: { session: Session } & Required<Pick<Finding, 'thread' | 'spans'>>): ReactNode {
  const [limit, setLimit] = useState(FIRST);
  return (
    <ul className={styles.cases}>
      {spans.slice(0, limit).map(({ step, block, text }, index) => {
        const request = requestBefore(session.thread(thread), step);
        return (
          <li key={index}>
            {text}
            <div>
              <TextButton onClick={() => revealPlace(session, { thread, step, block })}>
                Go to step {step}
              </TextButton>
              {request && (
                <BlockLink session={session} placed={request}>
                  The last request before it
                </BlockLink>
              )}
            </div>
          </li>
        );
      })}
      {spans.length > limit && (
        <li>
          <TextButton onClick={() => setLimit(limit + PAGE)}>
            Show more of the {formatInteger(spans.length)}
          </TextButton>
        </li>
      )}
    </ul>
  );
}
