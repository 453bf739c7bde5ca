// What a question asks for, once every word of it has been understood.
import { DeadEnd } from '../../../skill';
import type { Cell, Field } from '../records/table';

/** One test of a row. Its SQL and its words are written side by side, so that the answer says what was done. */
export interface Condition {
  sql: string;
  /** Follows "rows where" or "lines". */
  words: string;
  field?: Field;
  /** The values that it allows. */
  values?: Cell[];
  /** The text that it looks for, and whether the user put that in quotation marks. */
  phrase?: { text: string; isQuoted: boolean };
  /** It allows a class of values, such as the statuses from 500 to 599. */
  isClass?: boolean;
  /** SQL for the rows whose longer values may be meant too, such as "Action|Comedy" for comedies. */
  nearMiss?: string;
  /** A looser reading of the same words, whose count is given too. */
  looser?: Condition;
  /** SQL that finds the text only as a whole word. */
  asWord?: string;
  /** It could be meant of a group's rows together, as in "customers with no failed orders". */
  suitsOnlyRows?: boolean;
}

export type Measure = 'count' | 'sum' | 'mean' | 'median' | 'max' | 'min';

export type Ask =
  | {
      type:
        | 'count'
        | 'share'
        | 'any'
        | 'occurrences'
        | 'words'
        | 'lineCount'
        | 'columns'
        | 'timeSpan'
        | 'blanks'
        | 'messages';
    }
  | { type: 'duplicates'; field?: Field }
  | { type: 'list'; fields?: Field[] }
  /** From 1 and inclusive. Negative numbers count from the end. */
  | { type: 'lines'; from: number; to: number }
  | { type: 'rows'; from: number; to: number }
  /** In the file's order. */
  | { type: 'end'; isLast: boolean; count: number; fields?: Field[] }
  /** By a number or a date. `fields` must be shown too. */
  | { type: 'extreme'; isLargest: boolean; count: number; field: Field; fields?: Field[] }
  | { type: 'measure'; measure: 'sum' | 'mean' | 'median' | 'range'; field: Field }
  | { type: 'values'; field: Field; wantsOne?: boolean; wantsCount?: boolean }
  /** With several measures, the question could mean any of them. With `rank`, only the groups at one end. */
  | {
      type: 'groups';
      by: Field;
      measures: Measure[];
      field?: Field;
      rank?: { isLargest: boolean; count: number };
    };

export type AskOf<Type> = Ask & { type: Type };

export interface Plan {
  ask: Ask;
  conditions: Condition[];
}

/** The question does not fit the file. Its message says why. */
export class NotUnderstood extends DeadEnd {}

/** The question fits the file, but what was found there does not settle it. */
export class Unsure extends NotUnderstood {}

export function refuse(reason: string): never {
  throw new NotUnderstood(reason);
}
