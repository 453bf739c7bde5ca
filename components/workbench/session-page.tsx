'use client';

import { useEffect, useState, type ReactNode } from 'react';
import { isOpenGame } from '@/lib/agent/models/learner-name';
import { useLoaded } from '@/lib/state/engine-calls';
import { useOpenSession } from '@/lib/state/open-session';
import { cancelActivity, useSessionStore } from '@/lib/state/session-store';
import { ApprovalDialog } from '../chat/approval-dialog';
import { SpoilerGuard } from '../play/spoiler-guard';
import { TopBar } from '../shell/top-bar';
import { Button, ButtonLink } from '../ui/controls';
import { Deferred } from '../ui/deferred';
import { Empty, ErrorNotice, ProgressLine } from '../ui/feedback';
import { FiguresStrip } from './figures-strip';
import { loadPanes } from './load-panes';
import { SessionActions } from './session-actions';
import { StorageNotice } from './storage-notice';
import { TraceSelection } from './trace-selection';
import { useAddressBar } from './use-address-bar';
import styles from './workbench.module.css';

export function SessionPage(): ReactNode {
  const linkError = useAddressBar();
  const open = useOpenSession();
  const panes = useLoaded(loadPanes);
  const error = useSessionStore((state) => state.error);
  const warning = useSessionStore((state) => state.warning);
  const [spoiled, setSpoiled] = useState<string>();
  const guarded = !linkError && open && isOpenGame(open.session) && open.id !== spoiled && open.id;
  const shown = linkError || guarded ? undefined : open;
  const title = shown?.session.start.title;
  useEffect(() => {
    if (title) document.title = `${title} · Spillway`;
  }, [title]);

  return (
    <div className={styles.page}>
      <TopBar place="Sessions">{shown && <SessionActions open={shown} />}</TopBar>
      <main className={styles.main}>
        {shown ? (
          <>
            <FiguresStrip open={shown} />
            <ErrorNotice error={error} />
            <ErrorNotice error={panes.error && `Part of the page did not load. Reload it. ${panes.error}`} />
            <StorageNotice key={shown.id} open={shown} />
            <Deferred frames={1}>{panes.value && <panes.value.Panes open={shown} />}</Deferred>
          </>
        ) : guarded ? (
          <SpoilerGuard id={guarded} onShow={() => setSpoiled(guarded)} />
        ) : (
          <Waiting error={linkError ?? error} warning={warning} />
        )}
      </main>
      <ApprovalDialog />
      {shown && <TraceSelection />}
    </div>
  );
}

function Waiting({ error, warning }: { error?: string; warning?: string }): ReactNode {
  const progress = useSessionStore((state) => state.progress);
  return (
    <div className={styles.waiting}>
      <h1 className="visually-hidden">Session</h1>
      <div role="status" data-stop={error && (error === 'Cancelled.' ? 'cancelled' : 'error')}>
        {error ? (
          <ErrorNotice error={error} />
        ) : progress ? (
          <ProgressLine progress={progress} />
        ) : (
          <Empty>{warning ?? 'Opening…'}</Empty>
        )}
      </div>
      {error && <ButtonLink href="/">Back to the start</ButtonLink>}
      {!error && progress && <Button onClick={cancelActivity}>Cancel</Button>}
    </div>
  );
}
