import { sha256 } from 'hash-wasm';
import type { SessionEvent } from './events';
import { blocksOf } from './session';

/**
 * A hash of a conversation's first entry, which stays the same as its transcript grows. Different conversations
 * can begin alike, so use `holdsAllOf` to tell them apart.
 */
export const beginningOf = (events: SessionEvent[]): Promise<string> => sha256(entriesOf(events).at(0) ?? '');

/** Whether everything that was said or done in `older` is in `newer` too, so that replacing it loses nothing. */
export function holdsAllOf(newer: SessionEvent[], older: SessionEvent[]): boolean {
  const unmatched = new Map<string, number>();
  for (const entry of entriesOf(older)) unmatched.set(entry, (unmatched.get(entry) ?? 0) + 1);
  for (const entry of entriesOf(newer)) unmatched.set(entry, (unmatched.get(entry) ?? 0) - 1);
  return [...unmatched.values()].every((count) => count <= 0);
}

/** Whether each thread and block of `older` has the same id in `newer`. */
export function hasSameIds(newer: SessionEvent[], older: SessionEvent[]): boolean {
  const idsOf = (event: SessionEvent): string[] =>
    blocksOf(event).map(({ id, kind, label }) => `${id} ${event.thread} ${event.time} ${kind} ${label}`);
  const ids = new Set(newer.flatMap(idsOf));
  return older.flatMap(idsOf).every((id) => ids.has(id));
}

const entriesOf = (events: SessionEvent[]): string[] =>
  events.map(entryOf).flatMap((entry) => (entry ? JSON.stringify(entry) : []));

/** Leaves out what can change as a transcript grows: ids, an import's counts, and the latest system prompt. */
function entryOf(event: SessionEvent): object | undefined {
  if (event.type === 'start') return event.origin.type === 'import' ? undefined : event;
  if (event.type === 'edit') return event.edit.by === 'user' ? event : undefined;
  if (event.type !== 'action') return undefined;
  const { kind, content, label, characters, tokens } = event.block;
  if (kind === 'system' || kind === 'tools' || content.type === 'missing') return undefined;
  // Where a long text is stored depends on what was stored with it.
  return [kind, event.time, content.type === 'inline' ? content.text : [label, characters, tokens]];
}
