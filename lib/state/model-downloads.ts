import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import {
  CATALOGUE,
  catalogueModel,
  type CatalogueModel,
  type ModelFacts,
  type ModelKind,
} from '../agent/models/browser/catalogue';
import { InputError, messageOf } from '../core/text/errors';
import { deleteModelFile, listModelFiles, type ModelFile } from '../storage/browser/model-files';
import type { Transfer, TransferProgress } from '../storage/browser/model-transfer';
import { askToPersistOnce } from './durability';
import { useModelRequest } from './model-request';

/** The network delivers many small pieces a second, and each report redraws the progress. */
const REPORT_EVERY_MS = 100;

export interface TransferState {
  /** Present while it runs. */
  running?: TransferProgress & { cancel(): void };
  error?: string;
}

interface ModelFiles {
  files: ModelFile[];
  /** Why the files could not be listed or deleted. */
  error?: string;
  /** This tab's downloads by the model's id, and its copies from disk by the kind of model. */
  transfers: Record<string, TransferState | undefined>;
}

export const useModelFiles = create<ModelFiles>(() => ({ files: [], transfers: {} }));

const otherTabs = typeof window === 'undefined' ? undefined : new BroadcastChannel('spillway-models');
otherTabs?.addEventListener('message', () => void refresh());

const showError = (error: unknown): void => useModelFiles.setState({ error: messageOf(error) });

async function refresh(): Promise<void> {
  await listModelFiles().then((files) => useModelFiles.setState({ files, error: undefined }), showError);
  const { request } = useModelRequest.getState();
  if (request && isReady(request.id)) request.settle(true);
}

function refreshEveryTab(): Promise<void> {
  otherTabs?.postMessage('changed');
  return refresh();
}

const isReady = (id: string): boolean =>
  useModelFiles.getState().files.some((file) => file.id === id && file.isReady);

export type ModelChoice = ModelFacts & Pick<ModelFile, 'received' | 'isReady'>;

/** The catalogue's models of one kind, then those from the user's disk, with how much of each is stored. */
export function useModelChoices(kind: ModelKind): ModelChoice[] {
  const files = useModelFiles((state) => state.files);
  useEffect(() => void refresh(), []);
  return useMemo(() => {
    const offered = CATALOGUE.map(
      (model) => files.find(({ id }) => id === model.id) ?? { ...model, received: 0, isReady: false },
    );
    return [...offered, ...files.filter(({ id }) => !catalogueModel(id))].filter((each) => each.kind === kind);
  }, [files, kind]);
}

/**
 * Whether a model is in this browser. If it is not, a dialog asks the user to download it, and this waits until
 * that is done or the dialog is closed. Throws for a model from disk that has since been deleted.
 */
export async function ensureModel(id: string): Promise<boolean> {
  await refresh();
  if (isReady(id)) return true;
  if (!catalogueModel(id)) {
    throw new InputError(
      useModelFiles.getState().error ??
        'That model came from a file, and is no longer in this browser. Add the file again in Settings, or choose another model.',
    );
  }
  return new Promise((resolve) => {
    // Only one dialog is open at a time. Two callers who want the same model share its outcome.
    const { request: earlier } = useModelRequest.getState();
    if (earlier?.id !== id) earlier?.settle(false);
    function settle(outcome: boolean): void {
      if (earlier?.id === id) earlier.settle(outcome);
      useModelRequest.setState({ request: undefined });
      resolve(outcome);
    }
    useModelRequest.setState({ request: { id, settle } });
  });
}

/** The only way in which a request for a model goes out. Call it when the user has agreed. */
export async function startDownload(model: CatalogueModel): Promise<void> {
  const done = useModelFiles.getState().files.find(({ id }) => id === model.id)?.received ?? 0;
  await runTransfer(model.id, { stage: 'Downloading', done, total: model.bytes }, async (transfer) =>
    (await import('../storage/browser/model-download')).downloadModel(model, transfer),
  );
}

export const deleteModel = (id: string): Promise<void> => deleteModelFile(id).then(refreshEveryTab, showError);

async function runTransfer<Result>(
  key: string,
  first: TransferProgress,
  work: (transfer: Transfer) => Promise<Result>,
): Promise<Result | undefined> {
  if (useModelFiles.getState().transfers[key]?.running) return undefined;
  const show = (state?: TransferState): void =>
    useModelFiles.setState(({ transfers }) => ({ transfers: { ...transfers, [key]: state } }));
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  let [reportedAt, error] = [0, undefined as string | undefined];
  function onProgress(progress: TransferProgress): void {
    if (Date.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = Date.now();
    show({ running: { ...progress, cancel } });
  }
  show({ running: { ...first, cancel } });
  try {
    const result = await work({ signal: controller.signal, onProgress });
    askToPersistOnce();
    return result;
  } catch (fault) {
    if (!controller.signal.aborted) error = messageOf(fault);
    return undefined;
  } finally {
    // After a refusal, the server would otherwise go on sending.
    cancel();
    await refreshEveryTab();
    show({ error });
  }
}
