import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TermName } from '@/lib/core/text/glossary';
import { markTerms } from '@/lib/demo/lessons/terms';
import { fill, type Scope } from '@/lib/demo/lessons/values';
import { Term } from '../ui/term';
import styles from './lesson.module.css';

interface TextProps {
  text: string;
  /** Without one, the text is taken as it is, with no figures or code. */
  scope?: Scope;
}

/** With `seen`, each term that is not yet in it shows its definition. */
function piecesOf({ text, scope }: TextProps, seen?: Set<TermName>): ReactNode {
  return (scope ? fill(text, scope) : [{ kind: 'plain', text }]).map(({ kind, text: piece }, at) => {
    if (kind === 'figure') return <strong key={at}>{piece}</strong>;
    if (kind === 'code') return <code key={at}>{piece}</code>;
    if (!seen) return piece;
    return markTerms(piece, seen).map(({ text: words, term }) =>
      term ? (
        <Term key={term} name={term}>
          {words}
        </Term>
      ) : (
        words
      ),
    );
  });
}

/** For a control's label, where a definition would take its clicks. */
export const Words = (props: TextProps): ReactNode => piecesOf(props);

/** Each line is a paragraph. */
export function LessonText({ text, scope }: TextProps): ReactNode {
  const seen = new Set<TermName>();
  return text.split(/\n+/).map((line, at) => <p key={at}>{piecesOf({ text: line, scope }, seen)}</p>);
}

export function Verdict({
  isRight,
  title,
  ...words
}: TextProps & { isRight: boolean; title: string }): ReactNode {
  return (
    <div ref={bringIntoView} className={styles.verdict} data-right={isRight}>
      <b>
        {isRight ? <Check size={15} /> : <X size={15} />}
        {title}
      </b>
      <LessonText {...words} />
    </div>
  );
}

/** Waits a frame, because the panel changes size when the workbench appears. */
function bringIntoView(element: HTMLElement | null): void {
  requestAnimationFrame(() => element?.scrollIntoView({ block: 'nearest' }));
}
