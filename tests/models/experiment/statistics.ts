/** Wilson's 95% interval for a share, in whole percent. */
export function interval(count: number, runs: number) {
  const z = 1.96;
  const spread = z * Math.sqrt((count * (runs - count)) / runs + z ** 2 / 4);
  return [-spread, spread].map((side) => Math.round((100 * (count + z ** 2 / 2 + side)) / (runs + z ** 2)));
}

/**
 * McNemar's exact test, two-sided. Of the tasks that only one of two arms passed, this is the chance of a split at
 * least so uneven if the arms were equally good.
 */
export function pairedChance(onlyFirst: number, onlySecond: number) {
  const tasks = onlyFirst + onlySecond;
  let [ways, sum] = [1, 0];
  for (let wins = 0; wins <= Math.min(onlyFirst, onlySecond); wins++) {
    sum += ways;
    ways *= (tasks - wins) / (wins + 1);
  }
  return Math.min(1, (2 * sum) / 2 ** tasks);
}
