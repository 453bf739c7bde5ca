import { useState, type ReactNode } from 'react';
import { agentName } from '@/lib/core/session/other-agents';
import { formatUsd, plural } from '@/lib/core/text/format';
import { sessionUrl } from '@/lib/state/location';
import { useStoredSessions, type ListedSession } from '@/lib/state/stored-list';
import { Badge, TextButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Link } from '../ui/link';
import styles from './start.module.css';

const FIRST_SHOWN = 50;

/** What is in the store on disk. A file host has none, and then this is not shown. */
export function StoredSessions(): ReactNode {
  const { sessions, error } = useStoredSessions();
  const [showsAll, setShowsAll] = useState(false);
  if (!sessions && !error) return null;
  const shown = sessions?.slice(0, showsAll ? undefined : FIRST_SHOWN) ?? [];
  return (
    <section aria-labelledby="stored">
      <h2 id="stored">Your agents’ sessions</h2>
      <div className={styles.eviction}>
        <ErrorNotice error={error} />
      </div>
      {sessions?.length === 0 && (
        <p className="muted">
          None yet. Run <code>spillway wrap claude</code> in a terminal, and its session appears here as it
          works.
        </p>
      )}
      {sessions && shown.length > 0 && (
        <ul className={styles.sessions}>
          {shown.map((session) => (
            <StoredRow key={session.id} session={session} />
          ))}
          {shown.length < sessions.length && (
            <li>
              <TextButton onClick={() => setShowsAll(true)}>
                Show all {plural(sessions.length, 'session')}
              </TextButton>
            </li>
          )}
        </ul>
      )}
    </section>
  );
}

function StoredRow({ session }: { session: ListedSession }): ReactNode {
  const { id, title, agent, policy, startedAt, steps, costUsd, isRunning, isHeldOut, damage } = session;
  const details = [
    agentName(agent),
    isHeldOut ? 'held out' : policy && `policy ${policy}`,
    steps > 0 ? plural(steps, 'step') : 'tool results only',
  ];
  return (
    <li>
      <Link href={sessionUrl({ type: 'saved', id })}>
        <strong>{title}</strong>
        <span className="muted">{damage ?? details.filter(Boolean).join(' · ')}</span>
      </Link>
      {isRunning && <Badge tone="pointer">● running</Badge>}
      <span className={styles.size} style={{ paddingRight: 8 }}>
        {steps > 0 && <span>{formatUsd(costUsd)}</span>}
        <span>
          {new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
        </span>
      </span>
    </li>
  );
}
