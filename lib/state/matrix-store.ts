import { create } from 'zustand';
import { BUILT_IN } from '../core/session/model-names';
import { NO_OWN_PRICES, priceFor, type PriceTable } from '../core/session/prices';
import { messageOf } from '../core/text/errors';
import { runKey } from '../demo/matrix/cells';
import type { CostEstimate } from '../demo/matrix/wording';
import { callEngine } from '../hosts/workers/engine-client';
import type { MatrixResult, MatrixSpec, MatrixUpdate } from '../hosts/workers/engine/matrix';
import type { WorkDone } from '../hosts/workers/protocol';
import { agentFor, isFreeChoice, modelNameOf, requireAgent } from './agent-settings';
import { askToPersistOnce, markUnsaved } from './durability';
import { randomId } from './ids';
import { localSettings } from './local-settings';
import { budgetOn, sharedBudget, type MatrixChoice } from './matrix-choice';
import { policyIdOf, type PolicyChoice } from './policy-library';
import { usePriceSettings } from './price-settings';
import { tabStore } from './tab-store';

export type { MatrixResult };

/** Results, grouped by model, policy and budget under the key from `groupKeyOf`. */
type RunGroups = Record<string, MatrixResult[] | undefined>;

interface Work {
  kind: 'estimate' | 'run';
  done: number;
  total: number;
  current?: Extract<MatrixUpdate, { type: 'start' }>;
  retry?: string;
  /** What a model in the browser is doing. */
  progress?: WorkDone;
}

interface MatrixState {
  work?: Work;
  /** Waits for the user to accept its cost. */
  offer?: { estimate: CostEstimate; spec: MatrixSpec; model: string };
  wasCancelled?: boolean;
  error?: string;
  warning?: string;
  /** Names for the sessions that storage would not take, by id. */
  unsaved?: Record<string, string>;
}

export const useMatrixStore = create<MatrixState>(() => ({}));
const { getState, setState } = useMatrixStore;

/** The built-in agent's results go in sessionStorage: there can be many, and they would fill localStorage. */
export const useFreeRuns = tabStore<MatrixResult[]>('matrix results');

/** A real model's results cost money, so they go in localStorage and outlast the tab. */
export const usePaidRuns = localSettings<{ model: string; shelves: RunGroups }>('matrix', {
  model: BUILT_IN,
  shelves: {},
});

/**
 * Results are reused while this key is the same. The built-in agent's are free, so a new price or release resets them.
 */
const groupKeyOf = (
  model: string,
  policy: PolicyChoice | object,
  prices: PriceTable,
  budget?: number,
): string =>
  JSON.stringify([
    model,
    model === BUILT_IN ? [priceFor(model, prices), process.env.SPILLWAY_SOURCES] : modelNameOf(model),
    policy,
    ...(budget ? [budget] : []),
  ]);

const runGroupsOf = (model: string): RunGroups =>
  model === BUILT_IN ? useFreeRuns.getState() : usePaidRuns.getState().shelves;

const currentPrices = (): PriceTable => usePriceSettings.getState().table ?? NO_OWN_PRICES;

/** The stored results for a choice, ordered by scenario, policy and seed. */
export function knownRuns(choice: MatrixChoice, model: string): MatrixResult[] {
  const { scenarios, policies, seeds } = choice;
  const runs = policies.flatMap((policy) =>
    (runGroupsOf(model)[groupKeyOf(model, policy, currentPrices(), sharedBudget(choice))] ?? [])
      .filter(({ seed }) => seed <= seeds)
      .sort((a, b) => a.seed - b.seed),
  );
  return scenarios.flatMap((id) =>
    runs.filter(({ scenario }) => scenario === id).map((run) => ({ ...run, budget: budgetOn(id, choice) })),
  );
}

function storeRun(run: MatrixResult, model: string, groupKey: string): void {
  const others = (runGroupsOf(model)[groupKey] ?? []).filter(
    ({ scenario, seed }) => scenario !== run.scenario || seed !== run.seed,
  );
  const changed = { [groupKey]: [...others, run] };
  if (model === BUILT_IN) useFreeRuns.setState(changed);
  else usePaidRuns.setState({ shelves: { ...runGroupsOf(model), ...changed } });
}

const sizeOf = ({ scenarios, policies, seeds, done }: MatrixSpec): number =>
  scenarios.length * policies.length * seeds - (done?.size ?? 0);

const updateWork = (change: (work: Work) => Partial<Work>): void =>
  setState(({ work }) => ({ work: work && { ...work, ...change(work) } }));

async function attempt(work: () => Promise<void>): Promise<void> {
  if (getState().work) return;
  setState({ offer: undefined, error: undefined, warning: undefined, wasCancelled: false });
  try {
    await work();
  } catch (error) {
    if (!getState().wasCancelled) setState({ error: messageOf(error) });
  }
  setState({ work: undefined });
}

/** Runs the missing and errored cells, or all if there are none. For a model on a server it only offers a cost estimate. */
export function startMatrix(choice: MatrixChoice, model: string): Promise<void> {
  return attempt(async () => {
    const finished = knownRuns(choice, model).filter(({ stop }) => stop !== 'error');
    const done = new Set(finished.map(({ scenario, policy, seed }) => runKey(scenario, policy, seed)));
    const spec: MatrixSpec = {
      ...choice,
      budget: sharedBudget(choice),
      done,
      prices: currentPrices(),
      agent: agentFor(model),
    };
    if (sizeOf(spec) === 0) done.clear();
    await requireAgent(spec.agent);
    if (isFreeChoice(model)) return fill(spec, model);

    setState({ work: { kind: 'estimate', done: 0, total: sizeOf(spec) } });
    const estimate = await callEngine('estimateMatrix', spec, modelNameOf(model), (update) => {
      if (update.type === 'start') updateWork(() => ({ current: update }));
    });
    if (!getState().wasCancelled) setState({ offer: { estimate, spec, model } });
  });
}

export function acceptOffer(): void {
  const { offer } = getState();
  if (offer) void attempt(() => fill(offer.spec, offer.model));
}

export const declineOffer = (): void => setState({ offer: undefined });

function noteUnsaved(session: string): void {
  markUnsaved(session, true);
  const { scenario, policy, seed } = getState().work!.current!;
  setState(({ unsaved }) => ({ unsaved: { ...unsaved, [session]: `${scenario} ${policy} ${seed}` } }));
}

function fill(spec: MatrixSpec, model: string): Promise<void> {
  const policies = spec.policies as PolicyChoice[];
  const shelves = new Map(
    policies.map((policy) => [policyIdOf(policy), groupKeyOf(model, policy, spec.prices, spec.budget)]),
  );
  askToPersistOnce();
  setState({ work: { kind: 'run', done: 0, total: sizeOf(spec) } });
  return callEngine('fillMatrix', randomId(), spec, (update) => {
    if (update.type === 'start')
      updateWork(() => ({ current: update, retry: undefined, progress: undefined }));
    else if (update.type === 'progress') updateWork(() => ({ progress: update.progress }));
    else if (update.type === 'retry') updateWork(() => ({ retry: update.message }));
    else if (update.type === 'warning') setState({ warning: update.message });
    else if (update.type === 'unsaved') noteUnsaved(update.session);
    else {
      storeRun(update.run, model, shelves.get(update.run.policy)!);
      updateWork(({ done }) => ({ done: done + 1 }));
    }
  });
}

export function cancelMatrix(): void {
  setState({ wasCancelled: true });
  callEngine('cancel', 'matrix').catch(() => undefined);
}
