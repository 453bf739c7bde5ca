import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const QUESTION = 'What colour is valve V1700?';
export const NEEDLE = 'Valve V1700 is purple.';

const COLOURS =
  'red green blue white black grey brown orange yellow pink silver gold purple beige olive navy teal cream bronze violet maroon amber'.split(
    ' ',
  );

/** Several times the model's window. The needle is an ordinary line, so no digest shows it. */
export const VALVES = Array.from(
  { length: 4000 },
  (_, at) => `Valve V${1000 + at} is ${COLOURS[(at + 16) % COLOURS.length]}.`,
).join('\n');

export function writeValves(folder: string) {
  const path = join(folder, 'valves.txt');
  writeFileSync(path, VALVES);
  return path;
}
