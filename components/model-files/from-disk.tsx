import { useState, type ReactNode } from 'react';
import type { ModelKind } from '@/lib/agent/models/browser/catalogue';
import { addModelFile, useModelTransfers } from '@/lib/state/model-downloads';
import { useStoredModels } from '@/lib/state/stored-models';
import { FileButton } from '../shell/file-button';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Term } from '../ui/term';
import styles from './model-files.module.css';
import { TransferProgress } from './transfer-progress';

export function FromDisk({ kind }: { kind: ModelKind }): ReactNode {
  const { running, error } = useModelTransfers(({ transfers }) => transfers[kind]) ?? {};
  const [addedId, setAddedId] = useState<string>();
  const added = useStoredModels(({ files }) => files.find(({ id }) => id === addedId));
  return (
    <>
      <div className={styles.row}>
        <div>
          {running ? (
            <TransferProgress {...running} />
          ) : (
            <p className="muted">
              If the network is poor, use a <Term name="gguf">GGUF file</Term> that you already have.
            </p>
          )}
        </div>
        {running && <Button onClick={running.cancel}>Cancel</Button>}
        <span hidden={!!running}>
          <FileButton takes="file" onPick={async ([file]) => setAddedId(await addModelFile(file, kind))}>
            Add a file from disk…
          </FileButton>
        </span>
      </div>
      <ErrorNotice error={error} />
      {added && !running && (
        <p role="status">That file is now in this browser as {added.name}. You can choose it by that name.</p>
      )}
    </>
  );
}
