import { useState, type ComponentProps, type ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/session/model-names';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import { DEFAULT_BUDGET } from '@/lib/core/session/defaults';
import { isFromOtherAgent } from '@/lib/core/session/other-agents';
import type { Session } from '@/lib/core/session/session';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import {
  agentFor,
  choiceForModel,
  isFreeChoice,
  realModelChoice,
  serverModelChoice,
  useKnownChoice,
} from '@/lib/state/agent-settings';
import { otherVersionOf, useSavedPolicies, type PolicyChoice } from '@/lib/state/policy-library';
import type { RunSettings } from '@/lib/state/session-store';
import { formatTokens } from '@/lib/core/text/format';
import { ModelPicker } from '../models/model-picker';
import { PolicyPicker, type NamedPolicy } from '../policy/policy-picker';
import { shortlistFor } from '../policy/shortlists';
import { Field, Select } from '../ui/controls';
import { NumberInput } from '../ui/number-input';

export const BUDGETS = [4000, 8000, 16_000, 32_000, 64_000, 128_000, 200_000, 1_000_000];

export function BudgetField({
  value,
  own,
  isOwnFitted,
  onChange,
}: {
  value: number;
  own: number;
  /** The run will lower `own` to what its model can hold, so that figure would mislead. */
  isOwnFitted?: boolean;
  onChange(tokens: number): void;
}): ReactNode {
  const budgets = [...new Set([...BUDGETS, own, value])].sort((a, b) => a - b);
  return (
    <Field label="Context limit" term="context-limit">
      <Select
        value={value}
        options={budgets.map((tokens) => [
          String(tokens),
          isOwnFitted && tokens === own ? 'Automatic' : formatTokens(tokens),
        ])}
        onChange={(tokens) => onChange(Number(tokens))}
      />
    </Field>
  );
}

export function SeedField(props: ComponentProps<typeof NumberInput>): ReactNode {
  return (
    <Field label="Seed" term="seed">
      <NumberInput required min={0} max={999_999_999} style={{ width: 68 }} {...props} />
    </Field>
  );
}

interface StartingSettings {
  budget: number;
  origin?: Session['start']['origin'];
  policy?: NamedPolicy | null;
  model?: string | null;
  /** Starts on a model on a server, if there is one. */
  prefersOwnModel?: boolean;
  /** Starts on a language model, even if that must be downloaded. */
  needsRealModel?: boolean;
}

function firstModelOf({ model, prefersOwnModel, needsRealModel }: StartingSettings): string | undefined {
  if (needsRealModel) return realModelChoice();
  return choiceForModel(model) ?? (prefersOwnModel ? serverModelChoice() : BUILT_IN);
}

/** The pickers that every way of starting a run has, and a function that reads them. */
export function useRunSettings(start: StartingSettings): [ReactNode, () => RunSettings] {
  const saved = useSavedPolicies((state) => state.policies);
  const [picked = start.policy ?? DEFAULT_POLICY, setPicked] = useState<PolicyChoice>();
  const [keepsOwn, setKeepsOwn] = useState(false);
  // A saved policy runs as it was last saved, unless the user picks the session's own version.
  const policy = (!keepsOwn && otherVersionOf(picked, saved)) || picked;
  function setPolicy(choice: PolicyChoice): void {
    setPicked(choice);
    setKeepsOwn(choice === start.policy);
  }
  const [budget, setBudget] = useState(start.budget);
  const [chosen, setChosen] = useState<string>();
  const model = useKnownChoice(() => chosen ?? firstModelOf(start)) ?? BUILT_IN;
  const scenario = start.origin?.type === 'scenario' ? start.origin.scenario : undefined;
  const shortlist = shortlistFor(scenario);
  const usualBudget = SCENARIO_CARDS.find(({ id }) => id === scenario)?.budget ?? DEFAULT_BUDGET;
  const isFitted = model !== BUILT_IN && isFreeChoice(model) && start.budget === usualBudget;
  const fields = (
    <>
      <ModelPicker value={model} onChange={setChosen} />
      <PolicyPicker value={policy} shortlist={shortlist} own={start.policy} onChange={setPolicy} />
      <BudgetField value={budget} own={start.budget} isOwnFitted={isFitted} onChange={setBudget} />
    </>
  );
  return [fields, () => ({ policy, budget, agent: agentFor(model) })];
}

/** Settings for a run that continues a session. An imported session defaults to a real model, if there is one. */
export const useSettingsFrom = (
  { start, budget }: Session,
  needsRealModel?: boolean,
): ReturnType<typeof useRunSettings> =>
  useRunSettings({
    ...start,
    budget: budget.tokens,
    prefersOwnModel: isFromOtherAgent(start),
    needsRealModel,
  });
