import { z } from 'zod';
import { InputError } from '../text/errors';
import { toUtf8 } from '../text/strings';
import type { ReaderContext, Reply } from './reader';

/** All that it takes to make a page, of a handle or of any other text. */
export type PageContext = Omit<ReaderContext, 'handles'>;

/** Generous, so that the token cap and not this is what ends a page of ordinary text. */
const BYTES_PER_TOKEN = 12;

/** How much text is worth gathering for one page. */
export const pageBytes = ({ maxTokens }: PageContext): number => maxTokens * BYTES_PER_TOKEN;

/** Where a page starts: at an item, at one of that item's rows, and at a character of that row. */
export interface Cursor {
  item: number;
  row: number;
  character: number;
}

export const cursorArgument = z
  .string()
  .regex(/^\d{1,15}(\.\d{1,15}){0,2}$/, 'leave it out, unless a "More:" line gave you one')
  .optional();

export function parseCursor(cursor = '0'): Cursor {
  const [item, row = 0, character = 0] = cursor.split('.').map(Number);
  return { item, row, character };
}

const formatCursor = ({ item, row, character }: Cursor): string =>
  `${item}.${row}.${character}`.replace(/(\.0)+$/, '');

export interface Row {
  /** Such as `L12: `. It is repeated if the row goes on in the next page. */
  label?: string;
  text: string;
  /** The payload's bytes that `text` shows. */
  range?: [number, number];
  /** Follows the text. */
  note?: string;
  item: number;
  row?: number;
}

export interface Listing {
  heading: string;
  /** In order: all of them, or at least a page's worth from the cursor on. */
  rows: Row[];
  /** The item that follows the last of the rows, if there is one. */
  nextItem?: number;
  call: { tool: string; args: { cursor?: string } };
}

export const moreLine = (tool: string, args: object, { spellCall }: PageContext): string =>
  `More: ${spellCall?.(tool, args) ?? `${tool} ${JSON.stringify(args)}`}`;

/** As many of a listing's rows as fit, and the call for the rest. A row too long for a page is split. */
export function listingPage(listing: Listing, context: PageContext): Reply {
  const { heading, nextItem, call } = listing;
  const cursor = parseCursor(call.args.cursor);
  const rows = listing.rows.filter(({ item, row = 0 }) => (item - cursor.item || row - cursor.row) >= 0);
  if (rows.length === 0) {
    if (cursor.item > 0) throw new InputError('The cursor is past the end. Leave it out to start again.');
    return { text: heading, ranges: [] };
  }
  const more = continuation(call, context);
  const render = (shown: Row[], next?: Cursor): Reply => ({
    text: [heading, ...shown.map(rowText), ...(next ? [more(formatCursor(next))] : [])].join('\n'),
    ranges: mergeRanges(shown.flatMap(({ range }) => (range ? [range] : []))),
  });
  const startOf = (row: Pick<Row, 'item' | 'row'>): Cursor => ({
    item: row.item,
    row: row.row ?? 0,
    character: 0,
  });
  const end = nextItem === undefined ? undefined : startOf({ item: nextItem });

  const [first, ...others] = rows;
  const all = [partOf(first, cursor.character, first.text.length), ...others];
  const wholeRows = (count: number): Reply =>
    render(all.slice(0, count), count < rows.length ? startOf(rows[count]) : end);
  const partOfFirst = (length: number): Reply => {
    const character = characterEnd(first.text, cursor.character + length);
    return render([partOf(first, cursor.character, character)], { ...startOf(first), character });
  };
  const left = Math.min(first.text.length - cursor.character - 1, pageBytes(context));
  return (
    largestThatFits(Math.min(rows.length, context.maxTokens), wholeRows, context) ??
    largestThatFits(left, partOfFirst, context) ??
    noRoom(context)
  );
}

/** A long program or query is not repeated if it would crowd out the rows. */
function continuation({ tool, args }: Listing['call'], context: PageContext): (cursor: string) => string {
  const isShort = context.counter.count(JSON.stringify(args)) < context.maxTokens / 2;
  return (cursor) =>
    isShort
      ? moreLine(tool, { ...args, cursor }, context)
      : `${moreLine(tool, { cursor }, context)}, with the other arguments unchanged`;
}

const rowText = ({ label = '', text, note = '' }: Row): string => label + text + note;

function partOf(row: Row, from: number, to: number): Row {
  if (from === 0 && to === row.text.length) return row;
  const isCut = to < row.text.length;
  const offsetOf = (at: number): number => toUtf8(row.text.slice(0, at)).length;
  return {
    ...row,
    text: `${from > 0 ? '…' : ''}${row.text.slice(from, to)}${isCut ? '…' : ''}`,
    note: isCut ? undefined : row.note,
    range: row.range && [row.range[0] + offsetOf(from), isCut ? row.range[0] + offsetOf(to) : row.range[1]],
  };
}

/** `at`, or one further if that would split a surrogate pair. */
export const characterEnd = (text: string, at: number): number =>
  (text.charCodeAt(at) & 0xfc00) === 0xdc00 ? at + 1 : at;

/** The reply for the largest count, from 1 to `most`, that is within the token cap. */
export function largestThatFits(
  most: number,
  render: (count: number) => Reply,
  context: PageContext,
): Reply | undefined {
  let best: Reply | undefined;
  // Try the largest count first. It needs no "More:" line, so it may fit when a smaller one does not.
  for (let [low, high, count] = [1, most, most]; low <= high; count = (low + high) >> 1) {
    const reply = render(count);
    if (fits(reply.text, context)) [best, low] = [reply, count + 1];
    else high = count - 1;
  }
  return best;
}

export const fits = (text: string, context: PageContext): boolean =>
  text.length <= pageBytes(context) * 4 && context.counter.count(text) <= context.maxTokens;

export function noRoom({ maxTokens }: PageContext): never {
  throw new InputError(`A reply of ${maxTokens} tokens has no room for any of the result.`);
}

function mergeRanges(ranges: [number, number][]): [number, number][] {
  const merged: [number, number][] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
