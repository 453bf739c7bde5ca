import { Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { SavedSession } from '@/lib/session/session-store';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import { sessionUrl } from '@/lib/state/location';
import { listSavedSessions } from '@/lib/state/saved-list';
import { closeSession, useSessionStore } from '@/lib/state/session-store';
import { formatBytes, plural } from '@/lib/text/format';
import { gameUrl } from '../play/game-url';
import { Button, IconButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Link } from '../ui/link';
import { outcomeWords } from '../workbench/wording';
import styles from './start.module.css';

async function remove(id: string): Promise<void> {
  closeSession(id);
  await callEngine('removeSession', id);
}

export function SavedSessions(): ReactNode {
  const [{ value: sessions, error }, start] = useAction<SavedSession[]>();
  // A run that the user left goes on, and its row changes when it ends.
  const activity = useSessionStore((state) => state.activity);
  const [removal, startRemoval] = useAction<void>();
  useEffect(() => {
    const refresh = (): void => start(listSavedSessions);
    if (!removal.isPending) refresh();
    // Another tab may have added or deleted some meanwhile.
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, [start, activity, removal]);
  return (
    <section aria-labelledby="saved">
      <h2 id="saved">Saved sessions</h2>
      <ErrorNotice error={error ?? removal.error} />
      {sessions?.length === 0 && (
        <p className={styles.muted}>None yet. Whatever you run or open is saved here, in this browser.</p>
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
  // Undefined until it has asked, and false once the focus is to go back to the bin.
  const [isAsking, setAsking] = useState<boolean>();
  const { title, detail, steps, stop, passed, isOpenGame } = summary;
  const outcome = isOpenGame ? 'your turn' : stop && outcomeWords(stop, passed);
  return (
    <li>
      <Link href={isOpenGame ? gameUrl(id) : sessionUrl({ type: 'saved', id })}>
        <strong>{title}</strong>
        <span className={styles.muted}>
          {[detail, plural(steps, 'step'), outcome].filter(Boolean).join(' · ')}
        </span>
      </Link>
      {isAsking ? (
        <div className={styles.buttons}>
          <Button onClick={onRemove}>Delete for good</Button>
          <Button autoFocus onClick={() => setAsking(false)}>
            Keep
          </Button>
        </div>
      ) : (
        <>
          <span className={styles.size}>
            <span>{formatBytes(bytes)}</span>
            <span>
              {new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
            </span>
          </span>
          <IconButton
            quiet
            autoFocus={isAsking === false}
            label={`Delete ${title}`}
            onClick={() => setAsking(true)}
          >
            <Trash2 />
          </IconButton>
        </>
      )}
    </li>
  );
}
