import { groupBy, sumOf } from '../../analysis/lists';
import type { StopReason } from '../../core/session/events';
import { describePricesUsed, type PriceUsed } from '../../core/session/price-wording';
import type { Totals } from '../../core/session/totals';

/** All that is kept of a run. */
export interface MatrixRun {
  scenario: string;
  policy: string;
  seed: number;
  /** In tokens. A result that an earlier release saved has none, and ran at its scenario's own. */
  budget?: number;
  /** The limit that it ended with, if `budget` was lowered to fit the model's window. */
  loweredTo?: number;
  stop: StopReason;
  passed: boolean;
  /** Why it stopped, or which checks it failed. */
  detail?: string;
  /** Null if it could not start. */
  totals: Totals | null;
  /** The prices that its cost was worked out with. */
  prices?: PriceUsed[];
}

export interface MatrixCell<Run extends MatrixRun = MatrixRun> {
  scenario: string;
  policy: string;
  budget?: number;
  /** How many runs count. Those that ended in an error say nothing about the policy, and count only in `errors`. */
  runs: number;
  passed: number;
  errors: number;
  /** Means over `runs`. */
  totals: Totals | null;
  seeds: Run[];
}

export interface PolicyScore {
  policy: string;
  passRate: number;
  costUsd: number;
}

export const cellKey = (scenario: string, policy: string): string => JSON.stringify([scenario, policy]);

export const runKey = (scenario: string, policy: string, seed: number): string =>
  cellKey(scenario, policy) + seed;

const mean = (values: number[]): number =>
  Number((sumOf(values, (value) => value) / values.length).toFixed(6));

/** Groups runs by scenario, policy and budget, in the order of each group's first run. */
export function cellsOf<Run extends MatrixRun>(runs: readonly Run[]): MatrixCell<Run>[] {
  const groups = groupBy(runs, ({ scenario, policy, budget }) => cellKey(scenario, policy) + budget);
  return [...groups.values()].map((seeds) => {
    const counted = seeds.filter(({ stop }) => stop !== 'error');
    return {
      scenario: seeds[0].scenario,
      policy: seeds[0].policy,
      budget: seeds[0].budget,
      runs: counted.length,
      passed: counted.filter(({ passed }) => passed).length,
      errors: seeds.length - counted.length,
      totals: meanTotals(counted.flatMap(({ totals }) => totals ?? [])),
      seeds,
    };
  });
}

function meanTotals(all: Totals[]): Totals | null {
  if (all.length === 0) return null;
  const { basis, usesReferencePrice: _, missingOutput: _missing, ...figures } = all[0];
  const names = Object.keys(figures) as (keyof typeof figures)[];
  for (const name of names) figures[name] = mean(all.map((totals) => totals[name] ?? 0));
  return {
    // A mean over a mix of counted and reported figures is marked as an estimate.
    basis: all.every((totals) => totals.basis === basis) ? basis : 'estimated',
    ...figures,
    usesReferencePrice: all.some((totals) => totals.usesReferencePrice),
  };
}

/** The limits that the runs really had, lowest first. They can differ, since each run is fitted to its model. */
export function limitsOf(cells: readonly MatrixCell[]): number[] {
  const started = cells.flatMap(({ seeds }) => seeds).filter(({ totals }) => totals);
  const limits = started.flatMap(({ loweredTo, budget }) => loweredTo ?? budget ?? []);
  return [...new Set(limits)].sort((a, b) => a - b);
}

/** One scenario's limit, or the range of its limits. Gives nothing if no run of it has started. */
export function describeLimit(
  scenario: string,
  cells: readonly MatrixCell[],
  format: (tokens: number) => string,
): string | undefined {
  const [least, ...others] = limitsOf(cells.filter((cell) => cell.scenario === scenario)).map(format);
  const most = others.at(-1) ?? least;
  return most === least ? least : `${least} to ${most}`;
}

/** The prices used, worded to follow "at". */
export function describeCellPrices(cells: readonly MatrixCell[]): string {
  const used = cells.flatMap(({ seeds }) => seeds).flatMap(({ prices = [] }) => prices);
  return used.length > 0 ? describePricesUsed(used) : "the model's price when it ran";
}

/** Each policy's figures on one scenario. There is no score over several, since that would read as a ranking. */
export const scoresOn = (scenario: string, cells: readonly MatrixCell[]): PolicyScore[] =>
  cells
    .filter((cell) => cell.scenario === scenario && cell.runs > 0)
    .map(({ policy, passed, runs, totals }) => ({
      policy,
      passRate: passed / runs,
      costUsd: totals?.costUsd ?? 0,
    }));

export const outcomeOf = ({ passed, stop }: MatrixRun): string =>
  passed ? 'passed' : stop === 'answered' ? 'wrong answer' : stop;

/** How the runs that did not pass ended. */
export function failuresOf({ seeds }: MatrixCell): { outcome: string; count: number }[] {
  const failed = seeds.filter(({ passed }) => !passed);
  return [...groupBy(failed, outcomeOf)].map(([outcome, runs]) => ({ outcome, count: runs.length }));
}
