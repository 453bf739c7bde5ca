import type { ReactNode } from 'react';
import { factPattern } from '@/lib/analysis/comparison/key-lines';

/** A text, with the facts that the answer needs picked out. */
export const Marked = ({ text, facts }: { text: string; facts: readonly string[] }): ReactNode =>
  text.split(factPattern(facts)).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
