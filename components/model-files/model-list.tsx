import { Download, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { catalogueModel, type ModelKind } from '@/lib/agent/models/browser/catalogue';
import { formatBytes } from '@/lib/core/text/format';
import { deleteModel, ensureModel, useModelChoices, useModelTransfers } from '@/lib/state/model-downloads';
import type { ModelChoice } from '@/lib/state/stored-models';
import { confirmFirst } from '../ui/confirm';
import { Button, IconButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { FromDisk } from './from-disk';
import styles from './model-files.module.css';
import { TransferProgress } from './transfer-progress';

/** The models of one kind that can be downloaded or are stored, and a way to add one from disk. */
export function ModelList({ kind }: { kind: ModelKind }): ReactNode {
  const models = useModelChoices(kind);
  const error = useModelTransfers((state) => state.error);
  return (
    <>
      <ul className={styles.list}>
        {models.map((model) => (
          <ModelRow key={model.id} {...model} />
        ))}
      </ul>
      <ErrorNotice error={error} />
      <FromDisk kind={kind} />
    </>
  );
}

function ModelRow(model: ModelChoice): ReactNode {
  const { id, name, received, isReady } = model;
  const offered = catalogueModel(id);
  const { running, error } = useModelTransfers(({ transfers }) => transfers[id]) ?? {};
  const action = received > 0 ? 'Resume' : 'Download';
  const askToDelete = (): void =>
    confirmFirst({
      question: `Delete ${name}?`,
      consequence: `This frees ${formatBytes(received)} in this browser. The sessions that used it stay, and you can ${offered ? 'download it' : 'add its file'} again.`,
      yes: 'Delete',
      onYes: () => void deleteModel(id),
    });
  return (
    <li aria-label={name}>
      <div className={styles.row}>
        <div>
          <strong>{name}</strong>{' '}
          <span className="muted">{offered?.about ?? 'It came from a file on your disk.'}</span>
          {running ? <TransferProgress {...running} /> : <p>{statusOf(model)}</p>}
        </div>
        {offered && !isReady && (
          <Button
            aria-label={`${running ? 'Cancel' : action} ${name}`}
            onClick={running ? running.cancel : () => void ensureModel(id)}
          >
            {!running && <Download />} {running ? 'Cancel' : `${action}…`}
          </Button>
        )}
        {!running && (received > 0 || !offered) && (
          <IconButton quiet label={`Delete ${name}`} onClick={askToDelete}>
            <Trash2 />
          </IconButton>
        )}
      </div>
      {!isReady && <ErrorNotice error={error} />}
    </li>
  );
}

function statusOf({ id, bytes, received, isReady }: ModelChoice): string {
  const size = formatBytes(bytes);
  if (isReady) return `Ready. It takes ${size} in this browser.`;
  if (!catalogueModel(id)) return `Only ${formatBytes(received)} of ${size} was copied. Add the file again.`;
  return received > 0
    ? `${formatBytes(received)} of ${size} is downloaded.`
    : `Not downloaded. It is ${size}.`;
}
