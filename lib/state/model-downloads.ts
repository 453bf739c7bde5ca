import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { catalogueModel, type CatalogueModel, type ModelKind } from '../agent/models/browser/catalogue';
import { InputError, messageOf } from '../core/text/errors';
import { formatBytes } from '../core/text/format';
import type { DroppedFile } from '../hosts/workers/protocol';
import { deleteModelFile, listModelFiles } from '../storage/browser/model-files';
import type { Transfer, TransferProgress } from '../storage/browser/model-transfer';
import { useModelRequest } from './model-request';
import { modelChoices, useStoredModels, type ModelChoice } from './stored-models';

export interface TransferState {
  /** Present while it runs. */
  running?: TransferProgress & { cancel(): void };
  error?: string;
}

interface ModelTransfers {
  /** This tab's downloads by the model's id, and its copies from disk by the kind of model. */
  transfers: Record<string, TransferState | undefined>;
  /** Why the files could not be listed or deleted. */
  error?: string;
}

export const useModelTransfers = create<ModelTransfers>(() => ({ transfers: {} }));

const showError = (error: unknown): void => useModelTransfers.setState({ error: messageOf(error) });

const stored = (id: string): ModelChoice | undefined =>
  useStoredModels.getState().files.find((file) => file.id === id);

async function refresh(): Promise<void> {
  try {
    const files = (await listModelFiles()).map(({ writer: _, ...file }) => file);
    // Saving a setting makes Firefox ask the user about storage, so an unchanged list is not saved.
    if (JSON.stringify(files) !== JSON.stringify(useStoredModels.getState().files))
      useStoredModels.setState({ files });
    useModelTransfers.setState({ error: undefined });
  } catch (error) {
    showError(error);
  }
}

// The model that the dialog waits for may come from a download, from disk or from another tab.
useStoredModels.subscribe(() => {
  const { request } = useModelRequest.getState();
  if (request && stored(request.id)?.isReady) request.settle(true);
});

export function useModelChoices(kind: ModelKind): ModelChoice[] {
  const files = useStoredModels((state) => state.files);
  useEffect(() => void refresh(), []);
  return useMemo(() => modelChoices(kind, files), [files, kind]);
}

/**
 * Whether a model is in this browser. If it is not, a dialog asks the user to download it, and this waits until
 * that is done or the dialog is closed. Throws for a model from disk that has since been deleted.
 */
export async function ensureModel(id: string): Promise<boolean> {
  await refresh();
  if (stored(id)?.isReady) return true;
  if (!catalogueModel(id)) {
    throw new InputError(
      useModelTransfers.getState().error ??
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
  const done = stored(model.id)?.received ?? 0;
  await runTransfer(model.id, { stage: 'Downloading', done, total: model.bytes }, async (transfer) =>
    (await import('../storage/browser/model-download')).downloadModel(model, transfer),
  );
}

/** Copies a GGUF file into this browser, and gives the model's id. A fault is shown in `transfers[kind]`. */
export const addModelFile = (file: DroppedFile, kind: ModelKind): Promise<string | undefined> =>
  runTransfer(kind, { stage: 'Checking', done: 0, total: file.blob.size }, async (transfer) =>
    (await import('../storage/browser/model-copy')).copyModel(file, kind, transfer),
  );

export const deleteModel = (id: string): Promise<void> => deleteModelFile(id).then(refresh, showError);

async function runTransfer<Result>(
  key: string,
  first: TransferProgress,
  work: (transfer: Transfer) => Promise<Result>,
): Promise<Result | undefined> {
  if (useModelTransfers.getState().transfers[key]?.running) return undefined;
  const show = (state?: TransferState): void =>
    useModelTransfers.setState(({ transfers }) => ({ transfers: { ...transfers, [key]: state } }));
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  let shown: string | undefined;
  let error: string | undefined;
  function onProgress(progress: TransferProgress): void {
    // The network delivers thousands of small pieces, so only a change in the figure on screen is reported.
    const figure = `${progress.stage} ${formatBytes(progress.done)}`;
    if (figure !== shown) show({ running: { ...progress, cancel } });
    shown = figure;
  }
  show({ running: { ...first, cancel } });
  try {
    return await work({ signal: controller.signal, onProgress });
  } catch (fault) {
    if (!controller.signal.aborted) error = messageOf(fault);
    return undefined;
  } finally {
    // After a refusal, the server would otherwise go on sending.
    cancel();
    await refresh();
    show({ error });
  }
}
