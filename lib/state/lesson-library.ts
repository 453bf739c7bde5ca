import { NO_OWN_PRICES } from '../core/session/prices';
import { InputError } from '../core/text/errors';
import { BUILT_IN_LESSONS } from '../demo/lessons/built-in';
import { cardOf, type LessonCard } from '../demo/lessons/course';
import type { Lesson } from '../demo/lessons/format';
import {
  lessonKey,
  packLesson,
  readLessonFile,
  readLessonLink,
  unpackLesson,
} from '../demo/lessons/lesson-file';
import { parseLesson } from '../demo/lessons/parse-lesson';
import { callEngine } from '../hosts/workers/engine-client';
import { localSettings } from './local-settings';
import { usePriceSettings } from './price-settings';

interface Answers {
  /** The options that the learner submitted as predictions, in order. */
  guesses: number[];
  /** The newest change: the index of a choice, or a number. */
  tried?: number;
}

export interface Progress {
  part: number;
  /** Within the part: the prediction, each look, the change, and last of all the takeaway. */
  stage: number;
  answers: Record<number, Answers | undefined>;
  partsPassed: number;
  /** The parts whose first prediction was right. */
  foreseen: number[];
}

export const NO_PROGRESS: Progress = { part: 0, stage: 0, answers: {}, partsPassed: 0, foreseen: [] };

/** A loaded lesson's key is a hash of its content, so that it can replace no other. */
export interface KeyedLesson {
  key: string;
  lesson: Lesson;
  /** The lesson, encoded for a link. Built-in lessons have none. */
  packed?: string;
}

export interface LoadedLesson extends LessonCard {
  packed: string;
  /** In milliseconds since 1970. Release 0.1.0 stored no time, and did not try a lesson out as it loaded it. */
  loadedAt?: number;
}

export const useLoadedLessons = localSettings<{ lessons: LoadedLesson[] }>('lessons', { lessons: [] });
export const useLessonProgress = localSettings<{ byLesson: Record<string, Progress | undefined> }>(
  'progress',
  { byLesson: {} },
);

export function changeProgress(key: string, change: (progress: Progress) => Partial<Progress>): void {
  useLessonProgress.setState(({ byLesson }) => {
    const progress = byLesson[key] ?? NO_PROGRESS;
    return { byLesson: { ...byLesson, [key]: { ...progress, ...change(progress) } } };
  });
}

export const passPart = (key: string, index: number): void =>
  changeProgress(key, ({ partsPassed }) => ({ partsPassed: Math.max(partsPassed, index + 1) }));

/** Only a part's first prediction can count as foreseen. */
export const addGuess = (key: string, index: number, option: number, isRight: boolean): void =>
  changeProgress(key, ({ answers, foreseen }) => {
    const { guesses = [], ...rest } = answers[index] ?? {};
    return {
      answers: { ...answers, [index]: { ...rest, guesses: [...guesses, option] } },
      foreseen: isRight && guesses.length === 0 ? [...foreseen, index] : foreseen,
    };
  });

export const forgetProgress = (key: string): void =>
  useLessonProgress.setState(({ byLesson }) => ({ byLesson: { ...byLesson, [key]: undefined } }));

export async function addLesson(lesson: Lesson): Promise<KeyedLesson> {
  const key = await lessonKey(lesson);
  const packed = packLesson(lesson);
  const entry = { ...cardOf(key, lesson), packed, loadedAt: Date.now() };
  useLoadedLessons.setState(({ lessons }) => ({
    lessons: [entry, ...lessons.filter((other) => other.key !== key)],
  }));
  return { key, lesson, packed };
}

export function removeLesson(key: string): void {
  useLoadedLessons.setState(({ lessons }) => ({ lessons: lessons.filter((other) => other.key !== key) }));
  forgetProgress(key);
}

/** A loaded lesson goes in the URL's fragment, which is not sent to servers, so their length limits do not apply. */
export const lessonUrl = ({ key, packed }: Pick<KeyedLesson, 'key' | 'packed'>): string =>
  `/lessons/?lesson=${key}${packed ? `#${packed}` : ''}`;

/** Returns the lesson's URL. Opening that tries the lesson out, and only then stores it. */
export async function loadLessonFile(blob: Blob): Promise<string> {
  const lesson = await readLessonFile(blob);
  return lessonUrl({ key: await lessonKey(lesson), packed: packLesson(lesson) });
}

const tryOut = (lesson: Lesson): Promise<void> =>
  callEngine('tryLesson', lesson, usePriceSettings.getState().table ?? NO_OWN_PRICES);

/** Finds a lesson that is about to be shared, and throws if it cannot be finished. */
export async function findLessonToShare(key: string): Promise<KeyedLesson> {
  const found = await findLesson(key, '');
  const stored = useLoadedLessons.getState().lessons.find((other) => other.key === key);
  if (stored && !stored.loadedAt) await tryOut(found.lesson);
  return found;
}

export async function findLesson(key: string, fragment: string): Promise<KeyedLesson> {
  const builtIn = BUILT_IN_LESSONS.find((other) => other.key === key);
  if (builtIn) return { key, lesson: parseLesson(builtIn.data) };
  const stored = useLoadedLessons.getState().lessons.find((other) => other.key === key);
  if (stored) return { key, lesson: unpackLesson(stored.packed), packed: stored.packed };
  if (fragment) {
    const lesson = await readLessonLink(key, fragment);
    await tryOut(lesson);
    return addLesson(lesson);
  }
  throw new InputError(
    `There is no lesson "${key}" in this browser. A teacher’s link holds its lesson after a #: ask for the whole link.`,
  );
}
