import type { ReactNode } from 'react';
import { DEFAULT_BUDGET } from '@/lib/core/session/defaults';
import {
  askAboutAttached,
  detach,
  dropQuestion,
  setQuestion,
  useDropStore,
  useQuestion,
} from '@/lib/state/drop-store';
import { FileList } from '../chat/file-list';
import { SuggestedQuestions } from '../chat/suggested-questions';
import { useGoToSession } from '../shell/use-open-files';
import { Button, Field, Input } from '../ui/controls';
import { Toolbar } from '../ui/pane';
import { useRunSettings } from '../workbench/settings-fields';
import styles from './start.module.css';

const DEFAULT_QUESTION = 'Summarise this file';

export function Question(): ReactNode {
  const { attached, refusal } = useDropStore();
  const { text: question = '' } = useQuestion();
  const goToSession = useGoToSession();
  const hasFiles = attached.length > 0;
  const [fields, settings] = useRunSettings({ budget: DEFAULT_BUDGET, needsRealModel: !hasFiles });
  return (
    <div className={styles.question} role="group" aria-label="Your question">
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
        <SuggestedQuestions files={attached} onPick={setQuestion} />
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
    </div>
  );
}
