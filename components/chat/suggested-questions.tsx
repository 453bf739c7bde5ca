import { useCallback, type ReactNode } from 'react';
import type { DroppedFile } from '@/lib/state/drop-store';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import styles from './chat.module.css';

interface SuggestedQuestionsProps {
  /** The same array for as long as the files are the same. */
  files: DroppedFile[];
  onPick(question: string): void;
}

/** Questions that fit the files, and that the built-in agent can answer. */
export function SuggestedQuestions({ files, onPick }: SuggestedQuestionsProps): ReactNode {
  const load = useCallback(
    async () => (files.length > 0 ? callEngine('suggestedQuestions', files) : []),
    [files],
  );
  const { value: questions = [], error, isPending } = useLoaded(load);
  if (isPending) return null;
  if (questions.length === 0) return <ErrorNotice error={error} />;
  return (
    <div className={styles.suggestions} role="group" aria-label="Questions to try">
      <span className="muted">Try:</span>
      {questions.map((question) => (
        <Button key={question} onClick={() => onPick(question)}>
          {question}
        </Button>
      ))}
    </div>
  );
}
