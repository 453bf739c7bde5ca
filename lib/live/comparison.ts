// Compares a request with a thread's entries. Nothing here changes either.

import { isPreamble } from '../core/session/categories';
import { align, inLogOrder } from './align';
import type { Entry } from './entries';
import { type SeenItem, type SeenRequest } from './seen';

/** One item of the window that a request stands for. */
export interface Row {
  item: SeenItem;
  /** The index of its entry, or -1 if it is new. */
  place: number;
  entry?: Entry;
  /** On a result, unless the request and the thread both lack its call. */
  call?: Row;
}

/** `kept` are the entries that the provider has kept, if the request holds only what follows them. */
export function compare(request: SeenRequest, entries: readonly Entry[], kept?: readonly Entry[]): Row[] {
  const items = inLogOrder(entries, kept ? afterKept(request.items, kept) : request.items);
  // Some servers repeat ids, so a result answers the nearest call that has its id.
  const calls = new Map<string | undefined, Row>();
  return align(entries, items).map((place, at) => {
    const entry: Entry | undefined = entries[place];
    const item = entry && items[at].isReference ? itemFor(entry, items[at].itemId) : items[at];
    const row: Row = { item, place, entry };
    if (item.kind === 'call') calls.set(item.call?.id, row);
    if (item.kind !== 'result') return row;
    const call = calls.get(item.call?.id);
    // An equal text is another result if it answers another call. One whose call was never seen may answer any.
    const pair = entry?.placed.block.call?.pair;
    const isOther = call && pair !== call.entry?.placed.block.call?.pair && pair !== entry?.placed.block.id;
    return isOther ? { item, place: -1, call } : { item, place, entry, call };
  });
}

/** The request's own tools and system text take the place of the earlier ones. */
function afterKept(items: readonly SeenItem[], kept: readonly Entry[]): SeenItem[] {
  const [preamble, added] = splitPreamble(items);
  const [earlier, history] = splitPreamble(kept.map((entry) => itemFor(entry)));
  const isRenewed = ({ kind }: SeenItem): boolean => preamble.some((item) => item.kind === kind);
  const opening = [...earlier.filter((item) => !isRenewed(item)), ...preamble];
  const isUnchanged = preamble.every(({ identity }) => earlier.some((item) => item.identity === identity));
  const toolsFirst = (a: SeenItem, b: SeenItem): number =>
    Number(b.kind === 'tools') - Number(a.kind === 'tools');
  return [...(isUnchanged ? earlier : opening.sort(toolsFirst)), ...history, ...added];
}

function splitPreamble(items: readonly SeenItem[]): [SeenItem[], SeenItem[]] {
  const end = items.findIndex((item) => !isPreamble(item));
  return end < 0 ? [[...items], []] : [items.slice(0, end), items.slice(end)];
}

/** Stands for an entry that the request does not spell out. */
function itemFor(entry: Entry, itemId = entry.itemId): SeenItem {
  const { kind, identity, length, argumentsText = '', placed } = entry;
  const { call, label, opaque = [] } = placed.block;
  return {
    kind,
    identity,
    length,
    itemId,
    call,
    opaque,
    label: entry.label ?? label,
    text: () => argumentsText,
  };
}
