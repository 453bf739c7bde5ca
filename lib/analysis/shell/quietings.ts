// Which output of a thread's shell commands could have been left out, and how.
import { hasFailed, type Attempt } from '../findings/attempts';
import { exactStrings } from '../needed-strings';
import { invocationsIn, keyOf } from './command-key';
import { PREPARATIONS, readsFiles } from './programs';
import { QUIET_FLAGS, quietFlagFor, type QuietFix, type QuietFlag } from './quiet-flags';
import { shellCommandOf } from './shell-call';

export interface Quieting {
  fix: QuietFix;
  /** The part of the result that the fix removes, from 0 to 1. */
  share: number;
}

/** All in characters. */
const SMALLEST_OUTPUT = 800;
const SMALLEST_FOR_A_FILE = 8000;
const SHOWN_FROM_A_FILE = 2000;
/** A harness's own lines around a result, which no flag removes. */
const FRAME = 100;
const ARGUMENTS_READ = 2000;

/** How many of the calls after a result are searched for something that they took from it. */
const CALLS_AHEAD = 8;

interface Removal {
  fix: QuietFix;
  text: string;
}

function removalOf(attempt: Attempt, script: string): Removal | undefined {
  const { output } = attempt;
  const shown = [...invocationsIn(script)].filter(
    ({ program, isRedirected }) => !isRedirected && !PREPARATIONS.has(program),
  );
  const keys = shown.map((invocation) => keyOf(invocation));
  const fixes = shown.map((invocation, at) => quietFlagFor(keys[at], invocation));
  const fix = fixes.find(Boolean);
  const lines = fix && (QUIET_FLAGS[fix] as QuietFlag).lines;
  // After a filter such as `tail`, other lines would take the place of those that a flag removes.
  const isFiltered = shown.some(({ isFed }, at) => isFed && at > 0);
  if (lines && !isFiltered) {
    const text = output
      .split(/\r?\n|\r|\\n/)
      .filter((line) => lines.test(line.slice(0, 300)))
      .join('\n');
    if (text.length * 4 >= output.length) return { fix, text };
  }
  if (shown.length === 0 || isFiltered || hasFailed(attempt)) return undefined;
  if (fix && !lines && fixes.every((each) => each === fix)) return { fix, text: output.slice(0, -FRAME) };
  // Of several programs, there is no telling which made the output.
  if (output.length < SMALLEST_FOR_A_FILE || new Set(keys).size > 1 || readsFiles(keys[0])) return undefined;
  return { fix: 'to-file', text: output.slice(0, -SHOWN_FROM_A_FILE) };
}

/** An id is often used as a part of a path or an address, so those parts count too. */
function stringsUsedBy({ input }: Attempt): string[] {
  const text = input.slice(0, ARGUMENTS_READ).replace(/\\[nt"]/g, ' ');
  return exactStrings(`${text}\n${text.replaceAll('/', ' ')}`);
}

/** The fix for each call that has one. A call has none if the agent went on to use something that it would remove. */
export function quietings<Each extends Attempt>(attempts: readonly Each[]): Map<Each, Quieting> {
  const strings: string[][] = [];
  const stringsOf = (at: number): string[] => (strings[at] ??= stringsUsedBy(attempts[at]));
  const firstSeen = new Map<string, number>();
  function isNewAt(text: string, at: number): boolean {
    if (!firstSeen.has(text)) {
      const place = attempts.findIndex(({ input, output }) => input.includes(text) || output.includes(text));
      firstSeen.set(text, place);
    }
    return firstSeen.get(text) === at && !attempts[at].input.includes(text);
  }
  function wasUsed(removed: string, at: number): boolean {
    for (let later = at + 1; later < Math.min(attempts.length, at + 1 + CALLS_AHEAD); later++) {
      // Calls that were made at once could not read one another's results.
      if (attempts[later].step === attempts[at].step) continue;
      if (stringsOf(later).some((text) => removed.includes(text) && isNewAt(text, at))) return true;
    }
    return false;
  }

  const found = new Map<Each, Quieting>();
  attempts.forEach((attempt, at) => {
    const script = attempt.output.length >= SMALLEST_OUTPUT && shellCommandOf(attempt.tool, attempt.input);
    const removal = script && removalOf(attempt, script);
    if (!removal || wasUsed(removal.text, at)) return;
    found.set(attempt, { fix: removal.fix, share: removal.text.length / attempt.output.length });
  });
  return found;
}
