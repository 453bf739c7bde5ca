// Newer versions save a chat as a log: its first state, and then a line for each change.

import { LIMITS } from '../../../core/text/limits';
import { asCount, asId, asList, asObject, type JsonObject } from '../../../wire/fields';

const [WHOLE, SET, PUSH] = [0, 1, 2];

/** A copy of `value`, with what is at `path` changed. */
function changed(value: unknown, path: readonly unknown[], change: (old: unknown) => unknown): unknown {
  if (path.length === 0) return change(value);
  const [key, ...rest] = path;
  if (!Array.isArray(value))
    return { ...asObject(value), [asId(key)]: changed(asObject(value)[asId(key)], rest, change) };
  const index = asCount(key);
  return index > value.length ? value : value.toSpliced(index, 1, changed(value[index], rest, change));
}

export const isFirstState = ({ kind, v }: JsonObject): boolean =>
  kind === WHOLE && Array.isArray(asObject(v).requests);

/** The chat after every change. */
export function applyChanges(lines: readonly JsonObject[]): JsonObject {
  let chat: unknown = {};
  for (const { kind, k, v, i } of lines) {
    const path = asList(k);
    // A push first cuts the list to `i` items. A deletion has no value.
    const push = (old: unknown): unknown => [
      ...asList(old).slice(0, i == null ? undefined : asCount(i)),
      ...asList(v),
    ];
    if (kind === WHOLE) chat = v;
    else if (path.length > 0 && path.length < LIMITS.jsonDepth.most) {
      chat = changed(chat, path, kind === PUSH ? push : () => (kind === SET ? v : undefined));
    }
  }
  return asObject(chat);
}
