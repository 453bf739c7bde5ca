'use client';

import { useState, type ClipboardEvent, type DragEvent, type ReactNode } from 'react';
import type { Handle } from '@/lib/core/session/blocks';
import { useDraft } from '@/lib/state/drafts';
import { cancelLabLoad, loadIntoLab, useLabStore } from '@/lib/state/lab-store';
import { messageOf } from '@/lib/core/text/errors';
import { formatBytes, plural } from '@/lib/core/text/format';
import type { TextPlace } from '../inspector/payload-pager';
import { PayloadView } from '../inspector/payload-view';
import { TryRetrieval } from '../inspector/try-retrieval';
import { droppedFiles, pickedFiles } from '../shell/dropped-files';
import { FileButton } from '../shell/file-button';
import { TopBar } from '../shell/top-bar';
import { Button, TextArea, TextButton } from '../ui/controls';
import { Empty, ErrorNotice, Notice, ProgressLine } from '../ui/feedback';
import { keyOf } from '../ui/key-of';
import { Pane } from '../ui/pane';
import { Term } from '../ui/term';
import { tokenCount } from '../workbench/wording';
import styles from './lab.module.css';
import { PreviewLab } from './preview-lab';

const loadText = (text: string): void => loadIntoLab([{ name: 'pasted text', blob: new Blob([text]) }]);

export function LabPage(): ReactNode {
  const { handle, progress, error, note } = useLabStore();
  return (
    <>
      <TopBar place="Digest lab" />
      <main className={styles.page}>
        <div className={styles.intro}>
          <div>
            <h1>Digest lab</h1>
            <p>
              When a file is too large for a model, Spillway gives the model a short{' '}
              <Term name="pointer">pointer</Term> with a <Term name="digest">digest</Term> of the file. See
              what that shows, beside simply keeping the first or last lines.
            </p>
          </div>
          <Source />
        </div>
        <ErrorNotice error={error} />
        {note && <Notice>{note}</Notice>}
        {progress && (
          <p role="status">
            <ProgressLine progress={progress} /> <TextButton onClick={cancelLabLoad}>Cancel</TextButton>
          </p>
        )}
        {handle ? (
          <LabPanes key={JSON.stringify(handle.content)} handle={handle} />
        ) : (
          !progress && (
            <Empty>
              There is nothing to digest yet. Logs, test reports, JSON, tables, diffs, HTML, code and prose
              all work, at any size. Or{' '}
              <TextButton onClick={() => loadIntoLab()}>try a generated log of 40 MB</TextButton>.
            </Empty>
          )
        )}
      </main>
    </>
  );
}

/** The lab's drop zone. It digests any file, even a transcript, which elsewhere would be imported. */
function Source(): ReactNode {
  const [typed = '', setTyped] = useDraft('lab');
  function drop(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(loadIntoLab, (error: unknown) =>
      useLabStore.setState({ error: messageOf(error) }),
    );
  }
  function paste(event: ClipboardEvent): void {
    const files = pickedFiles(event.clipboardData.files);
    const text = event.clipboardData.getData('text/plain');
    if (files.length === 0 && !text) return;
    event.preventDefault();
    if (files.length > 0) loadIntoLab(files);
    else loadText(text);
  }
  return (
    <section className={styles.source} aria-label="Drop zone" onDrop={drop} onPaste={paste}>
      <TextArea
        rows={1}
        aria-label="Text to digest"
        placeholder="Drop a file here, or paste anything"
        autoFocus
        value={typed}
        onChange={setTyped}
      />
      {typed && <Button onClick={() => loadText(typed)}>Digest</Button>}
      <FileButton takes="file" onPick={loadIntoLab}>
        Choose a file
      </FileButton>
    </section>
  );
}

function LabPanes({ handle }: { handle: Handle }): ReactNode {
  const [place, setPlace] = useState<TextPlace>({});
  const links = {
    handle: handle.name,
    hasHandle: () => false,
    open: (_: string, line?: number) => setPlace({ line }),
  };
  return (
    <>
      <div>
        <Pane
          name="Previews"
          title={handle.title}
          hint={`${formatBytes(handle.bytes)} · ${plural(handle.lines, 'line')} · ${tokenCount(handle)}`}
        >
          <PreviewLab handle={handle} />
        </Pane>
      </div>
      <div className={styles.tools}>
        <Pane name="Try a retrieval" hint="read it as a model would">
          <TryRetrieval handles={[handle]} handle={handle.name} links={links} />
        </Pane>
        <Pane name="Payload" hint="the whole file, as it is stored">
          <PayloadView key={keyOf(place)} handle={handle} place={place} />
        </Pane>
      </div>
    </>
  );
}
