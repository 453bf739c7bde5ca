import { Download, Link2 } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { PRIMER_CARD, REAL_MODEL_CARD } from '@/lib/demo/lessons/course';
import { useLoaded } from '@/lib/state/engine-calls';
import { findLessonToShare, lessonUrl, type KeyedLesson } from '@/lib/state/lesson-library';
import { linkTo } from '@/lib/state/shared-link';
import { Button, Input } from '../ui/controls';
import { CopyButton } from '../ui/copy-button';
import { Pending } from '../ui/feedback';
import { ModalButton } from '../ui/modal';
import { fileStem, saveFile } from '../ui/save-file';
import styles from './lesson.module.css';

export function saveJson(value: object, name: string): void {
  saveFile(new Blob([JSON.stringify(value, null, 2), '\n'], { type: 'application/json' }), name);
}

export const downloadLesson = (lesson: { title: string }): void =>
  saveJson(lesson, `${fileStem(lesson.title)}.lesson.json`);

export function ShareButton({ lessonKey, label }: { lessonKey: string; label: string }): ReactNode {
  const hasFile = lessonKey !== PRIMER_CARD.key && lessonKey !== REAL_MODEL_CARD.key;
  return (
    <ModalButton icon={<Link2 />} label={label}>
      {hasFile ? <SharingOnceTried lessonKey={lessonKey} /> : <Sharing shared={{ key: lessonKey }} />}
    </ModalButton>
  );
}

function SharingOnceTried({ lessonKey }: { lessonKey: string }): ReactNode {
  const { value, error } = useLoaded(useCallback(() => findLessonToShare(lessonKey), [lessonKey]));
  return value ? <Sharing shared={value} /> : <Pending error={error}>Trying the lesson out…</Pending>;
}

function Sharing({ shared }: { shared: Partial<KeyedLesson> & { key: string } }): ReactNode {
  const { lesson } = shared;
  const link = linkTo(lessonUrl(shared));
  return (
    <>
      <p>
        The link opens this lesson in any browser that can reach this address, and holds none of your answers.
        {lesson && ' The file can be edited into a lesson of your own.'}
      </p>
      <Input readOnly aria-label="Link" value={link} onFocus={({ target }) => target.select()} />
      <div className={styles.row}>
        <CopyButton text={() => link}>Copy lesson link</CopyButton>
        {lesson && (
          <Button onClick={() => downloadLesson(lesson)}>
            <Download />
            Download the file
          </Button>
        )}
      </div>
    </>
  );
}
