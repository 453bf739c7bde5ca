import type { ReactNode } from 'react';
import { factPattern } from '@/lib/analysis/comparison/key-lines';

/** A text, with the facts that the answer needs picked out. */
export const Marked = ({ text, facts }: { text: string; facts: readonly string[] }): ReactNode =>
  text.split(factPattern(facts)).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));

/** A ref for a box that scrolls, so that it opens with its first fact in view. */
export function revealFact(box: HTMLElement | null): void {
  box?.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
}
