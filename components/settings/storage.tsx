import { useEffect, useState, type ReactNode } from 'react';
import { askToPersist } from '@/lib/state/durability';
import { useAction } from '@/lib/state/engine-calls';
import { useStoredModels } from '@/lib/state/stored-models';
import { formatBytes } from '@/lib/core/text/format';
import { SavedSessions } from '../start/saved-sessions';
import { Button } from '../ui/controls';
import { Term } from '../ui/term';
import { Card, Confirmation, Section } from './parts';
import styles from './settings.module.css';

/** The browser frees space some time after a deletion, and does not say when. */
const REFRESH_MS = 1000;

type Space = StorageEstimate & { isPersistent: boolean };

const measure = async (): Promise<Space> => ({
  ...(await navigator.storage.estimate()),
  isPersistent: await navigator.storage.persisted(),
});

export function Storage(): ReactNode {
  const [space, setSpace] = useState<Space>();
  const [{ value: wasGranted }, start] = useAction<boolean>();
  const modelBytes = useStoredModels(({ files }) =>
    files.reduce((total, { received }) => total + received, 0),
  );
  const [isPlainHttp, setPlainHttp] = useState(false);
  useEffect(() => setPlainHttp(!isSecureContext), []);
  useEffect(() => {
    const refresh = (): void => void measure().then(setSpace, () => setSpace(undefined));
    const timer = setInterval(refresh, REFRESH_MS);
    refresh();
    return () => clearInterval(timer);
  }, []);
  return (
    <div id="storage" className={styles.storage}>
      <Section
        title="Storage"
        intro={
          <>
            Your <Term name="session">sessions</Term> are kept in this browser only. A{' '}
            <Term name="payload">large result</Term> that several of them share is stored once. It counts in
            the size of each, and is deleted with the last of them.
          </>
        }
      >
        <Card>
          <p>
            {space
              ? `${formatBytes(space.usage ?? 0)} used in all. The browser may compress, so this can be less than the sizes below.`
              : 'The browser has not said how much space is used.'}
            {modelBytes > 0 && ` Model files take ${formatBytes(modelBytes)}, and can be deleted above.`}
          </p>
          {isPlainHttp ? (
            <p>
              This page came over plain HTTP, so the browser will not promise to keep its storage. Export the
              sessions that you want to keep.
            </p>
          ) : space?.isPersistent ? (
            <Confirmation>The browser will keep this storage until you clear it.</Confirmation>
          ) : (
            <>
              <p role="status">
                {wasGranted === false && 'The browser declined. Bookmarking this page can change its mind. '}
                The browser may clear this storage if the disk runs low, so export what you want to keep.
              </p>
              <div>
                <Button onClick={() => start(askToPersist)}>Ask the browser to keep it</Button>
              </div>
            </>
          )}
        </Card>
      </Section>
      <SavedSessions />
    </div>
  );
}
