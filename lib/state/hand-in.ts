import type { HandIn } from '../demo/lessons/class-results';
import { COURSE } from '../demo/lessons/course';
import { randomId } from './ids';
import { useLessonProgress, useLoadedLessons } from './lesson-library';
import { localSettings } from './local-settings';

const useStudent = localSettings<{ browser?: string }>('student', {});

/** This browser's progress in every lesson, as the file that a student hands in. */
export function makeHandIn(name: string, comment: string): HandIn {
  const { browser = randomId() } = useStudent.getState();
  useStudent.setState({ browser });
  const { byLesson } = useLessonProgress.getState();
  return {
    spillwayResults: 1,
    name: name.trim(),
    comment: comment.trim(),
    savedAt: new Date().toISOString(),
    browser,
    lessons: [...COURSE, ...useLoadedLessons.getState().lessons].flatMap(({ key, title, parts }) => {
      const progress = byLesson[key];
      if (!progress) return [];
      return {
        key,
        title,
        parts,
        partsPassed: Math.min(progress.partsPassed, parts),
        predictions: Object.values(progress.answers).filter((answers) => answers?.guesses.length).length,
        rightFirstTime: new Set(progress.foreseen).size,
      };
    }),
  };
}
