import type { Task } from '../../../agent/task';
import { formatList } from '../../../core/text/format';
import { KV_CARD, type Scenario } from '../catalogue';
import { DIALOGUE_STARTS_AT, dialogueTask, partTurn, times, type Turn } from '../dialogue';
import { drawReads, drawWrites, type Write } from './writes';

const KEYS_PER_READ = 6;
const VALUE = /v[0-9a-f]{6,}/g;

export function createKvStore(seed: number, { batches = 40, writesPerBatch = 100 } = {}): Task {
  const writes = drawWrites(seed, batches * writesPerBatch);
  const askedAfter = [Math.ceil(batches / 2), batches];
  const batch = (index: number): Turn[] => {
    const soFar = writes.slice(0, (index + 1) * writesPerBatch);
    const lines = soFar
      .slice(-writesPerBatch)
      .map(({ number, key, value }) => `#${number} SET ${key} = ${value}`);
    const reads = askedAfter.includes(index + 1) ? [readTurn(drawReads(seed, soFar, KEYS_PER_READ))] : [];
    return [partTurn('Batch', index, batches, lines), ...reads];
  };
  return dialogueTask(KV_CARD.title, [
    {
      text:
        `Be my key-value store. I will send ${batches} batches of ${writesPerBatch} numbered writes. A later ` +
        'write to a key replaces its value. Now and then I will read some keys, and they could be any of them.',
    },
    ...times(batches, batch).flat(),
  ]);
}

function readTurn(reads: Write[]): Turn {
  const keys = reads.map(({ key }) => key);
  return {
    text: `GET ${formatList(keys)}. Give each key with its current value.`,
    check(said) {
      const given = valuesByKey(said.toLowerCase(), keys);
      return reads.map(({ key, value }, at) => ({
        label: `Value of ${key}`,
        expected: value,
        passed: given[at].length > 0 && given[at].every((each) => each === value),
      }));
    },
  };
}

/**
 * A value belongs to the only key on its line, or else to the key that was named last before it. If no key is named,
 * they go in the order asked.
 */
function valuesByKey(said: string, keys: string[]): string[][] {
  if (!keys.some((key) => said.includes(key))) {
    const values = said.match(VALUE) ?? [];
    return keys.map((_, at) => (values.length === keys.length ? [values[at]] : []));
  }
  const keyFirst = (line: string): string => {
    const named = keys.filter((key) => line.includes(key));
    return named.length === 1 ? `${named[0]} ${line}` : line;
  };
  const parts = said
    .split('\n')
    .map(keyFirst)
    .join('\n')
    .split(new RegExp(`(?=${keys.join('|')})`));
  return keys.map((key) =>
    parts.filter((part) => part.startsWith(key)).flatMap((part) => part.match(VALUE) ?? []),
  );
}

export const kvStore: Scenario = { ...KV_CARD, startsAt: DIALOGUE_STARTS_AT, createTask: createKvStore };
