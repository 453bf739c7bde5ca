import { Download } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { plural } from '@/lib/core/text/format';
import { classCsv, classLessons, tallyOf, type HandIn } from '@/lib/demo/lessons/class-results';
import { clearClass, gatherResults, useClass, useLeftOut } from '@/lib/state/class-files';
import type { DroppedFile } from '@/lib/state/drop-store';
import { useAction } from '@/lib/state/engine-calls';
import { FileButton } from '../shell/file-button';
import { TopBar } from '../shell/top-bar';
import { useDropHandler, useFolderHandler } from '../shell/use-open-files';
import { Button } from '../ui/controls';
import { ErrorNotice, Notice } from '../ui/feedback';
import { Link } from '../ui/link';
import { saveFile } from '../ui/save-file';
import styles from './lesson-list.module.css';

const downloadCsv = (students: HandIn[]): void =>
  saveFile(new Blob([classCsv(students)], { type: 'text/csv' }), 'class-results.csv');

/** Where a teacher gathers the files that students have handed in. */
export function ClassResults(): ReactNode {
  const { students = [] } = useClass();
  const { faults = [] } = useLeftOut();
  const [{ error }, act] = useAction<void>();
  const add = useCallback((files: DroppedFile[]) => act(() => gatherResults(files)), [act]);
  useDropHandler(add);
  useFolderHandler(add);
  return (
    <>
      <TopBar place="Lessons" />
      <main className={styles.main}>
        <header>
          <Link href="/lessons/">All lessons</Link>
          <h1>Your class’s results</h1>
          <p>
            Each student saves a file with “Hand in”, on the Lessons page. A student can edit that file, so it
            shows how the class is doing, and is no proof against cheating.
          </p>
        </header>
        <div className={styles.teach}>
          <p>
            Drop the files here: one, many, a folder or a zip. They stay in this tab, and are sent nowhere.
          </p>
          <FileButton takes="files" onPick={add}>
            Choose files
          </FileButton>
        </div>
        <ErrorNotice error={error} />
        {faults.length > 0 && (
          <Notice isError>
            {plural(faults.length, 'file was', 'files were')} left out.
            <ul>
              {faults.map((fault, at) => (
                <li key={at}>{fault}</li>
              ))}
            </ul>
          </Notice>
        )}
        {students.length > 0 && (
          <>
            <Students students={students} />
            <ByLesson students={students} />
          </>
        )}
      </main>
    </>
  );
}

const rightOf = ({ predictions, rightFirstTime }: ReturnType<typeof tallyOf>): string =>
  predictions > 0 ? `${rightFirstTime} of ${predictions}` : 'None made';

function Students({ students }: { students: HandIn[] }): ReactNode {
  return (
    <section aria-labelledby="students">
      <div className={styles.heading}>
        <h2 id="students">{plural(students.length, 'student')}</h2>
        <Button looks={['quiet']} onClick={clearClass}>
          Clear the list
        </Button>
        <Button looks={['primary']} onClick={() => downloadCsv(students)}>
          <Download />
          Download as a spreadsheet
        </Button>
      </div>
      <table className={styles.table}>
        <thead>
          <tr>
            <th>Name</th>
            <th>Lessons finished</th>
            <th>Predictions right first time</th>
            <th>Comment</th>
          </tr>
        </thead>
        <tbody>
          {students.map(({ name, savedAt, lessons, comment }, at) => (
            <tr key={at}>
              <th scope="row">
                {name}
                <small>
                  {new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
                </small>
              </th>
              <td>{tallyOf(lessons).finished}</td>
              <td>{rightOf(tallyOf(lessons))}</td>
              <td>{comment}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted">If a student handed in more than once from one browser, the newest file counts.</p>
    </section>
  );
}

function ByLesson({ students }: { students: HandIn[] }): ReactNode {
  return (
    <section aria-labelledby="by-lesson">
      <div className={styles.heading}>
        <h2 id="by-lesson">By lesson</h2>
      </div>
      <table className={styles.table}>
        <thead>
          <tr>
            <th>Lesson</th>
            <th>Students who finished</th>
            <th>Predictions right first time</th>
          </tr>
        </thead>
        <tbody>
          {classLessons(students).map(({ key, name, results }) => {
            const tally = tallyOf(results.filter((result) => !!result));
            return (
              <tr key={key}>
                <th scope="row">{name}</th>
                <td>
                  {tally.finished} of {students.length}
                </td>
                <td>{rightOf(tally)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
