import { PRESET_DATA } from '../core/policy/preset-data';
import { isObject, orUndefined } from '../core/text/json';
import { madeForBudget } from '../demo/fair-budget';
import { MOST_SEEDS } from '../demo/matrix/wording';
import { SCENARIO_CARDS } from '../demo/scenarios/catalogue';
import { whole } from './location';
import { isPresetId, policyIdOf, policyToLink, type PolicyChoice } from './policy-library';

export interface MatrixChoice {
  scenarios: string[];
  policies: PolicyChoice[];
  seeds: number;
  /** Set only if the user chose it. */
  budget?: number | 'scenario';
}

/** The budget of every run, or undefined if each scenario has its own. */
export const sharedBudget = ({ budget, policies }: MatrixChoice): number | undefined =>
  budget === 'scenario' ? undefined : (budget ?? madeForBudget(policies));

export const budgetOn = (scenario: string, choice: MatrixChoice): number =>
  sharedBudget(choice) ?? SCENARIO_CARDS.find(({ id }) => id === scenario)!.budget;

/** The default choice. It runs in a few seconds, and each policy in it behaves differently. */
const QUICK: MatrixChoice = {
  scenarios: ['incident', 'failing-build', 'stale-balance', 'small-results', 'needle-retention'],
  policies: ['spillway', 'none', 'truncate', 'summarise', 'eager-offload', 'fresh-facts'],
  seeds: 2,
};

/** An empty list is written as one empty value, since a link with none asks for the default. */
export function matrixUrl({ scenarios, policies, seeds, budget }: MatrixChoice): string {
  const fields = (name: string, values: string[]): string[][] =>
    (values.length > 0 ? values : ['']).map((value) => [name, value]);
  const params = [
    ...fields('scenario', scenarios),
    ...fields('policy', policies.map(policyToLink)),
    ['seeds', String(seeds)],
    ...(budget ? [['budget', String(budget)]] : []),
  ];
  return `/matrix/?${new URLSearchParams(params)}`;
}

export const parseSeeds = (text: string): number | undefined =>
  /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_SEEDS ? Number(text) : undefined;

export const parseBudget = (text: string | null): MatrixChoice['budget'] =>
  text === 'scenario' ? text : whole(text, 1);

/** Invalid parameters are left out, and described in `faults`. */
export function parseChoice(params: URLSearchParams): { choice: MatrixChoice; faults: string[] } {
  const faults: string[] = [];
  const given = (name: string): string[] | undefined =>
    params.has(name) ? [...new Set(params.getAll(name))].filter(Boolean) : undefined;

  for (const id of given('scenario') ?? []) {
    if (!SCENARIO_CARDS.some((card) => card.id === id)) faults.push(`There is no scenario "${id}".`);
  }
  const policies: PolicyChoice[] = [];
  for (const text of given('policy') ?? (QUICK.policies as string[])) {
    const policy = isPresetId(text) ? text : ownPolicy(text);
    if (!policy)
      faults.push(`"${text.slice(0, 60)}" is neither a preset nor a policy with an id of its own.`);
    else if (policies.some((other) => policyIdOf(other) === policyIdOf(policy))) {
      faults.push(`Two policies have the id "${policyIdOf(policy)}".`);
    } else policies.push(policy);
  }
  const seeds = parseSeeds(params.get('seeds') ?? String(QUICK.seeds));
  if (!seeds) faults.push(`Seeds must be a whole number from 1 to ${MOST_SEEDS}.`);
  const budget = parseBudget(params.get('budget'));
  if (!budget && params.get('budget'))
    faults.push('The context limit (“budget”) must be a number of tokens, or "scenario".');
  const scenarios = given('scenario') ?? QUICK.scenarios;
  return { choice: inListOrder({ scenarios, policies, seeds: seeds ?? QUICK.seeds, budget }), faults };
}

/** A custom policy from a link. Only its id and name are checked here; the worker validates its rules. */
const ownPolicy = orUndefined((text) => {
  const value: unknown = JSON.parse(text);
  const isNamed = isObject(value) && typeof value.id === 'string' && typeof value.name === 'string';
  return isNamed && !isPresetId(value.id as string) ? (value as PolicyChoice) : undefined;
});

/** Rows and columns keep their places, in whatever order they were ticked. */
const inListOrder = ({ scenarios, policies, seeds, budget }: MatrixChoice): MatrixChoice => ({
  scenarios: SCENARIO_CARDS.map(({ id }) => id).filter((id) => scenarios.includes(id)),
  policies: [
    ...PRESET_DATA.map(({ id }) => id).filter((id) => policies.includes(id)),
    ...policies.filter((policy) => typeof policy !== 'string'),
  ],
  seeds,
  budget,
});

export const policyNameOf = (policy: PolicyChoice): string =>
  typeof policy === 'string' ? (PRESET_DATA.find(({ id }) => id === policy)?.name ?? policy) : policy.name;
