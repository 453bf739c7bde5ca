import type { ReactNode } from 'react';
import { catalogueModel } from '@/lib/agent/models/browser/catalogue';
import { formatBytes } from '@/lib/core/text/format';
import { startDownload, useModelTransfers } from '@/lib/state/model-downloads';
import type { ModelRequest } from '@/lib/state/model-request';
import { useStoredModels } from '@/lib/state/stored-models';
import { Button } from '../ui/controls';
import { ErrorNotice, Notice } from '../ui/feedback';
import { useWindowEvent } from '../ui/hooks';
import { Modal } from '../ui/modal';
import { Facts, Toolbar } from '../ui/pane';
import { FromDisk } from './from-disk';
import styles from './model-files.module.css';
import { TransferProgress } from './transfer-progress';

/** Shows what would be downloaded and from where, asks, and then shows the progress. */
export function ModelDialog({ id, settle }: ModelRequest): ReactNode {
  const model = catalogueModel(id)!;
  const received = useStoredModels(({ files }) => files.find((file) => file.id === id)?.received ?? 0);
  const { running, error } = useModelTransfers(({ transfers }) => transfers[id]) ?? {};
  const close = (): void => settle(false);
  useWindowEvent('popstate', close);
  const start = received
    ? `Resume: ${formatBytes(model.bytes - received)} to go`
    : `Download ${formatBytes(model.bytes)}`;
  return (
    <Modal title={`Download ${model.name}?`} onClose={close}>
      <p>
        {model.about} It runs on this computer, needs no key, and sends your text nowhere. This browser keeps
        it until you delete it in Settings.
      </p>
      <Facts
        facts={[
          ['Size', formatBytes(model.bytes)],
          ['Source', <Source key="source" url={model.source} />],
          ['Licence', model.licence],
        ]}
      />
      {model.kind === 'chat' && !('gpu' in navigator) && (
        <Notice>
          This browser cannot use the graphics card here, so an answer may take minutes. A smaller model is
          faster, and Settings lists them all.
        </Notice>
      )}
      <ErrorNotice error={error} />
      {running && <TransferProgress {...running} />}
      <Toolbar>
        {/* One button for both, so that it keeps the focus. */}
        <Button
          looks={running ? [] : ['primary']}
          onClick={running ? running.cancel : () => void startDownload(model)}
        >
          {running ? 'Cancel' : start}
        </Button>
        <Button onClick={close}>{running ? 'Carry on in the background' : 'Not now'}</Button>
      </Toolbar>
      {!running && <FromDisk kind={model.kind} />}
    </Modal>
  );
}

/** The page of the file's repository, which says who published it. */
function Source({ url }: { url: string }): ReactNode {
  const [page] = url.split('/resolve/');
  return (
    <a className={styles.source} href={page} target="_blank" rel="noreferrer">
      {page.replace(/^https?:\/\//, '')}
    </a>
  );
}
