import { useState, type ReactNode } from 'react';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import {
  asUnsavedVersion,
  otherVersionOf,
  policyIdOf,
  useSavedPolicies,
  type PolicyChoice,
} from '@/lib/state/policy-library';
import { Field, Select } from '../ui/controls';
import { AllPolicies } from './all-policies';
import { MISTAKES } from './policy-groups';
import { SHORTLISTS } from './shortlists';

export type NamedPolicy = Exclude<PolicyChoice, string>;

/** The option for a policy whose id is taken by a saved one. */
const UNSAVED_VERSION = ' unsaved';
const MORE = ' more';

interface PolicyPickerProps {
  value: PolicyChoice;
  /** The ids of the presets that matter here. */
  shortlist?: readonly string[];
  /** A policy from a session or a link, offered beside the others. */
  own?: NamedPolicy | null;
  onChange(choice: PolicyChoice): void;
}

/** Offers a few presets and the user's own policies. The last option opens a dialog with all the rest. */
export function PolicyPicker(props: PolicyPickerProps): ReactNode {
  const { value, shortlist = SHORTLISTS.run, own, onChange } = props;
  const [showsAll, setShowsAll] = useState(false);
  const saved = useSavedPolicies((state) => state.policies);
  const others: NamedPolicy[] =
    own && ![...PRESET_DATA, ...saved].some(({ id }) => id === own.id) ? [own, ...saved] : [...saved];
  if (own && otherVersionOf(own, saved)) others.unshift({ ...asUnsavedVersion(own), id: UNSAVED_VERSION });
  const chosen = otherVersionOf(value, saved) ? UNSAVED_VERSION : policyIdOf(value);
  const presets = [...new Set([...shortlist, own?.id, chosen])]
    .flatMap((id) => PRESET_DATA.filter((preset) => preset.id === id))
    .map((preset) =>
      preset.group === MISTAKES ? { ...preset, name: `${preset.name} (a mistake)` } : preset,
    );
  const choose = (option: string): void =>
    onChange((option === UNSAVED_VERSION ? own : others.find(({ id }) => id === option)) ?? option);
  return (
    <>
      <Field label="Policy" term="policy">
        <Select
          style={{ width: 132, textOverflow: 'ellipsis' }}
          value={chosen}
          options={[[MORE, 'More policies…']]}
          onChange={(option) => (option === MORE ? setShowsAll(true) : choose(option))}
        >
          {presets.map(optionFor)}
          {others.length > 0 && <optgroup label="Yours">{others.map(optionFor)}</optgroup>}
        </Select>
      </Field>
      {showsAll && <AllPolicies chosen={[chosen]} onChoose={choose} onClose={() => setShowsAll(false)} />}
    </>
  );
}

const optionFor = ({ id, name, description }: NamedPolicy & { description?: string }): ReactNode => (
  <option key={id} value={id} title={description}>
    {name}
  </option>
);
