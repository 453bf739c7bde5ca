import type { Policy } from '../../agent/policy';
import type { PriceTable } from '../../core/session/prices';
import type { Session } from '../../core/session/session';
import { pricesOf, totalsOf } from '../../core/session/totals';
import { InputError, messageOf } from '../../core/text/errors';
import type { Scenario } from '../scenarios/catalogue';
import { scenarioById } from '../scenarios/scenarios';
import { runKey, type MatrixRun } from './cells';

/** A wrong key or address would fail every run, slowly, so the matrix stops after this many errors in a row. */
const ERRORS_IN_A_ROW = 3;

/** Policies that are compared with one another, and so share a budget. */
export interface MatrixTable {
  /** No two have the same id. */
  policies: Policy[];
  /** By default, each scenario's own. */
  budget?: number;
}

export interface MatrixPlan extends MatrixTable {
  scenarios: string[];
  /** A scenario that was made from the user's file. Its id is among `scenarios`. */
  own?: Scenario;
  /** More policies, to be compared at another budget. */
  second?: MatrixTable;
  /** Seeds 1 to this. */
  seeds: number;
  /** Runs to leave out, each by its `runKey`. */
  done?: ReadonlySet<string>;
}

export interface MatrixJob {
  scenario: string;
  policy: Policy;
  seed: number;
  budget: number;
  own?: Scenario;
}

export interface MatrixOptions {
  run(job: MatrixJob): Promise<Session>;
  signal?: AbortSignal;
  prices?: PriceTable;
  /** Set if the model is on a server. Several errors in a row are then blamed on it, and end the matrix. */
  isConnected?: boolean;
}

export const tablesOf = (plan: MatrixPlan): MatrixTable[] => (plan.second ? [plan, plan.second] : [plan]);

export const budgetOf = ({ own }: MatrixPlan, { budget }: MatrixTable, scenario: string): number =>
  budget ?? (own?.id === scenario ? own : scenarioById(scenario)).budget;

/** Policies are the innermost loop, so that runs of one task come together and can share its payloads. */
export function* jobsOf(plan: MatrixPlan): Generator<MatrixJob> {
  for (const scenario of plan.scenarios) {
    const own = plan.own?.id === scenario ? plan.own : undefined;
    for (let seed = 1; seed <= plan.seeds; seed++) {
      for (const table of tablesOf(plan)) {
        const budget = budgetOf(plan, table, scenario);
        for (const policy of table.policies) {
          if (!plan.done?.has(runKey(scenario, policy.id, seed)))
            yield { scenario, policy, seed, budget, own };
        }
      }
    }
  }
}

export const sizeOf = (plan: MatrixPlan): number => [...jobsOf(plan)].length;

/** Yields each run as it ends, and keeps no session. A cancelled run is not yielded. */
export async function* runMatrix(plan: MatrixPlan, options: MatrixOptions): AsyncGenerator<MatrixRun> {
  const { signal, isConnected } = options;
  let errors = 0;
  for (const job of jobsOf(plan)) {
    if (signal?.aborted) return;
    if (isConnected && errors === ERRORS_IN_A_ROW) {
      throw new InputError(`${errors} runs in a row ended in an error, so the rest were not started.`);
    }
    const run = await attempt(job, options);
    if (run.stop === 'cancelled') return;
    errors = run.stop === 'error' ? errors + 1 : 0;
    yield run;
  }
}

function isRefusedWithinBudget({ main, budget }: Session): boolean {
  const last = main.steps.at(-1);
  return last !== undefined && last.refused && last.tokens <= budget.tokens;
}

async function attempt(job: MatrixJob, { run, prices, signal }: MatrixOptions): Promise<MatrixRun> {
  const place = { scenario: job.scenario, policy: job.policy.id, seed: job.seed, budget: job.budget };
  try {
    const session = await run(job);
    const { detail, cap, grade } = session.stop!;
    // A spending cap, or a model whose window is smaller than the budget, is not the policy's fault. Both count as
    // errors.
    const reason = cap || isRefusedWithinBudget(session) ? 'error' : session.stop!.reason;
    const missed = grade?.checks.filter(({ passed }) => !passed).map(({ label }) => label) ?? [];
    return {
      ...place,
      ...(session.budget.source === 'server' && { loweredTo: session.budget.tokens }),
      stop: reason,
      passed: reason !== 'error' && grade?.passed === true,
      detail: detail ?? (missed.length > 0 ? `Missed: ${missed.join('; ')}.` : undefined),
      totals: totalsOf(session, prices),
      prices: pricesOf(session, prices),
    };
  } catch (error) {
    const stop = signal?.aborted ? 'cancelled' : 'error';
    return { ...place, stop, passed: false, detail: messageOf(error), totals: null };
  }
}
