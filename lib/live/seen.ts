// Requests and responses as the conversation manager sees them, whichever API or library they came through.

import { isPreamble } from '../core/session/categories';
import type { ReaderName } from '../core/retrieval/reader-names';
import type { Block } from '../core/session/blocks';
import { callLabel } from '../core/session/labels';
import { copyString, toUtf8 } from '../core/text/strings';
import type { ApiResponse } from '../wire/api';
import type { WireItem } from '../wire/items';
import { isHarnessNote, messageLabel, textOf } from '../wire/parts';
import { deferredReadersIn, readersIn } from './readers-in-requests';
import type { Hash } from './store';

/** A provider refuses an empty text, so this is what is left of a replaced result's further parts. */
export const REST_OF_RESULT = '(see above)';

/** All that is known of an item but its text. It is small, so it is remembered from one request to the next. */
export interface ItemFacts extends Omit<WireItem, 'texts'> {
  /** Equal for two copies of an item. */
  identity: string;
  label: string;
  /** Its text's length, in UTF-16 units. */
  length: number;
  /** On a tool's definition, or a note that lists tools which load on demand: the readers that it lets the model call. */
  readers?: ReaderName[];
}

export interface SeenItem extends ItemFacts {
  /** May parse the item's message again, so it is called only for an item that is new. */
  text(): string;
}

/** What an agent says about a request. Without these, its history alone decides where it belongs. */
export interface Hints {
  /** The program, such as `claude`. */
  agent?: string;
  conversation?: string;
  /** The conversation that started this one. */
  parent?: string;
  /** It is made beside the conversation, as for a title or a summary, and its answer does not join the history. */
  isSideCall?: boolean;
  /** What a side call is for, such as "compaction". */
  purpose?: string;
  /** The size of the model's window, if the request asks for other than the usual one. */
  contextWindow?: number;
}

export interface SeenRequest {
  model: string;
  /** Tool definitions and system text first. */
  items: SeenItem[];
  hints: Hints;
  /** Set if the provider keeps the history, so that the request holds only what is new. It names that history. */
  continues?: string;
}

export interface SeenResponse extends Omit<ApiResponse, 'messages'> {
  model?: string;
  items: WireItem[];
}

export function seeItem(item: WireItem, hash: Hash): SeenItem {
  const text = seenText(item);
  return { ...factsOf(item, hash), text: () => text };
}

/** Agents trim a model's text before they send it back. */
export const seenText = (item: WireItem): string =>
  item.kind === 'assistant' ? textOf(item).trim() : textOf(item);

export function factsOf(item: WireItem, hash: Hash): ItemFacts {
  const { texts: _, ...facts } = item;
  const text = seenText(item);
  // In Node 20, an object that adds fields to a spread gets a hidden class of its own, which slows every later use.
  return Object.assign(facts, {
    identity: identityOf(item, hash(toUtf8(text))),
    label: copyString(labelOf(item, text)),
    length: text.length,
    opaque: item.opaque.map(({ type, bytes }) => ({ type, bytes })),
    readers: readersNamedBy(item, text),
  });
}

function readersNamedBy({ kind, call }: WireItem, text: string): ReaderName[] | undefined {
  if (kind === 'tools') return readersIn(call?.tool ?? '', text);
  return kind === 'system' || kind === 'user' ? deferredReadersIn(text) : undefined;
}

/** A call goes by its id, since agents write its arguments anew. A block in a log gives the same identity as its item. */
export function identityOf(
  { kind, call, opaque = [] }: Pick<WireItem, 'kind' | 'call'> & Pick<Block, 'opaque'>,
  textHash: string,
): string {
  if (kind === 'call') return `call ${call?.tool} ${call?.id || textHash}`;
  if (kind === 'result') return `result ${call?.id} ${textHash}`;
  return [textHash, ...opaque.map(({ bytes }) => bytes)].join(' ');
}

function labelOf(item: WireItem, text: string): string {
  const { kind, call } = item;
  if (!call) return messageLabel(kind, item);
  return kind === 'tools' ? call.tool : callLabel(call.tool || 'unknown', kind === 'call' ? text : '');
}

type Kind = Pick<ItemFacts, 'kind'>;

/** What tells one conversation from another. System text may change at every request, and reasoning may be dropped. */
export const historyOf = <Item extends Kind>(items: readonly Item[]): Item[] =>
  items.filter((item) => !isPreamble(item) && item.kind !== 'reasoning');

export const hasTools = (items: readonly Kind[]): boolean => items.some(({ kind }) => kind === 'tools');

export const readersOf = (items: readonly ItemFacts[]): ReaderName[] =>
  hasTools(items) ? items.filter(({ readers }) => readers).flatMap(({ readers }) => readers!) : [];

/** The message that sets the task: the first that is not one of the agent's own notes. */
export function promptOf({ items }: SeenRequest): SeenItem | undefined {
  const messages = items.filter(({ kind }) => kind === 'user');
  return messages.find(({ label }) => !isHarnessNote(label)) ?? messages.at(0);
}
