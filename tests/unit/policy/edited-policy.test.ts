import { expect, it } from 'vitest';
import { markedIfEdited, worksAsPreset } from '@/components/policy/edited-policy';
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

it('knows a preset under its earlier wording, and not under other rules', () => {
  const saved = { ...presetById('masking'), name: 'Masking', description: 'An earlier description.' };
  expect(worksAsPreset(saved)).toBe(true);
  expect(worksAsPreset({ ...saved, rules: [] })).toBe(false);
  expect(worksAsPreset({ ...saved, id: 'mine' })).toBe(false);
});
