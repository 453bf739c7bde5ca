'use client';

import { useState, type ReactNode } from 'react';
import { dismissDrop, showDropError, useDropStore } from '@/lib/state/drop-store';
import { startEngine } from '@/lib/state/engine-calls';
import { messageOf } from '@/lib/core/text/errors';
import { ErrorNotice } from '../ui/feedback';
import { useWindowEvent } from '../ui/hooks';
import { Modal } from '../ui/modal';
import styles from './drop-layer.module.css';
import { droppedFiles } from './dropped-files';
import { useOpenFiles } from './use-open-files';

/** Makes every page take dropped files. */
export function DropLayer(): ReactNode {
  const isDragging = useFileDrops();
  const { reading, error } = useDropStore();
  return (
    <>
      {isDragging && <div className={styles.veil} />}
      {(isDragging || reading) && (
        <p className={styles.toast}>
          {isDragging ? 'Drop a transcript, a saved session or any other file' : `Reading ${reading}…`}
        </p>
      )}
      {error && (
        <Modal title="That could not be opened" onClose={dismissDrop}>
          <ErrorNotice error={error} />
        </Modal>
      )}
    </>
  );
}

function useFileDrops(): boolean {
  const [isDragging, setDragging] = useState(false);
  const openFiles = useOpenFiles();

  useFileDrag('dragover', (event) => {
    event.preventDefault();
    setDragging(true);
    startEngine();
  });
  useFileDrag('dragleave', (event) => event.relatedTarget === null && setDragging(false));
  useFileDrag('drop', (event) => {
    setDragging(false);
    // A drop zone with a use of its own for the files has taken them.
    if (event.defaultPrevented) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer!).then(openFiles, (error: unknown) => showDropError(messageOf(error)));
  });

  return isDragging;
}

function useFileDrag(type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void {
  useWindowEvent(type, (event) => event.dataTransfer?.types.includes('Files') && handle(event));
}
