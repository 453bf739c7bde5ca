import { FileDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_BUDGET } from '@/lib/core/session/defaults';
import {
  askAboutAttached,
  attach,
  detach,
  dropQuestion,
  setQuestion,
  useDropStore,
  useQuestion,
} from '@/lib/state/drop-store';
import { FileList } from '../chat/file-list';
import { FileButton } from '../shell/file-button';
import { useGoToSession, useOpenFiles } from '../shell/use-open-files';
import { Button, Field, Input } from '../ui/controls';
import { Link } from '../ui/link';
import { Toolbar } from '../ui/pane';
import { useRunSettings } from '../workbench/settings-fields';
import styles from './start.module.css';

const DEFAULT_QUESTION = 'What went wrong?';

export function DropZone(): ReactNode {
  const isAsking = useDropStore((state) => state.isAsking);
  const openFiles = useOpenFiles();
  return (
    <div className={styles.drop} data-empty={!isAsking || undefined} role="group" aria-label="Drop zone">
      {isAsking ? (
        <Question />
      ) : (
        <>
          <FileDown size={28} strokeWidth={1.6} />
          <h2>Drop a transcript, or a log to ask about</h2>
          <p className="muted">
            Several files, a folder, an archive or a saved .spillway session work too, on any page. A folder
            of sessions shows <Link href="/spend/">where the money goes</Link>.
          </p>
          <div className={styles.buttons}>
            <FileButton takes="files" onPick={openFiles}>
              Choose files
            </FileButton>
            <FileButton takes="folder" onPick={openFiles}>
              Choose a folder
            </FileButton>
            <Button onClick={() => attach([])}>Start a chat</Button>
          </div>
        </>
      )}
    </div>
  );
}

function Question(): ReactNode {
  const { attached, refusal } = useDropStore();
  const { text: question = '' } = useQuestion();
  const goToSession = useGoToSession();
  const hasFiles = attached.length > 0;
  const [fields, settings] = useRunSettings({ budget: DEFAULT_BUDGET, needsRealModel: !hasFiles });
  return (
    <>
      <h2>
        {hasFiles ? `Ask about ${attached.length === 1 ? 'this file' : 'these files'}` : 'Start a chat'}
      </h2>
      <FileList files={attached} onRemove={detach} />
      <Toolbar
        aria-label="Ask a question"
        onSubmit={() => goToSession(askAboutAttached(question.trim() || DEFAULT_QUESTION, settings()))}
      >
        <div style={{ flexBasis: '100%' }}>
          <Field label="Question">
            <Input
              autoFocus
              required={!hasFiles}
              placeholder={hasFiles ? DEFAULT_QUESTION : undefined}
              value={question}
              onChange={setQuestion}
            />
          </Field>
        </div>
        {fields}
        <Button type="submit" looks={['primary']}>
          Ask
        </Button>
        <Button looks={['quiet']} onClick={dropQuestion}>
          Never mind
        </Button>
      </Toolbar>
      {refusal && (
        <details open={refusal.isDamaged}>
          <summary>Meant to open a transcript? This could not be read as one.</summary>
          {refusal.reason}
        </details>
      )}
    </>
  );
}
