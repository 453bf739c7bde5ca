import { useCallback, useEffect, type ReactNode } from 'react';
import { PRIMER_CARD } from '@/lib/demo/lessons/course';
import {
  PRIMER,
  PRIMER_EXAMPLES,
  PRIMER_SYSTEM_PROMPT,
  primerGoals,
  type PrimerBlock,
} from '@/lib/demo/lessons/primer';
import { useDraft } from '@/lib/state/drafts';
import { callEngine, useAction, useLoaded } from '@/lib/state/engine-calls';
import { changeProgress, NO_PROGRESS, passPart, useLessonProgress } from '@/lib/state/lesson-library';
import { ErrorNotice } from '../ui/feedback';
import { CheckList } from './check-list';
import { LessonScreen } from './lesson-screen';
import { LessonText, Verdict } from './lesson-text';
import styles from './primer.module.css';
import { PrimerWindow } from './primer-window';
import { Takeaway } from './takeaway';
import { TokenView, tokensOf } from './token-view';

const { key, parts, takeaway } = PRIMER;

const blockOf = async (kind: PrimerBlock['kind'], text: string): Promise<PrimerBlock> => ({
  kind,
  text,
  tokens: tokensOf(await callEngine('pieces', text)),
});

export function Primer(): ReactNode {
  const { part: index, partsPassed } = useLessonProgress((state) => state.byLesson[key]) ?? NO_PROGRESS;
  const part = parts.at(index);
  const [text = PRIMER_EXAMPLES.English, setText] = useDraft('primer', 'text');
  const [blocks = [], setBlocks] = useDraft<PrimerBlock[]>('primer', 'window');
  const cut = useLoaded(
    useCallback(async () => ({ text, pieces: await callEngine('pieces', text) }), [text]),
  );
  const [sending, act] = useAction<void>();

  const typed = { text: cut.value?.text ?? '', tokens: tokensOf(cut.value?.pieces ?? []) };
  const isMet = primerGoals(typed, blocks)[index];
  useEffect(() => {
    if (isMet) passPart(key, index);
  }, [isMet, index]);
  const hasPassed = partsPassed > index;

  const send = (kind: PrimerBlock['kind'], sent: string): void =>
    act(async () => {
      const before = blocks.length > 0 ? blocks : [await blockOf('system', PRIMER_SYSTEM_PROMPT)];
      setBlocks([...before, await blockOf(kind, sent)]);
    });
  const goTo = (to: number): void => changeProgress(key, () => ({ part: to }));

  return (
    <LessonScreen
      card={PRIMER_CARD}
      part={index}
      heading={part?.title ?? 'Takeaway'}
      onBack={index > 0 ? () => goTo(index - 1) : undefined}
      next={
        part && {
          label: index === parts.length - 1 ? 'Finish' : 'Next part',
          isAllowed: hasPassed,
          go: () => goTo(index + 1),
        }
      }
      beside={
        <div className={styles.primer}>
          <h1 className="visually-hidden">Try it</h1>
          <TokenView text={text} pieces={cut.value?.pieces} onChange={setText} />
          <ErrorNotice error={cut.error ?? sending.error} />
          {index > 0 && (
            <PrimerWindow
              blocks={blocks}
              text={text}
              hasTool={index > 1}
              isBusy={sending.isPending}
              onSend={send}
              onEmpty={() => setBlocks(undefined)}
            />
          )}
        </div>
      }
    >
      {part ? (
        <>
          <LessonText text={part.intro} />
          <CheckList labels={[part.goal]} results={hasPassed ? [true] : undefined} />
          <div aria-live="polite">{hasPassed && <Verdict isRight title="Passed" text={part.explain} />}</div>
        </>
      ) : (
        <Takeaway lessonKey={key} text={takeaway} />
      )}
    </LessonScreen>
  );
}
