import { RECORDINGS } from '../recordings';
import { BUILT_IN_LESSONS } from './built-in';
import { PRIMER } from './primer';

/** What a list of lessons shows of each. */
export interface LessonCard {
  key: string;
  title: string;
  summary: string;
  parts: number;
}

export const cardOf = (
  key: string,
  { title, summary, parts }: { title: string; summary: string; parts: unknown[] },
): LessonCard => ({ key, title, summary, parts: parts.length });

export const PRIMER_CARD = cardOf(PRIMER.key, PRIMER);

/** It has a part for each recording. */
export const REAL_MODEL_CARD: LessonCard = {
  key: 'real-model',
  title: 'A real model',
  summary: 'See what a real language model did with a large result, then ask one a question of your own.',
  parts: RECORDINGS.length,
};

/** A lesson's number is its position here, so the primer is lesson 0. */
export const COURSE: LessonCard[] = [
  PRIMER_CARD,
  ...BUILT_IN_LESSONS.map(({ key, data }) => cardOf(key, data)),
  REAL_MODEL_CARD,
];

/** -1 for a teacher's own lesson. */
export const lessonNumber = (key: string): number => COURSE.findIndex((card) => card.key === key);

/** The start of a loaded lesson's hash, which tells two versions apart and is the same in every browser. */
export const versionOf = (key: string): string => key.slice('own-'.length, 'own-'.length + 6);
