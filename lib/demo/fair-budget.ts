// A preset that copies a product has that product's thresholds, which make no sense in a scenario's small window.
// So whatever is compared with one runs at the budget that it was made for.
import { PRESET_DATA } from '../core/policy/preset-data';
import { formatInteger, formatList } from '../core/text/format';
import { isObject, parseJson } from '../core/text/json';

/** The window that the products' thresholds assume. */
const PRODUCT_BUDGET = 200_000;
const MOST_NAMED = 3;

/** A preset's id, a policy, or a policy's JSON. It is read without the schema, and need not be valid. */
type AnyPolicy = string | object | undefined;

function fieldsOf(policy: AnyPolicy): Record<string, unknown> {
  const value =
    typeof policy === 'string' ? (PRESET_DATA.find(({ id }) => id === policy) ?? parseJson(policy)) : policy;
  return isObject(value) ? value : {};
}

/** The largest budget that any of the policies was made for, or undefined if they all suit any budget. */
export function madeForBudget(policies: readonly AnyPolicy[]): number | undefined {
  const budgets = policies.map(fieldsOf).flatMap(({ group, rules }) => {
    const assumed = (Array.isArray(rules) ? rules : [])
      .map((rule) => isObject(rule) && rule.assumesBudget)
      .filter((tokens): tokens is number => Number.isSafeInteger(tokens) && Number(tokens) > 0);
    return assumed.length === 0 && group === 'harness' ? [PRODUCT_BUDGET] : assumed;
  });
  return budgets.length > 0 ? Math.max(...budgets) : undefined;
}

/** Says why a comparison has this budget, or that it is too small for some. No budget means each scenario's own. */
export function budgetNote(policies: readonly AnyPolicy[], budget?: number): string | undefined {
  const madeFor = madeForBudget(policies);
  if (!madeFor || (budget ?? 0) > madeFor) return undefined;
  const largest = policies.filter((policy) => madeForBudget([policy]) === madeFor).map(fieldsOf);
  const names = new Set(largest.map(({ name }) => String(name)));
  const isOne = names.size === 1;
  // The limit is our presets'. A real product's depends on its model.
  const prefix = largest.every(({ group }) => group === 'harness')
    ? `Our ${isOne ? 'imitation' : 'imitations'} of `
    : '';
  const who = names.size > MOST_NAMED ? `${names.size} of these policies` : prefix + formatList([...names]);
  const made = `${who} ${isOne ? 'was' : 'were'} made for a context limit of ${formatInteger(madeFor)} tokens`;
  return budget === madeFor
    ? `${made}, so every policy here has that limit.`
    : `${made}, and ${isOne ? 'has' : 'have'} less here, so these figures say little about ${isOne ? 'it' : 'them'}.`;
}
