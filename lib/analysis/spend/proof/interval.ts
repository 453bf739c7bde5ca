// The interval for a difference of two ratios, such as cost for each turn. Turns of one session are alike, so sessions
// are the independent unit.
import { sumOf } from '../../lists';

/** One session's part of a ratio. */
export interface Sample {
  amount: number;
  per: number;
}

const NORMAL_975 = 1.959964;

export const ratioOf = (samples: readonly Sample[]): number =>
  sumOf(samples, ({ amount }) => amount) / sumOf(samples, ({ per }) => per);

/** Student's t for a 95% interval, by Fisher's expansion. It is within 1% from 3 degrees of freedom up. */
function studentT(freedom: number): number {
  const z = NORMAL_975;
  const terms = [
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
  ];
  return terms.reduce((t, term, at) => t + term / freedom ** (at + 1), z);
}

/** How many equal sessions these are worth. One long session among short ones is worth little more than one. */
export const effectiveCount = (samples: readonly Sample[]): number =>
  sumOf(samples, ({ per }) => per) ** 2 / (sumOf(samples, ({ per }) => per ** 2) || 1);

/** By the jackknife: how much the ratio moves when each session in turn is left out. */
function varianceOf(samples: readonly Sample[], isCount: boolean): number {
  const [amount, per] = [sumOf(samples, (each) => each.amount), sumOf(samples, (each) => each.per)];
  const ratios = samples.map((each) => (amount - each.amount) / (per - each.per));
  const mean = sumOf(ratios, (ratio) => ratio) / ratios.length;
  const variance = sumOf(ratios, (ratio) => (ratio - mean) ** 2) * (1 - 1 / ratios.length);
  // Rare events vary by chance even where every session had none.
  return isCount ? Math.max(variance, (amount + 1) / per ** 2) : variance;
}

/** The 95% interval of the second ratio less the first. */
export function differenceInterval(
  sides: readonly [readonly Sample[], readonly Sample[]],
  isCount: boolean,
): [low: number, high: number] {
  const difference = ratioOf(sides[1]) - ratioOf(sides[0]);
  const error = Math.sqrt(sumOf(sides, (samples) => varianceOf(samples, isCount)));
  // Costs are skewed, so the degrees of freedom are the smaller side's, which errs towards a wide interval.
  const margin = error * studentT(Math.min(...sides.map(effectiveCount)) - 1);
  return [difference - margin, difference + margin];
}
