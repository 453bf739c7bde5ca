import { useState, type ComponentProps, type ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/session/model-names';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import { isFromOtherAgent } from '@/lib/core/session/other-agents';
import type { Session } from '@/lib/core/session/session';
import { agentFor, choiceForModel, useAgentSettings, type ModelEntry } from '@/lib/state/agent-settings';
import { otherVersionOf, useSavedPolicies, type PolicyChoice } from '@/lib/state/policy-library';
import type { RunSettings } from '@/lib/state/session-store';
import { formatCompact } from '@/lib/core/text/format';
import { PolicyPicker, type NamedPolicy } from '../policy/policy-picker';
import { shortlistFor } from '../policy/shortlists';
import { Field, Select } from '../ui/controls';
import { NumberInput } from '../ui/number-input';

export const BUDGETS = [4000, 8000, 16_000, 32_000, 64_000, 128_000, 200_000, 1_000_000];

export function BudgetField({
  value,
  own,
  onChange,
}: {
  value: number;
  own: number;
  onChange(tokens: number): void;
}): ReactNode {
  const budgets = [...new Set([...BUDGETS, own, value])].sort((a, b) => a - b);
  return (
    <Field label="Budget">
      <Select
        value={value}
        options={budgets.map((tokens) => [String(tokens), formatCompact(tokens)])}
        onChange={(tokens) => onChange(Number(tokens))}
      />
    </Field>
  );
}

export function SeedField(props: ComponentProps<typeof NumberInput>): ReactNode {
  return (
    <Field label="Seed">
      <NumberInput required min={0} max={999_999_999} style={{ width: 68 }} {...props} />
    </Field>
  );
}

/** The models in the settings that have both a name and a valid address. */
export const useUsableModels = (): ModelEntry[] =>
  useAgentSettings((state) => state.models).filter(({ model, baseUrl }) => model && URL.canParse(baseUrl));

/** Shown only if there is a model to choose. */
export function ModelField({ value, onChange }: { value: string; onChange(id: string): void }): ReactNode {
  const models = useUsableModels();
  if (models.length === 0) return null;
  const options = models.map(({ id, model: name, baseUrl }): [string, string] => {
    const hasNamesake = models.some((other) => other.id !== id && other.model === name);
    return [id, hasNamesake ? `${name} at ${new URL(baseUrl).host}` : name];
  });
  return (
    <Field label="Model">
      <Select
        style={{ width: 118 }}
        value={value}
        options={[[BUILT_IN, 'Built-in agent'], ...options]}
        onChange={onChange}
      />
    </Field>
  );
}

interface StartingSettings {
  budget: number;
  origin?: Session['start']['origin'];
  policy?: NamedPolicy | null;
  model?: string | null;
  prefersOwnModel?: boolean;
}

/** The pickers that every way of starting a run has, and a function that reads them. */
export function useRunSettings(start: StartingSettings): [ReactNode, () => RunSettings] {
  const models = useUsableModels();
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
  const [chosen, setChosen] = useState(
    choiceForModel(start.model) ?? (start.prefersOwnModel ? models[0]?.id : BUILT_IN),
  );
  const model = models.find(({ id }) => id === chosen)?.id ?? BUILT_IN;
  const shortlist = shortlistFor(start.origin?.type === 'scenario' ? start.origin.scenario : undefined);
  const fields = (
    <>
      <ModelField value={model} onChange={setChosen} />
      <PolicyPicker value={policy} shortlist={shortlist} own={start.policy} onChange={setPolicy} />
      <BudgetField value={budget} own={start.budget} onChange={setBudget} />
    </>
  );
  return [fields, () => ({ policy, budget, agent: agentFor(model) })];
}

/** Settings for a run that continues a session. An imported session defaults to a real model, if there is one. */
export const useSettingsFrom = ({ start, budget }: Session): ReturnType<typeof useRunSettings> =>
  useRunSettings({ ...start, budget: budget.tokens, prefersOwnModel: isFromOtherAgent(start) });
