// Roo Code keeps in its file the messages that it no longer sends, and marks the summary or notice that hides them.

import { isPreamble } from '../../../core/session/categories';
import { asString, type JsonObject } from '../../../wire/fields';
import { readParts } from '../../../wire/parts';
import type { ThreadBuilder } from '../../thread-builder';
import { newItem, type Item } from '../../transcript';

/** Older versions wrote the summary as the assistant, and kept the task and this many of the newest messages. */
const KEPT_BY_OLDER_VERSIONS = 3;

export const isRooEdit = ({ isSummary, isTruncationMarker }: JsonObject): boolean =>
  isSummary === true || isTruncationMarker === true;

/** Roo Code files an edit before the messages that it kept, though it happened after them. Returns their number. */
function countKept(edit: JsonObject, messages: readonly JsonObject[]): number {
  if (edit.isSummary) return edit.role === 'assistant' ? KEPT_BY_OLDER_VERSIONS : 0;
  // A truncation hides half of the history.
  const id = asString(edit.truncationId);
  return messages.filter(({ truncationParent }) => truncationParent === id).length;
}

/** Adds the messages through `add`, and makes each edit when it happened. */
export function addRooHistory(
  thread: ThreadBuilder,
  messages: readonly JsonObject[],
  add: (message: JsonObject) => void,
): void {
  const places = new Map<Item, number>();
  let waiting: { place: number; toCome: number }[] = [];

  function apply(place: number): void {
    const edit = messages[place];
    function stays(item: Item): boolean {
      const from = places.get(item);
      if (from === undefined) return isPreamble(item);
      if (!edit.isSummary) return messages[from].truncationParent !== asString(edit.truncationId);
      return from > place || (from === 0 && edit.role === 'assistant');
    }
    const next = thread.window.filter(stays);
    const at = next.findLastIndex((item) => (places.get(item) ?? -1) < place) + 1;
    next.splice(at, 0, newItem(edit.isSummary ? 'summary' : 'user', readParts(edit.content)));
    thread.rewrite(
      'compact',
      `Roo Code ${edit.isSummary ? 'condensed the history' : 'hid old messages'}.`,
      next,
    );
    places.set(thread.window[at], place);
  }

  messages.forEach((message, place) => {
    if (isRooEdit(message)) waiting.push({ place, toCome: countKept(message, messages) });
    else {
      const size = thread.window.length;
      add(message);
      for (const item of thread.window.slice(size)) places.set(item, place);
      for (const edit of waiting) edit.toCome--;
    }
    const isLast = place === messages.length - 1;
    for (const edit of waiting) if (edit.toCome <= 0 || isLast) apply(edit.place);
    waiting = waiting.filter(({ toCome }) => toCome > 0);
  });
}
