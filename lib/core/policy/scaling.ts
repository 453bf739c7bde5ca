import { formatInteger, formatList, formatPercent } from '../text/format';
import { isObject } from '../text/json';

/** The thresholds that scale, each with the words that say what it is. */
const THRESHOLDS = {
  overTokens: 'the trigger',
  reserveTokens: 'the reserve',
  keepTokens: 'what stays',
  keepUserTokens: 'the user messages that stay',
  batchTokens: 'the batch',
};
type Threshold = keyof typeof THRESHOLDS;
type Scalable = { type: string; assumesBudget?: number } & { [Name in Threshold]?: number };

const thresholdsOf = (rule: Scalable): Threshold[] =>
  (Object.keys(THRESHOLDS) as Threshold[]).filter((name) => rule[name]);

const scaleOf = ({ assumesBudget }: Scalable, budget: number): number =>
  assumesBudget ? Math.min(1, budget / assumesBudget) : 1;

/** The rule as it acts under a budget. */
export function scaleRule<Rule extends Scalable>(rule: Rule, budget: number): Rule {
  const scale = scaleOf(rule, budget);
  if (scale === 1) return rule;
  const scaled = thresholdsOf(rule).map((name) => [name, Math.round(rule[name]! * scale)]);
  return { ...rule, ...Object.fromEntries(scaled) };
}

/** A sentence that says how a budget changes a rule's thresholds, if it does. */
export function scalingNote(rule: Scalable, budget: number): string | undefined {
  const scaled = scaleRule(rule, budget);
  const changes = thresholdsOf(rule)
    .filter((name) => scaled[name] !== rule[name])
    .map(
      (name) =>
        `${THRESHOLDS[name]} from ${formatInteger(rule[name]!)} to ${formatInteger(scaled[name]!)} tokens`,
    );
  if (changes.length === 0) return undefined;
  const share = `${formatPercent(scaleOf(rule, budget))} of the ${formatInteger(rule.assumesBudget!)} tokens`;
  return `The context limit is ${share} that the ${rule.type} rule assumes, which scales ${formatList(changes)}.`;
}

/** One sentence for each rule that the budget scales. */
export const scalingNotes = ({ rules }: { rules: readonly Scalable[] }, budget: number): string[] =>
  rules.flatMap((rule) => scalingNote(rule, budget) ?? []);

/** The share of the budget at which a policy's first compaction rule acts, if it has one. */
export function compactionShare(
  { rules }: { rules: readonly (Scalable & { at?: number })[] },
  budget: number,
): number | undefined {
  const rule = rules.find(({ type }) => type === 'compact');
  return rule?.at && Math.max(0, rule.at - (scaleRule(rule, budget).reserveTokens ?? 0) / budget);
}

const isShare = (value: unknown): value is number => typeof value === 'number' && value > 0 && value <= 1;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/**
 * The shares of the budget at which a logged policy compacts, and reminds the model. A log may hold any JSON there.
 * It is read without the policy's schema, which takes longer to load than the whole timeline.
 */
export function markedShares(policy: unknown, budget: number): { trigger?: number; reminders?: number[] } {
  if (!isObject(policy)) return {};
  const rules = listOf(policy.rules).filter(isObject) as { type: string }[];
  const trigger = compactionShare({ rules }, budget);
  return {
    trigger: isShare(trigger) ? trigger : undefined,
    reminders: isObject(policy.contextTools)
      ? listOf(policy.contextTools.remindAt).filter(isShare)
      : undefined,
  };
}
