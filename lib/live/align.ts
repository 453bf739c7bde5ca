// An agent sends its whole history each time. Comparing it with the last one shows what was added and what changed.

import { isModelOutput, isPreamble } from '../core/session/categories';
import { isObject, parseJson } from '../core/text/json';
import { asObject } from '../wire/fields';
import { type ItemFacts } from './seen';

export interface Comparable extends Pick<
  ItemFacts,
  'kind' | 'identity' | 'length' | 'itemId' | 'isReference'
> {
  /** A call has none until the agent has sent it back, since the agent may spell its arguments otherwise. */
  label?: string;
  /** On a call of the last response. A request that holds only what is new does not repeat them. */
  argumentsText?: string;
  call?: { id: string };
  text?(): string;
}

/** A provider's random ids are longer than this. A shorter one may come again, here or in another conversation. */
const SHORTEST_RANDOM_ID = 12;

export const isRandomId = (id = ''): boolean => id.length >= SHORTEST_RANDOM_ID;

/** Agents add defaults to a call's arguments, or change their spacing. A larger difference means that they were cut. */
const RESPELLING_CHARACTERS = 200;
const RESPELLING_SHARE = 0.25;

export function isSame(known: Comparable, item: Comparable): boolean {
  if (item.isReference && known.itemId) return known.itemId === item.itemId;
  // A log does not keep the provider's ids, so after a restart a reference goes by its place.
  if (item.isReference)
    return isModelOutput(known) && (known.kind === 'reasoning') === (item.kind === 'reasoning');
  if (known.identity !== item.identity) return false;
  if (item.kind !== 'call') {
    return (
      known.kind === 'summary' ||
      (isModelOutput(known) === isModelOutput(item) && isPreamble(known) === isPreamble(item))
    );
  }
  const tolerance = Math.max(RESPELLING_CHARACTERS, known.length * RESPELLING_SHARE);
  if (Math.abs(known.length - item.length) > tolerance) return false;
  if (known.label !== undefined) return known.label === item.label;
  return isRandomId(item.call?.id) || keepsArguments(known.argumentsText ?? '', item.text?.() ?? '');
}

function keepsArguments(written: string, sentBack: string): boolean {
  if (!written || written === sentBack) return true;
  const [before, after] = [parseJson(written), asObject(parseJson(sentBack))];
  return (
    isObject(before) &&
    Object.entries(before).every(([name, value]) => JSON.stringify(value) === JSON.stringify(after[name]))
  );
}

export function sharedStart(known: readonly Comparable[], items: readonly Comparable[]): number {
  let count = 0;
  while (count < known.length && count < items.length && isSame(known[count], items[count])) count++;
  return count;
}

/** Some agents put each result right after its call. A log has all of a response's calls first, so this does too. */
export function inLogOrder<Item extends Comparable>(known: readonly Comparable[], items: Item[]): Item[] {
  if (!items.some((item, at) => item.kind === 'call' && items[at - 1]?.kind === 'result')) return items;
  const places = align(known, items, ({ kind }) => kind === 'result');
  const ordered: Item[] = [];
  let held: Item[] = [];
  for (const [at, item] of items.entries()) {
    const isInResponse = places[at] > 0 && isModelOutput(item) && isModelOutput(known[places[at] - 1]);
    if (item.kind === 'result') held.push(item);
    else if (isInResponse) ordered.push(item);
    else {
      for (const result of held) ordered.push(result);
      ordered.push(item);
      held = [];
    }
  }
  return ordered.concat(held);
}

/** For each item, the index of the same one in `known`, or -1. The indexes that are not -1 rise. */
export function align(
  known: readonly Comparable[],
  items: readonly Comparable[],
  isSkipped?: (item: Comparable) => boolean,
): number[] {
  const shared = sharedStart(known, items);
  const indexes = new Map<string, number[]>();
  for (let index = known.length - 1; index >= shared; index--) {
    for (const key of [known[index].identity, known[index].itemId]) {
      if (key && !indexes.get(key)?.push(index)) indexes.set(key, [index]);
    }
  }
  let next = shared;
  return items.map((item, place) => {
    if (place < shared) return place;
    if (isSkipped?.(item)) return -1;
    const candidates = indexes.get((item.isReference && item.itemId) || item.identity) ?? [];
    while (candidates.length > 0 && candidates.at(-1)! < next) candidates.pop();
    const index = candidates.at(-1) ?? next;
    if (index >= known.length || !isSame(known[index], item)) return -1;
    // A short message, such as "yes", may have been said before. Alone, it is no reason to skip over others.
    if (index > next && isRepeatable(item) && !isFollowedAlike(known[index + 1], items[place + 1])) return -1;
    next = index + 1;
    return index;
  });
}

const isRepeatable = ({ kind, length }: Comparable): boolean =>
  (kind === 'user' || kind === 'system') && length < 200;

const isFollowedAlike = (known?: Comparable, item?: Comparable): boolean =>
  !known || (!!item && isSame(known, item));
