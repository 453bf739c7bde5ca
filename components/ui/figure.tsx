import type { ReactNode } from 'react';
import type { TermName } from '@/lib/core/text/glossary';
import { Explained } from './explained';
import { Term } from './term';

interface FigureProps {
  label: string;
  value: string;
  /** The label shows this term's definition, and then `hint`. */
  term?: TermName;
  hint?: string;
  /** Keeps its neighbours still while its value changes. */
  width?: number;
  children?: ReactNode;
}

/** One entry of a `<dl>`. */
export function Figure({ label, value, term, hint, width, children }: FigureProps): ReactNode {
  return (
    <div style={{ minWidth: width }}>
      <dt>
        {term ? (
          <Term name={term} detail={hint}>
            {label}
          </Term>
        ) : hint ? (
          <Explained text={hint}>{label}</Explained>
        ) : (
          label
        )}
      </dt>
      <dd>
        <strong>{value}</strong> {children}
      </dd>
    </div>
  );
}
