// Describes, as an edit of the log, what an agent did to its own history between two requests.

import { isPreamble } from '../core/session/categories';
import type { Block } from '../core/session/blocks';
import type { Change, Edit } from '../core/session/events';
import { currentOf, type Entry } from './entries';

/**
 * `next` is the new history up to its last change. A number in it is the index of an entry that stays, and those rise.
 * Undefined if nothing changed.
 */
export function historyEdit(entries: readonly Entry[], next: readonly (number | Block)[]): Edit | undefined {
  const changes: Change[] = [];
  const removed: Block[] = [];
  let [insert, passed]: [Block[], number] = [[], 0];
  for (const each of [...next, entries.length]) {
    if (typeof each !== 'number') insert.push(each);
    else if (each === passed && insert.length === 0) passed++;
    else {
      const gone = entries.slice(passed, each).map((entry) => currentOf(entry).block);
      changes.push(...changesFor(gone, insert, entries.at(each)));
      for (const block of gone) removed.push(block);
      [insert, passed] = [[], each + 1];
    }
  }
  if (changes.length === 0) return undefined;
  const inserted = changes.flatMap((change) => change.insert);
  return { by: 'harness', ...describe(removed, inserted), changes };
}

function changesFor(gone: Block[], insert: Block[], following: Entry | undefined): Change[] {
  const isInPlace = gone.length === insert.length && gone.every(({ kind }, at) => kind === insert[at].kind);
  if (isInPlace) return gone.map(({ id }, at) => ({ remove: [id], insert: [insert[at]] }));
  const before = gone.length === 0 && following && { before: currentOf(following).block.id };
  return [{ remove: gone.map(({ id }) => id), insert, ...before }];
}

function describe(removed: Block[], inserted: Block[]): Pick<Edit, 'move' | 'why'> {
  if (inserted.some(({ kind }) => kind === 'summary')) {
    return { move: 'compact', why: 'The agent compacted its history.' };
  }
  if (inserted.length === removed.length && inserted.every(({ form }) => form === 'cleared')) {
    return { move: 'clear', why: 'The agent replaced old results.' };
  }
  const changed = [...removed, ...inserted];
  const why = changed.every(isPreamble)
    ? 'The system text or the tools changed.'
    : changed.every(({ kind }) => kind === 'reasoning')
      ? "The agent did not send the model's reasoning back."
      : 'The agent changed its history.';
  return { move: 'rewrite', why };
}
