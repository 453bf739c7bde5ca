'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';
import { isOpenGame } from '@/lib/core/session/model-names';
import { useLoaded } from '@/lib/state/engine-calls';
import { gameUrl, isStored } from '@/lib/state/location';
import { useOpenSession } from '@/lib/state/open-session';
import { cancelActivity, closeSession, useSessionStore } from '@/lib/state/session-store';
import { servedSource, sourceUrl } from '@/lib/state/spend-sources';
import { TopBar } from '../shell/top-bar';
import { Button, ButtonLink } from '../ui/controls';
import { Deferred } from '../ui/deferred';
import { Empty, ErrorNotice, ProgressLine } from '../ui/feedback';
import { loadParts } from './load-parts';
import { useAddressBar } from './use-address-bar';
import styles from './workbench.module.css';

export function SessionPage(): ReactNode {
  const linkError = useAddressBar();
  const open = useOpenSession();
  const { value: parts, error: loadError } = useLoaded(loadParts);
  const error = useSessionStore((state) => state.error);
  const warning = useSessionStore((state) => state.warning);
  const [spoiled, setSpoiled] = useState<string>();
  const guarded = !linkError && open && isOpenGame(open.session) && open.id !== spoiled && open.id;
  const shown = linkError || guarded ? undefined : open;
  // Once a session is shown, its error appears beside it and not here.
  const fault = loadError
    ? `Part of the page did not load. Reload it. ${loadError}`
    : shown
      ? undefined
      : error;
  const title = shown?.session.start.title;
  useEffect(() => {
    if (title) document.title = `${title} · Spillway`;
  }, [title]);

  return (
    <div className={styles.page}>
      <TopBar place="Sessions">{shown && parts && <parts.SessionActions open={shown} />}</TopBar>
      <main className={styles.main}>
        {shown && parts ? (
          <>
            <parts.FiguresStrip open={shown} />
            <ErrorNotice error={error} />
            {isStored(shown.id) ? (
              <parts.StoredNotice />
            ) : (
              <parts.StorageNotice key={shown.id} open={shown} />
            )}
            <Deferred frames={1}>
              <parts.Panes open={shown} />
            </Deferred>
          </>
        ) : guarded ? (
          <SpoilerGuard id={guarded} onShow={() => setSpoiled(guarded)} />
        ) : (
          <Waiting error={linkError ?? fault} warning={warning} />
        )}
      </main>
      {parts && <parts.ApprovalDialog />}
      {shown && parts && <parts.TraceSelection />}
    </div>
  );
}

function Waiting({ error, warning }: { error?: string; warning?: string }): ReactNode {
  const progress = useSessionStore((state) => state.progress);
  const stored = useSessionStore((state) => state.stored);
  useSpendPageForSeveral();
  return (
    <div className={styles.waiting}>
      <h1 className="visually-hidden">Session</h1>
      <div role="status" data-stop={error && (error === 'Cancelled.' ? 'cancelled' : 'error')}>
        {error ? (
          <ErrorNotice error={error} />
        ) : progress ? (
          <ProgressLine progress={progress} />
        ) : (
          <Empty>{warning ?? stored?.message ?? 'Opening…'}</Empty>
        )}
      </div>
      {error && <ButtonLink href="/">Back to the start</ButtonLink>}
      {!error && progress && <Button onClick={cancelActivity}>Cancel</Button>}
    </div>
  );
}

/** Served files that hold several runs are listed on the spend page. */
function useSpendPageForSeveral(): void {
  const router = useRouter();
  const hasSeveral = useSessionStore((state) => state.hasSeveral);
  useEffect(() => {
    const { id, source } = useSessionStore.getState();
    if (!hasSeveral || !id || source?.type !== 'served') return;
    closeSession(id);
    router.replace(sourceUrl(servedSource(source.token)));
  }, [hasSeveral, router]);
}

/** Shown in place of the workbench while a game is unfinished, as the workbench would reveal the answers. */
function SpoilerGuard({ id, onShow }: { id: string; onShow(): void }): ReactNode {
  return (
    <div className={styles.waiting}>
      <h1>This game is not finished</h1>
      <Empty>The workbench shows what the policy hid from you, and the answers.</Empty>
      <ButtonLink looks={['primary']} href={gameUrl(id)}>
        Go back to the game
      </ButtonLink>
      <Button looks={['quiet']} onClick={onShow}>
        Show it anyway
      </Button>
    </div>
  );
}
