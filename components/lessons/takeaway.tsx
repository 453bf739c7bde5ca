import type { ReactNode } from 'react';
import { COURSE, lessonNumber } from '@/lib/demo/lessons/course';
import type { Scope } from '@/lib/demo/lessons/values';
import { lessonUrl } from '@/lib/state/lesson-library';
import { ButtonLink } from '../ui/controls';
import { LessonText } from './lesson-text';

interface TakeawayProps {
  lessonKey: string;
  text: string;
  scope?: Scope;
  children?: ReactNode;
}

export function Takeaway({ lessonKey, text, scope, children }: TakeawayProps): ReactNode {
  const number = lessonNumber(lessonKey);
  const next = number < 0 ? undefined : COURSE.at(number + 1);
  return (
    <>
      <LessonText text={text} scope={scope} />
      {children}
      <ButtonLink looks={next ? ['primary'] : []} href={next ? lessonUrl(next) : '/lessons/'}>
        {next ? 'Next lesson' : 'Back to the lessons'}
      </ButtonLink>
    </>
  );
}
