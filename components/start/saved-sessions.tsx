import { Trash2 } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { SavedSession } from '@/lib/core/session/session-store';
import { formatBytes, plural } from '@/lib/core/text/format';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import { gameUrl, sessionUrl } from '@/lib/state/location';
import { listSavedSessions } from '@/lib/state/saved-list';
import { closeSession, useSessionStore } from '@/lib/state/session-store';
import { confirmFirst } from '../ui/confirm';
import { IconButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { useWindowEvent } from '../ui/hooks';
import { Link } from '../ui/link';
import { outcomeWords } from '../workbench/wording';
import { EvictionNotice } from './eviction-notice';
import styles from './start.module.css';

async function remove(id: string): Promise<void> {
  closeSession(id);
  await callEngine('removeSession', id);
}

export function SavedSessions(): ReactNode {
  const [{ value: sessions, error }, start] = useAction<SavedSession[]>();
  // A run continues in the background, so the list is reloaded when it ends.
  const activity = useSessionStore((state) => state.activity);
  const [removal, startRemoval] = useAction<void>();
  useEffect(() => {
    if (!removal.isPending) start(listSavedSessions);
  }, [start, activity, removal]);
  // Another tab may have added or deleted some meanwhile.
  useWindowEvent('focus', () => start(listSavedSessions));
  return (
    <section aria-labelledby="saved">
      <h2 id="saved">Saved sessions</h2>
      <ErrorNotice error={error ?? removal.error} />
      <div className={styles.eviction}>
        <EvictionNotice />
      </div>
      {sessions?.length === 0 && (
        <p className="muted">None yet. Whatever you run or open is saved here, in this browser.</p>
      )}
      {!!sessions?.length && (
        <ul className={styles.sessions}>
          {sessions.map((saved) => (
            <SavedRow key={saved.id} saved={saved} onRemove={() => startRemoval(() => remove(saved.id))} />
          ))}
        </ul>
      )}
    </section>
  );
}

function SavedRow({
  saved: { id, savedAt, bytes, summary },
  onRemove,
}: {
  saved: SavedSession;
  onRemove(): void;
}): ReactNode {
  const { title, detail, steps, stop, passed, isOpenGame } = summary;
  const outcome = isOpenGame ? 'your turn' : stop && outcomeWords(stop, passed);
  const askToRemove = (): void =>
    confirmFirst({
      question: `Delete “${title}”?`,
      consequence: 'The session and its notes are erased from this browser, and cannot be brought back.',
      yes: 'Delete for good',
      onYes: onRemove,
    });
  return (
    <li>
      <Link href={isOpenGame ? gameUrl(id) : sessionUrl({ type: 'saved', id })}>
        <strong>{title}</strong>
        <span className="muted">{[detail, plural(steps, 'step'), outcome].filter(Boolean).join(' · ')}</span>
      </Link>
      <span className={styles.size}>
        <span>{formatBytes(bytes)}</span>
        <span>
          {new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
        </span>
      </span>
      <IconButton quiet label={`Delete ${title}`} onClick={askToRemove}>
        <Trash2 />
      </IconButton>
    </li>
  );
}
