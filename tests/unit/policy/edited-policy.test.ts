import { expect, it } from 'vitest';
import { markedIfEdited } from '@/components/policy/edited-policy';
import { presetById } from '@/lib/agent/presets';
import { savePolicy } from '@/lib/state/policy-library';

const truncate = presetById('truncate');

it("an edited preset drops the description, which states the preset's figures", () => {
  expect(markedIfEdited(truncate).description).toContain('10,000 tokens');
  expect(markedIfEdited({ ...truncate, rules: [] }).description).toBe('An edited copy of Truncate.');
});

it("an edit keeps a description that is the user's own", () => {
  const described = { ...truncate, description: 'For our logs.' };
  for (const policy of [described, savePolicy(described, 'Ours')]) {
    expect(markedIfEdited({ ...policy, rules: [] }).description).toBe('For our logs.');
  }
});
