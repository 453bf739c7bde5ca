import type { Importer } from '@/lib/import/importer';
import type { JsonObject } from '@/lib/wire/fields';
import { countThreads } from '@/lib/import/file-counts';
import { textOf } from '@/lib/wire/parts';
import type { Item } from '@/lib/import/transcript';
import type { ThreadBuilder } from '@/lib/import/thread-builder';

/** Reads records with one importer, which must detect them. */
export function readWith(importer: Importer, records: JsonObject[]) {
  if (!importer.detect(records)) throw new Error(`${importer.name} does not detect these records.`);
  const unknown: unknown[] = [];
  const { threads, counts } = importer.read(records, (type) => unknown.push(type));
  return { threads, thread: threads[0], unknown, counts: { ...countThreads(threads), ...counts } };
}

/** "user: Hello", "call ls: {}", "result ls: a.txt [image]". */
export function describeItem(item: Item) {
  const content = [textOf(item), ...item.opaque.map(({ type }) => `[${type}]`)].filter(Boolean).join(' ');
  return `${item.kind}${item.call ? ` ${item.call.tool}` : ''}: ${content}`;
}

/** The window at the end. */
export const windowOf = (thread: ThreadBuilder) => thread.window.map(describeItem);

/** Everything that happened, with "step" for a model call and the move for an edit. */
export const outlineOf = (thread: ThreadBuilder) =>
  thread.entries.map((entry) =>
    entry.type === 'item'
      ? describeItem(entry)
      : entry.type === 'edit'
        ? entry.move
        : entry.type === 'response'
          ? 'step'
          : entry.type,
  );

export const usagesOf = (thread: ThreadBuilder) =>
  thread.entries.flatMap((entry) => (entry.type === 'response' ? [entry.usage] : []));
