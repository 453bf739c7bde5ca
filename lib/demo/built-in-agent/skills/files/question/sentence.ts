import type { Field, Table } from '../records/table';
import type { Condition } from './plan';
import type { Token } from './tokens';

export const NO_RULE = 'I know its words, but have no rule for that kind of question.';
export const RANKS = /^(max|min|top|bottom|most|fewest|common|rare|first|last|latest|earliest)$/;

export interface Sentence {
  table: Table;
  /** All of its tokens, and those that the rule's pattern matched. */
  all: Token[];
  core: Token[];
  conditions: Condition[];
  fields: Field[];
  /** The word for the rows, if there is one. */
  noun?: Token;
  /** The 5 of "top 5". */
  count?: number;
  /** Which end its superlative means. */
  isLargest: boolean;
}
