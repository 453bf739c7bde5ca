// The JSON of a call or a result, taken apart to be shown.
import { parseExact, stringifyExact } from '../../core/text/exact-json';
import { orUndefined, parseJson } from '../../core/text/json';
import type { JsonObject } from '../../wire/fields';

/** Keeps long numbers as they were written. `parseJson` comes first, as it refuses what is nested too deeply. */
export const parsed = orUndefined((text) => (parseJson(text) === undefined ? undefined : parseExact(text)));

export function shown(value: unknown): string {
  if (typeof value === 'string') return value;
  const line = stringifyExact(value);
  return line.length > 80 ? stringifyExact(value, undefined, 2) : line;
}

/** A call's arguments, each of which is taken by the first view that shows it. */
export class Arguments {
  readonly left: Map<string, unknown>;

  constructor(fields: JsonObject) {
    this.left = new Map(Object.entries(fields).filter(([, value]) => value !== null));
  }

  /** Leaves the argument where it is if `read` makes nothing of it. */
  take<Value>(name: RegExp, read: (value: unknown) => Value | undefined): Value | undefined {
    for (const [key, value] of this.left) {
      const made = name.test(key) ? read(value) : undefined;
      if (made !== undefined && this.left.delete(key)) return made;
    }
  }

  text(name: RegExp, read: (text: string) => boolean = () => true): string | undefined {
    return this.take(name, (value) => (typeof value === 'string' && read(value) ? value : undefined));
  }
}
