import { useState, type FormEvent, type ReactNode } from 'react';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import type { Block } from '@/lib/core/session/blocks';
import { useDraft } from '@/lib/state/drafts';
import type { DroppedFile } from '@/lib/state/drop-store';
import { callEngine } from '@/lib/state/engine-calls';
import { FileList } from '../chat/file-list';
import { FileButton } from '../shell/file-button';
import { useDropHandler } from '../shell/use-open-files';
import { Button, Field, Input, Switch } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import styles from './lesson.module.css';
import type { ModelRun } from './model-run';

/** `result` is the large result of the recording that the learner has just seen. */
export function OwnQuestion({ result, modelRun }: { result: Block; modelRun: ModelRun }): ReactNode {
  const [question = '', setQuestion] = useDraft('lesson', 'own question');
  const [hasResult, setHasResult] = useState(false);
  const [files, setFiles] = useState<DroppedFile[]>([]);
  useDropHandler(setFiles);
  function ask(event: FormEvent): void {
    event.preventDefault();
    modelRun.start(async () => {
      const recorded = hasResult
        ? [{ name: 'recording.txt', blob: new Blob([await callEngine('textOf', result.content)]) }]
        : [];
      return {
        type: 'files',
        question: question.trim(),
        files: [...recorded, ...files],
        policy: DEFAULT_POLICY,
      };
    });
  }
  return (
    <form onSubmit={ask}>
      <p>
        The lesson is done. If you like, now ask a real model yourself. One that runs in your browser needs no
        key, and you are asked before it is downloaded.
      </p>
      <Field label="Your question">
        <Input required placeholder="What is a token?" value={question} onChange={setQuestion} />
      </Field>
      <Switch
        label="Attach the large result of the last recording"
        checked={hasResult}
        onChange={setHasResult}
      />
      <FileList files={files} onRemove={(file) => setFiles(files.filter((other) => other !== file))} />
      {modelRun.picker}
      <div className={styles.row}>
        <FileButton takes="files" onPick={setFiles}>
          Attach your own file
        </FileButton>
        <Button type="submit" looks={['primary']} disabled={modelRun.isRunning || !question.trim()}>
          Ask
        </Button>
      </div>
      <ErrorNotice error={modelRun.error} />
    </form>
  );
}
