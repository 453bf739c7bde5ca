import { Check, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { DragEvent, ReactNode } from 'react';
import { BUILT_IN_LESSONS } from '@/lib/demo/lessons/built-in';
import { COURSE, versionOf, type LessonCard } from '@/lib/demo/lessons/course';
import { CLASS_URL } from '@/lib/state/class-files';
import { useAction } from '@/lib/state/engine-calls';
import {
  lessonUrl,
  loadLessonFile,
  removeLesson,
  useLessonProgress,
  useLoadedLessons,
  type LoadedLesson,
  type Progress,
} from '@/lib/state/lesson-library';
import { useSettingsFault } from '@/lib/state/local-settings';
import { FileButton } from '../shell/file-button';
import { TopBar } from '../shell/top-bar';
import { confirmFirst } from '../ui/confirm';
import { Badge, Button, ButtonLink, IconButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Link } from '../ui/link';
import { GlossaryButton } from './glossary';
import { HandInButton } from './hand-in';
import styles from './lesson-list.module.css';
import { downloadLesson, ShareButton } from './sharing';

const askToRemove = ({ key, title }: LessonCard): void =>
  confirmFirst({
    question: `Remove the lesson “${title}”?`,
    consequence: `This is version ${versionOf(key)}. Your progress in it is erased too. To load it again, you need its file or its link.`,
    yes: 'Remove',
    onYes: () => removeLesson(key),
  });

const isDone = ({ parts }: LessonCard, progress?: Progress): boolean => (progress?.partsPassed ?? 0) >= parts;

export function LessonList(): ReactNode {
  const router = useRouter();
  const loaded = useLoadedLessons((state) => state.lessons);
  const progress = useLessonProgress((state) => state.byLesson);
  const fault = useSettingsFault((state) => state.fault);
  const [{ error }, start] = useAction<void>();
  const load = (blob: Blob): void => start(async () => router.push(await loadLessonFile(blob)));
  function takeDrop(event: DragEvent): void {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    load(file);
  }
  const done = COURSE.filter((card) => isDone(card, progress[card.key]));
  return (
    <>
      <TopBar place="Lessons" />
      <main className={styles.main}>
        <header>
          <h1>Lessons</h1>
          <p>
            A language model can read only so much at once. Learn what fills that room, and how to keep it
            from running out. Each lesson takes five to ten minutes: you predict what will happen, watch it,
            and then change it. You need no account, and your progress is saved in this browser.
          </p>
        </header>
        <ErrorNotice error={fault} />
        <section aria-labelledby="course">
          <div className={styles.heading}>
            <h2 id="course">The course</h2>
            <span>
              {done.length} of {COURSE.length} done
            </span>
            <progress aria-label="Lessons done" value={done.length} max={COURSE.length} />
            <GlossaryButton />
            <HandInButton />
          </div>
          <ol className={styles.lessons}>
            {COURSE.map((card, number) => (
              <Entry key={card.key} card={card} mark={number} progress={progress[card.key]} />
            ))}
          </ol>
        </section>
        {loaded.length > 0 && (
          <section aria-labelledby="own">
            <div className={styles.heading}>
              <h2 id="own">Your own lessons</h2>
            </div>
            <ul className={styles.lessons}>
              {loaded.map((card) => (
                <Entry
                  key={card.key}
                  card={card}
                  note={<Version card={card} all={loaded} />}
                  progress={progress[card.key]}
                >
                  <ShareButton lessonKey={card.key} label={`Share ${card.title}`} />
                  <IconButton quiet label={`Remove ${card.title}`} onClick={() => askToRemove(card)}>
                    <Trash2 />
                  </IconButton>
                </Entry>
              ))}
            </ul>
          </section>
        )}
        <section aria-labelledby="teachers">
          <div className={styles.heading}>
            <h2 id="teachers">For teachers</h2>
          </div>
          <div className={styles.teach}>
            <p>
              Students save their results with “Hand in”. Gather their files into one table and a spreadsheet.
              A plan for a class of 90 minutes comes with Spillway, in <code>docs/teaching.md</code>.
            </p>
            <ButtonLink href={CLASS_URL}>Gather results</ButtonLink>
          </div>
          <div className={styles.teach} onDrop={takeDrop}>
            <p>
              You can write a lesson of your own, as a JSON file. Edit the template, then load it or drop it
              here. Its link carries the whole lesson, so a class needs nothing else.
            </p>
            <Button onClick={() => downloadLesson(BUILT_IN_LESSONS[0].data)}>Download a template</Button>
            <FileButton takes="file" onPick={([{ blob }]) => load(blob)}>
              Load a lesson
            </FileButton>
          </div>
          <ErrorNotice error={error} />
        </section>
      </main>
    </>
  );
}

/** `all` has the lesson that was loaded last first. */
function Version({ card, all }: { card: LoadedLesson; all: LoadedLesson[] }): ReactNode {
  const versions = all.filter(({ title }) => title === card.title);
  const time =
    card.loadedAt && new Date(card.loadedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <small>
      Version {versionOf(card.key)}
      {time && `, loaded ${time}`}{' '}
      {versions.length > 1 &&
        (versions[0] === card ? (
          <Badge tone="pointer">Loaded last</Badge>
        ) : (
          <Badge tone="warn">Loaded earlier</Badge>
        ))}
    </small>
  );
}

interface EntryProps {
  card: LessonCard & { packed?: string };
  mark?: number;
  note?: ReactNode;
  progress?: Progress;
  children?: ReactNode;
}

function Entry({ card, mark, note, progress, children }: EntryProps): ReactNode {
  const isFinished = isDone(card, progress);
  return (
    <li data-done={isFinished || undefined}>
      <Link href={lessonUrl(card)}>
        <span className={styles.mark} aria-hidden>
          {isFinished ? <Check size={15} strokeWidth={3} /> : (mark ?? '·')}
        </span>
        <span className={styles.words}>
          <strong>{card.title}</strong> {card.summary} {note}
        </span>
        <span className={styles.state}>
          {isFinished ? 'Done' : progress ? `Go on with part ${progress.part + 1}` : 'Start'}
        </span>
      </Link>
      {children}
    </li>
  );
}
