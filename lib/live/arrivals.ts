// Whether a provider may have seen a result before decides whether the policy may touch it.

import { isModelOutput } from '../core/session/categories';
import type { Row } from './comparison';
import { LOST, type Entry } from './entries';
import { canOpenPointers } from './readers-in-requests';
import { hasTools, historyOf, readersOf, type SeenItem } from './seen';

/** No rule finds a shorter result worth replacing, so the store is not asked about one. */
const SHORTEST_REPLACED = 100;

/** A result whose text is in the request, and can be patched there. */
export interface Patchable {
  item: SeenItem;
  call?: SeenItem;
  /** Its entry, if the thread has met it before. */
  known?: Entry;
  /** Tells it from an equal result in another conversation, or elsewhere in this one. Some servers repeat call ids. */
  position: string;
  /** The model has written something after it. */
  isAnswered: boolean;
  /** Its request offers a way to open a pointer. */
  canOpen: boolean;
  /** Its request offers tools, and none of them opens a pointer. */
  lacksReaders: boolean;
  /**
   * Absent if the thread has settled how it goes. A `new` result meets the policy. A `seen` one goes as it went before, which is
   * whole unless the store says otherwise. An `unsure` one meets the policy only if the store knows nothing of it.
   */
  arrival?: 'new' | 'seen' | 'unsure';
}

/** `before` are the entries with which the rows were compared. */
export function patchablesIn(
  rows: readonly Row[],
  before: readonly Entry[],
  isSideCall: boolean,
): Patchable[] {
  const items = rows.map(({ item }) => item);
  const opening = historyOf(items).at(0)?.identity;
  // What follows the last input is the start of a reply that the agent has written for the model.
  const lastInput = items.findLastIndex((item) => !isModelOutput(item));
  const lastAnswer = items.findLastIndex((item, at) => at < lastInput && isModelOutput(item));
  const asksAboutHistory = !hasTools(items) && items.at(-1)?.kind !== 'result';
  const mayBeCarried = isSideCall || asksAboutHistory || lastInput < items.length - 1;
  const canOpen = canOpenPointers(readersOf(items));
  const lacksReaders = !canOpen && hasTools(items);
  const earlierResults = new Map(
    before
      .filter(({ kind }) => kind === 'result')
      .map(({ identity, placed }) => [placed.block.call?.pair, identity]),
  );

  let results = 0;
  return rows.flatMap(({ item, entry, call }, at) => {
    if (item.kind === 'result') results++;
    if (!item.textPaths || item.length < SHORTEST_REPLACED) return [];
    const isAnswered = at < lastAnswer;
    const earlier = call?.entry && earlierResults.get(call.entry.placed.block.call?.pair);
    const isEdited = !!earlier && earlier !== LOST && earlier !== item.identity;
    const arrival = isAnswered ? (isEdited ? 'unsure' : 'seen') : mayBeCarried ? 'unsure' : 'new';
    const position = `${opening} ${results} ${call?.item.label}`;
    // An earlier side call may have sent it whole, before its own conversation replaced it.
    const isSettled = entry && !(isSideCall && isAnswered && !entry.replacement);
    return {
      item,
      call: call?.item,
      position,
      known: entry,
      isAnswered,
      canOpen,
      lacksReaders,
      arrival: isSettled ? undefined : arrival,
    };
  });
}
