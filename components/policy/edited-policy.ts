import { parsePolicy, type Policy } from '@/lib/agent/policy';
import { presetById } from '@/lib/agent/presets';
import { isPresetId, savedUnder, useSavedPolicies } from '@/lib/state/policy-library';

const EDITED = ', edited';

const editedId = ({ id }: Policy): string => `${id}-edited`;

/** Parsing puts the fields in one order. */
export const isSamePolicy = (a: Policy, b: Policy): boolean =>
  JSON.stringify(parsePolicy(a)) === JSON.stringify(parsePolicy(b));

/** Gives an edited preset or saved policy a new id and name, so that it is not mistaken for the original. */
export function markedIfEdited(policy: Policy): Policy {
  const original = isPresetId(policy.id)
    ? presetById(policy.id)
    : useSavedPolicies.getState().policies.find(({ id }) => id === policy.id);
  if (!original || isSamePolicy(original, policy)) return policy;
  const { group: _, ...fields } = policy;
  // A preset's description states its figures, which may no longer hold.
  const isStale = isPresetId(policy.id) && policy.description === original.description;
  return {
    ...fields,
    description: isStale ? `An edited copy of ${original.name}.` : policy.description,
    id: editedId(policy),
    name: policy.name === original.name ? policy.name + EDITED : policy.name,
  };
}

/** Whether a policy is a preset in all but its wording, as is one in a session that an earlier release saved. */
export function worksAsPreset(policy: Policy): boolean {
  if (!isPresetId(policy.id)) return false;
  const preset = presetById(policy.id);
  const { name, description, source, group } = preset;
  return isSamePolicy(preset, { ...policy, name, description, source, group });
}

/** The name to suggest when saving. For an edited saved policy it is the original's, so that saving replaces it. */
export function nameToSaveAs({ name }: Policy): string {
  return useSavedPolicies.getState().policies.find((saved) => saved.name + EDITED === name)?.name ?? name;
}

/** Another policy that saving under `name` would overwrite. Updating a policy under its own name does not count. */
export function otherPolicyUnder(name: string, policy: Policy): Policy | undefined {
  const saved = savedUnder(name);
  const isOwn = saved?.name === name && [saved.id, editedId(saved)].includes(policy.id);
  return isOwn ? undefined : saved;
}
