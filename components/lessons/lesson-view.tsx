import { useCallback, type ReactNode } from 'react';
import { useLoaded } from '@/lib/state/engine-calls';
import { findLesson, NO_PROGRESS, useLessonProgress, type KeyedLesson } from '@/lib/state/lesson-library';
import { TopBar } from '../shell/top-bar';
import { ButtonLink } from '../ui/controls';
import { Pending } from '../ui/feedback';
import { useWindowEvent } from '../ui/hooks';
import workbench from '../workbench/workbench.module.css';
import { PartView } from './part-view';

export function LessonView({ lessonKey }: { lessonKey: string }): ReactNode {
  const { value, error } = useLoaded(
    useCallback(() => findLesson(lessonKey, location.hash.slice(1)), [lessonKey]),
  );
  // Pasting the whole link over one that was cut short changes only the fragment, which loads nothing.
  useWindowEvent('hashchange', () => error && location.reload());
  if (value) return <OpenLesson keyed={value} />;
  return (
    <>
      <TopBar place="Lessons" />
      <main className={workbench.waiting}>
        <Pending error={error}>
          Opening the lesson. A new one is first tried out, to see that it can be finished…
        </Pending>
        {error && <ButtonLink href="/lessons/">All lessons</ButtonLink>}
      </main>
    </>
  );
}

function OpenLesson({ keyed }: { keyed: KeyedLesson }): ReactNode {
  const { key, lesson } = keyed;
  const progress = useLessonProgress((state) => state.byLesson[key]) ?? NO_PROGRESS;
  const index = Math.min(progress.part, lesson.parts.length - 1);
  return <PartView key={index} keyed={keyed} index={index} progress={progress} />;
}
