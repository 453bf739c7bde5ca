import { PRESET_DATA } from '@/lib/core/policy/preset-data';

export const MISTAKES = 'mistake';

const GROUPS = [
  ['ours', 'Spillway’s own', 'They store what is too large, so that the model can read it back.'],
  ['baseline', 'Simple approaches', 'The usual first answers to a full window.'],
  [
    'harness',
    'Modelled on real agents',
    'These imitate the products’ rules, and are made for a context limit of about 200,000 tokens.',
  ],
  ['technique', 'Spillway with one addition', 'Each adds one technique to the policy Spillway.'],
  ['research', 'From research papers', 'The model manages its own window.'],
  [
    MISTAKES,
    'Deliberate mistakes',
    'Each has one fault, to show what goes wrong. Do not use them for real work.',
  ],
];

export const PRESET_GROUPS = GROUPS.map(([id, name, about]) => ({
  id,
  name,
  about,
  presets: PRESET_DATA.filter(({ group }) => group === id),
}));
