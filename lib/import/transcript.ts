// What every importer produces: a thread's entries, with their text still in memory.

import type { BlockKind } from '../core/session/blocks';
import type { Edit, Usage } from '../core/session/events';
import { partsOf, type Body, type Parts } from '../wire/parts';

/** A message, call or result. It becomes a block once its text is counted and stored. */
export interface Item extends Parts {
  type: 'item';
  kind: BlockKind;
  time: number | null;
  /** A call and its result share this object. */
  call?: { id: string; tool: string; arguments: string };
  failed?: boolean;
  form?: 'cleared' | 'truncated';
  /** On a user message that the file marks as the harness's own: its type, such as `skill_listing`. */
  note?: string;
}

/** A model call. Its output is the items that follow. */
export interface Response {
  type: 'response';
  /** The same in every file that repeats the call. */
  id?: string;
  time: number | null;
  model?: string;
  usage?: Usage;
}

export interface ItemChange {
  remove: Item[];
  insert: Item[];
  before?: Item;
}

/** Something that the harness did to the window. */
export interface RecordedEdit {
  type: 'edit';
  time: number | null;
  move: Edit['move'];
  why: string;
  changes: ItemChange[];
  /** The usage of the call that wrote a summary, where that call is not a step. */
  summaryUsage?: Usage;
}

export type Entry = Item | Response | RecordedEdit | { type: 'interruption'; time: number | null };

/** An item that is in no window yet, for an edit to bring in. */
export function newItem(kind: BlockKind, body: Body, time: number | null = null): Item {
  const { texts, opaque } = partsOf(body);
  return { type: 'item', kind, time, texts, opaque };
}
