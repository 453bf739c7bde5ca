import { spreadsheetCsv } from '../spreadsheet-csv';
import { COURSE, lessonNumber, versionOf } from './course';

export const LONGEST_NAME = 100;
export const LONGEST_COMMENT = 2000;

export interface LessonResult {
  key: string;
  title: string;
  parts: number;
  partsPassed: number;
  /** The parts in which the student has made a prediction. */
  predictions: number;
  rightFirstTime: number;
}

/** The file that a student hands in. docs/teaching.md describes it. */
export interface HandIn {
  spillwayResults: 1;
  name: string;
  comment: string;
  savedAt: string;
  /** A random id, which tells a student's second file from that of another student with the same name. */
  browser: string;
  /** Only the lessons that the student has started. */
  lessons: LessonResult[];
}

/** The newest file of each student, in order of name. */
export function newestOfEach(handIns: HandIn[]): HandIn[] {
  const oldestFirst = handIns.toSorted((a, b) => Date.parse(a.savedAt) - Date.parse(b.savedAt));
  const newest = new Map(oldestFirst.map((each) => [`${each.browser} ${each.name.toLowerCase()}`, each]));
  return [...newest.values()].sort((a, b) => a.name.localeCompare(b.name));
}

export function tallyOf(
  lessons: LessonResult[],
): Record<'finished' | 'predictions' | 'rightFirstTime', number> {
  return {
    finished: lessons.filter(({ parts, partsPassed }) => partsPassed === parts).length,
    predictions: lessons.reduce((total, { predictions }) => total + predictions, 0),
    rightFirstTime: lessons.reduce((total, { rightFirstTime }) => total + rightFirstTime, 0),
  };
}

export interface ClassLesson {
  key: string;
  name: string;
  /** One for each student. Undefined if they have not started it. */
  results: (LessonResult | undefined)[];
}

/** The lessons that anyone has started: the course's in order, then the teacher's own. */
export function classLessons(students: HandIn[]): ClassLesson[] {
  const started = new Map(students.flatMap(({ lessons }) => lessons).map(({ key, title }) => [key, title]));
  const names = [
    ...COURSE.flatMap(({ key, title }, number) =>
      started.has(key) ? [[key, `Lesson ${number}: ${title}`]] : [],
    ),
    ...[...started].flatMap(([key, title]) =>
      lessonNumber(key) < 0 ? [[key, `${title} (version ${versionOf(key)})`]] : [],
    ),
  ];
  return names.map(([key, name]) => ({
    key,
    name,
    results: students.map(({ lessons }) => lessons.find((lesson) => lesson.key === key)),
  }));
}

/** One row for each student. */
export function classCsv(students: HandIn[]): string {
  const lessons = classLessons(students);
  const header = [
    ...['Name', 'Saved at', 'Lessons finished', 'Predictions made', 'Right first time', 'Comment'],
    ...lessons.map(({ name }) => `${name}, % of parts passed`),
  ];
  const rows = students.map((student, at) => {
    const { finished, predictions, rightFirstTime } = tallyOf(student.lessons);
    return [
      ...[student.name, new Date(student.savedAt), finished, predictions, rightFirstTime, student.comment],
      ...lessons.map(({ results: { [at]: result } }) =>
        result ? Math.round((100 * result.partsPassed) / result.parts) : 0,
      ),
    ];
  });
  return spreadsheetCsv(header, rows);
}
