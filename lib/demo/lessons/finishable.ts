import { InputError, messageOf } from '../../core/text/errors';
import { formatList } from '../../core/text/format';
import type { Lesson, Part } from './format';
import { attemptChange, openPart, type OpenPart, type Runner } from './marking';
import { missesOf } from './values';

/** A range is tried in at least this many equal stretches, in case a check passes only in its middle. */
const STRETCHES = 16;
const MOST_NUMBERS = 100;

interface Trial {
  passed: boolean;
  /** One for each line of the check. Empty if the change could not be run or marked, as `fault` then says. */
  results: boolean[];
  misses: number[];
  fault?: string;
}

async function trial(open: OpenPart, tried: number, run: Runner): Promise<Trial> {
  try {
    const { passed, results, scope } = await attemptChange(open, tried, run);
    return { passed, results, misses: open.part.change.check.flatMap((check) => missesOf(check, scope)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { passed: false, results: [], misses: [], fault: messageOf(error) };
  }
}

async function tryChoices(count: number, attempt: (index: number) => Promise<Trial>): Promise<Trial[]> {
  const trials: Trial[] = [];
  while (trials.length < count && !trials.at(-1)?.passed) trials.push(await attempt(trials.length));
  return trials;
}

/**
 * A range may have millions of numbers, of which few pass. Two failures that have no miss in common, such as "too
 * small" and "too large", may have a pass between them, so that stretch is halved down to single numbers.
 */
async function tryRange(
  { min, max, step }: NonNullable<Part['change']['number']>,
  attempt: (value: number) => Promise<Trial>,
): Promise<Trial[]> {
  const exact = (value: number): number => Number(value.toPrecision(12));
  const last = Math.floor(exact((max - min) / step));
  const trials = new Map<number, Trial>();

  function nextPlace(): number | undefined {
    const end = [0, last].find((place) => !trials.has(place));
    if (end !== undefined) return end;
    const places = [...trials.keys()].sort((a, b) => a - b);
    const gaps = places
      .slice(1)
      .map((to, at) => ({ from: places[at], to, width: to - places[at] }))
      .filter(({ width }) => width > 1)
      .sort((a, b) => b.width - a.width);
    const gap =
      gaps.find(({ from, to }) => {
        const [low, high] = [trials.get(from)!, trials.get(to)!];
        return (
          !(low.fault && high.fault) && low.misses.every((miss, at) => !miss || miss !== high.misses[at])
        );
      }) ?? gaps.find(({ width }) => width > Math.ceil(last / STRETCHES) || last <= 2 * STRETCHES);
    return gap && gap.from + Math.floor(gap.width / 2);
  }

  for (let place = nextPlace(); place !== undefined && trials.size < MOST_NUMBERS; place = nextPlace()) {
    const result = await attempt(exact(min + place * step));
    trials.set(place, result);
    if (result.passed) break;
  }
  return [...trials.values()];
}

function whyNonePasses({ change: { check, number } }: Part, trials: Trial[]): string {
  const tried = number
    ? `None of the ${trials.length} numbers that were tried, from ${number.min} to ${number.max}, passes the check.`
    : `None of its ${trials.length} choices passes the check.`;
  const fault = trials.find((each) => each.fault)?.fault;
  if (fault) return `${tried} One could not be marked: ${fault}`;
  const neverMet = check.filter((_, at) => trials.every(({ results }) => !results[at]));
  return neverMet.length > 0
    ? `${tried} None meets ${formatList(neverMet.map(({ label }) => `“${label}”`))}.`
    : `${tried} Each line of it can be met, but never all at once.`;
}

/** Takes a lesson as a learner would, and throws if some part cannot be passed. */
export async function checkFinishable({ parts }: Lesson, run: Runner): Promise<void> {
  for (const [index, part] of parts.entries()) {
    const open = await openPart(part, index, run);
    const attempt = (tried: number): Promise<Trial> => trial(open, tried, run);
    const { choices, number } = part.change;
    const trials = await (number ? tryRange(number, attempt) : tryChoices(choices!.length, attempt));
    if (trials.some(({ passed }) => passed)) continue;
    throw new InputError(
      `Part ${index + 1} of this lesson, “${part.title}”, cannot be finished. parts.${index}.change: ${whyNonePasses(part, trials)}`,
    );
  }
}
