'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { PRIMER_CARD, REAL_MODEL_CARD } from '@/lib/demo/lessons/course';
import { lazyPart } from '../ui/lazy';
import { LessonList } from './lesson-list';

const ClassResults = lazyPart(async () => (await import('./class-results')).ClassResults);
const LessonView = lazyPart(async () => (await import('./lesson-view')).LessonView);
const Primer = lazyPart(async () => (await import('./primer')).Primer);
const RealModelLesson = lazyPart(async () => (await import('./real-model-lesson')).RealModelLesson);

export function LessonsPage(): ReactNode {
  const params = useSearchParams();
  const key = params.get('lesson');
  if (key === PRIMER_CARD.key) return <Primer />;
  if (key === REAL_MODEL_CARD.key) return <RealModelLesson />;
  if (key) return <LessonView key={key} lessonKey={key} />;
  return params.get('view') === 'class' ? <ClassResults /> : <LessonList />;
}
