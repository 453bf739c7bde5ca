'use client';

import type { ReactNode } from 'react';
import { GLOSSARY, type TermName } from '@/lib/core/text/glossary';
import { Explained } from './explained';

interface TermProps {
  name: TermName;
  /** What to say after the definition, about this use of the term. */
  detail?: string;
  /** `tspan` is for words in an SVG text. */
  as?: 'tspan';
  children: ReactNode;
}

/** Words that show their definition from the glossary. Use it once for a term in one place, and not in a control. */
export function Term({ name, detail, as, children }: TermProps): ReactNode {
  const [term, definition] = GLOSSARY[name];
  return (
    <Explained as={as} heading={term} text={detail ? `${definition}\n${detail}` : definition}>
      {children}
    </Explained>
  );
}
