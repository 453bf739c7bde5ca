import { expect, it } from 'vitest';
import { PRESET_GROUPS } from '@/components/policy/policy-groups';
import { shortlistFor, SHORTLISTS } from '@/components/policy/shortlists';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';

const idsOf = (presets: { id: string }[]) => presets.map(({ id }) => id).toSorted();
const mistakes = idsOf(PRESET_DATA.filter(({ group }) => group === 'mistake'));

it('lists every preset under More, once', () => {
  expect(idsOf(PRESET_GROUPS.flatMap(({ presets }) => presets))).toEqual(idsOf(PRESET_DATA));
});

it.each(Object.entries(SHORTLISTS))('offers five presets for a %s, and no deliberate mistake', (_, ids) => {
  expect(PRESET_DATA.filter(({ id }) => ids.includes(id) && !mistakes.includes(id))).toHaveLength(5);
});

it.each(SCENARIO_CARDS)('offers five for $id, led by the two that it contrasts', ({ id, contrast }) => {
  const ids = shortlistFor(id);
  expect(new Set(ids).size).toBe(5);
  expect(ids.slice(0, 2)).toEqual(contrast.toReversed());
});
