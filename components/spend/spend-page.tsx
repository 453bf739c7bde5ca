'use client';

import { FolderDown } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { useLoaded } from '@/lib/state/engine-calls';
import type { DroppedFile } from '@/lib/state/drop-store';
import { NO_FILTERS } from '@/lib/state/spend-location';
import {
  addDropped,
  BROWSER,
  MACHINE,
  readSource,
  sourceNamed,
  useSpendSources,
} from '@/lib/state/spend-sources';
import { listStoredSessions } from '@/lib/state/stored-list';
import { FileButton } from '../shell/file-button';
import { TopBar } from '../shell/top-bar';
import { useFolderHandler } from '../shell/use-open-files';
import { Button } from '../ui/controls';
import { Reading, useSource } from './sources';
import styles from './spend.module.css';
import { Spending } from './spending';
import { useSpendLocation } from './use-spend-location';

/** A file host answers with no list. A server that answers with an error is asked anyway, so that it says why. */
const findServer = (): Promise<boolean> => listStoredSessions().then(Boolean, () => true);

export function SpendPage(): ReactNode {
  const navigator = useSpendLocation();
  const { location, go, adjust } = navigator;
  const { from } = location;
  const { value: hasServer } = useLoaded(findServer);
  const source = useSource(from === MACHINE && !hasServer && !sourceNamed(from)?.version ? undefined : from);

  useEffect(() => {
    if (from) return useSpendSources.setState(({ last }) => ({ last: sourceNamed(from) ? from : last }));
    const first = useSpendSources.getState().last ?? (hasServer ? MACHINE : undefined);
    if (!first) return;
    // What agents have written since the last visit.
    if (sourceNamed(first)?.source.type !== 'files') readSource(first);
    adjust({ from: first });
  }, [from, hasServer, adjust]);

  function pick(files: DroppedFile[]): void {
    const name = addDropped(files);
    // After a reload, the same folder brings back the same view.
    if (!source?.version) adjust({ from: name });
    else if (location.tab === 'proof' && location.split === 'folders') go({ against: name });
    else go({ ...NO_FILTERS, since: undefined, until: undefined, from: name, against: undefined });
  }
  useFolderHandler(pick);

  if (from && source?.version) {
    return (
      <Spending key={from} {...navigator} from={from} version={source.version} hasServer={!!hasServer} />
    );
  }
  const isWaiting = hasServer === undefined || (hasServer && !from);
  return (
    <>
      <TopBar place="Spend" />
      <main className={styles.start}>
        <h1>Where the money goes</h1>
        <p className="muted">
          See what your agents’ sessions cost, why, and what to change. The files are only read, and nothing
          leaves this computer.
        </p>
        {from && source && <Reading name={from} />}
        {!isWaiting && source?.progress === undefined && (
          <div className={styles.drop} role="group" aria-label="Drop zone">
            <FolderDown size={28} strokeWidth={1.6} />
            <h2>Drop a folder of transcripts</h2>
            {from && !sourceNamed(from) && (
              <p>
                A browser forgets dropped files when the page is reloaded. Drop them again to see this view.
              </p>
            )}
            <p className="muted">
              Claude Code keeps them in <code>~/.claude/projects</code>, and Codex in{' '}
              <code>~/.codex/sessions</code>.
            </p>
            <div className={styles.buttons}>
              <FileButton takes="folder" onPick={pick}>
                Choose a folder
              </FileButton>
              <FileButton takes="files" onPick={pick}>
                Choose files
              </FileButton>
              {hasServer && from !== MACHINE && (
                <Button onClick={() => go({ from: MACHINE })}>Read this computer’s sessions</Button>
              )}
              <Button looks={['quiet']} onClick={() => go({ from: BROWSER })}>
                Use those saved in this browser
              </Button>
            </div>
          </div>
        )}
      </main>
    </>
  );
}
