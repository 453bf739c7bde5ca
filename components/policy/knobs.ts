import type { Policy } from '@/lib/policy/policy';
import { presetById } from '@/lib/policy/presets';
import { DEFAULT_POLICY } from '@/lib/policy/preset-data';
import type { Rule } from '@/lib/policy/rules';
import { formatCompact, formatInteger, formatPercent } from '@/lib/text/format';

export interface SliderRange {
  min: number;
  max: number;
  step: number;
  format(value: number): string;
}

interface Knob {
  field: string;
  label: string;
  /** Absent for a switch. */
  range?: SliderRange;
}

/** A part of a policy that can be switched on and off, with the knobs of its rule. */
export interface Stage {
  label: string;
  types: Rule['type'][];
  knobs: Knob[];
}

const tokens = (min: number, max: number, step: number): SliderRange => ({
  min,
  max,
  step,
  format: formatCompact,
});
const share = (min: number, max: number): SliderRange => ({ min, max, step: 0.05, format: formatPercent });

export const STAGES: Stage[] = [
  {
    label: 'Shorten large results as they arrive',
    types: ['offload', 'truncate'],
    knobs: [
      { field: 'pointerTokens', label: 'Pointer size', range: tokens(50, 2000, 50) },
      { field: 'evict', label: 'Take the original out of the window' },
    ],
  },
  {
    label: 'Age old results out',
    types: ['age', 'clear'],
    knobs: [
      {
        field: 'keepNewest',
        label: 'Keep the newest',
        range: { min: 0, max: 30, step: 1, format: formatInteger },
      },
      { field: 'batchTokens', label: 'In batches of', range: tokens(0, 60_000, 2000) },
    ],
  },
  {
    label: 'Compact when the window fills',
    types: ['compact'],
    knobs: [
      { field: 'at', label: 'At', range: share(0.2, 1) },
      { field: 'keep', label: 'Keep the newest', range: share(0, 0.5) },
      { field: 'archive', label: 'Archive what is removed' },
    ],
  },
];

export const ruleOf = (policy: Policy, stage: Stage): Rule | undefined =>
  policy.rules.find(({ type }) => stage.types.includes(type));

export const withField = (policy: Policy, rule: Rule, field: string, value: unknown): Policy => ({
  ...policy,
  rules: policy.rules.map((other) => (other === rule ? { ...rule, [field]: value } : other)),
});

/** A stage that is switched on starts as the default policy has it, and takes its usual place in the order. */
export function withStage(policy: Policy, stage: Stage, isOn: boolean): Policy {
  const others = policy.rules.filter(({ type }) => !stage.types.includes(type));
  if (!isOn) return { ...policy, rules: others };
  const earlier = STAGES.slice(0, STAGES.indexOf(stage)).flatMap(({ types }) => types);
  const place = others.findLastIndex(({ type }) => earlier.includes(type)) + 1;
  return { ...policy, rules: others.toSpliced(place, 0, ruleOf(presetById(DEFAULT_POLICY), stage)!) };
}
