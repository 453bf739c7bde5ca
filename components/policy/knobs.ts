import { create } from 'zustand';
import { arrivalThreshold, withArrivalThreshold } from '@/lib/core/policy/arrival-threshold';
import type { Policy } from '@/lib/agent/policy';
import { presetById } from '@/lib/agent/presets';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import type { Rule } from '@/lib/core/policy/rules';
import { READER_NAMES } from '@/lib/core/retrieval/reader-names';
import { formatCompact, formatPercent, plural } from '@/lib/core/text/format';
import { isSamePolicy, markedIfEdited } from './edited-policy';

export interface SliderRange {
  min: number;
  max: number;
  step: number;
  format(value: number): string;
}

interface Knob {
  field: string;
  label: string;
  /** What a slider's label explains on hover or focus. */
  about?: string;
  /** Absent for a switch. */
  range?: SliderRange;
}

/** A part of a policy that can be switched on and off, with the knobs of its rule. */
export interface Stage {
  label: string;
  types: Rule['type'][];
  knobs: Knob[];
}

/**
 * The chosen policy, and the controls (knobs) changed since. The edited policy is always rebuilt from these, so moving
 * a control back restores the original exactly.
 */
export interface Knobs {
  start: Policy;
  /** The changed values. A key is a stage's label (its on/off switch), a `knobName`, `THRESHOLD` or `READERS`. */
  turned: Record<string, number | boolean | undefined>;
}

export const THRESHOLD = 'threshold';
export const READERS = 'readers';
export const knobName = (stage: Stage, field: string): string => `${stage.label}: ${field}`;

const THRESHOLDS = [
  250, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 10_000, 15_000, 20_000, 30_000, 50_000, 100_000,
];

export const inTokens = (count: number): string => `${formatCompact(count)} tokens`;

const tokens = (min: number, max: number, step: number): SliderRange => ({
  min,
  max,
  step,
  format: inTokens,
});
const share = (min: number, max: number, unit: string): SliderRange => ({
  min,
  max,
  step: 0.05,
  format: (value) => `${formatPercent(value)} ${unit}`,
});

export const STAGES: Stage[] = [
  {
    label: 'Shorten large results as they arrive',
    types: ['offload', 'truncate'],
    knobs: [
      {
        field: 'pointerTokens',
        label: 'Pointer size',
        about:
          'The most tokens in a pointer, the short text that the model gets in place of a stored result.',
        range: tokens(50, 2000, 50),
      },
      { field: 'evict', label: 'Take the original out of the window' },
    ],
  },
  {
    label: 'Move old results out of the window',
    types: ['age', 'clear'],
    knobs: [
      {
        field: 'keepNewest',
        label: 'Keep the newest',
        about: 'How many of the latest results always stay in the window.',
        range: { min: 0, max: 30, step: 1, format: (count) => plural(count, 'result') },
      },
      {
        field: 'batchTokens',
        label: 'Wait to free',
        about:
          'Old results go only once this many tokens can go together. Each removal loses the provider’s prompt cache, so a few large ones cost less than many small ones.',
        range: tokens(0, 60_000, 2000),
      },
    ],
  },
  {
    label: 'Summarise the history when the window fills',
    types: ['compact'],
    knobs: [
      {
        field: 'at',
        label: 'When it is',
        about:
          'How full the window is, as a share of the context limit, when a summary replaces the history. This is called compaction.',
        range: share(0.2, 1, 'full'),
      },
      {
        field: 'keep',
        label: 'Keep the newest',
        about: 'The latest messages stay word for word, up to this share of the context limit.',
        range: share(0, 0.5, 'of limit'),
      },
      { field: 'archive', label: 'Store the history, so that it can be read back' },
    ],
  },
];

export const ruleOf = (policy: Policy, stage: Stage): Rule | undefined =>
  policy.rules.find(({ type }) => stage.types.includes(type));

/** A stage that the policy lacks starts as the default policy has it, and takes its usual place in the order. */
function withStage(policy: Policy, stage: Stage, isOn: boolean): Policy {
  const { rules } = policy;
  if (!isOn) return { ...policy, rules: rules.filter(({ type }) => !stage.types.includes(type)) };
  if (ruleOf(policy, stage)) return policy;
  const earlier = STAGES.slice(0, STAGES.indexOf(stage)).flatMap(({ types }) => types);
  const place = rules.findLastIndex(({ type }) => earlier.includes(type)) + 1;
  return { ...policy, rules: rules.toSpliced(place, 0, ruleOf(presetById(DEFAULT_POLICY), stage)!) };
}

/** Whether the slider shows `value` at this stop. If so, the policy keeps its exact value and is not rounded. */
function isAtStop(value: number, stop: number, { min, max, step }: SliderRange): boolean {
  const stopOf = (number: number): number =>
    Math.round((Math.max(min, Math.min(max, number)) - min) / step + 1e-9);
  return stopOf(value) === stopOf(stop);
}

function withKnobs(policy: Policy, stage: Stage, turned: Knobs['turned']): Policy {
  const rule = ruleOf(policy, stage);
  if (!rule) return policy;
  const fields: Record<string, unknown> = { ...rule };
  for (const { field, range } of stage.knobs) {
    const value = turned[knobName(stage, field)];
    if (value !== undefined && !(range && isAtStop(Number(fields[field]), Number(value), range)))
      fields[field] = value;
  }
  return { ...policy, rules: policy.rules.map((other) => (other === rule ? (fields as Rule) : other)) };
}

export function policyAt({ start, turned }: Knobs, budget: number): Policy {
  let policy = start;
  for (const stage of STAGES) {
    if (turned[stage.label] !== undefined) policy = withStage(policy, stage, !!turned[stage.label]);
    policy = withKnobs(policy, stage, turned);
  }
  const { [THRESHOLD]: threshold, [READERS]: hasReaders = start.readers.length > 0 } = turned;
  if (hasReaders !== start.readers.length > 0)
    policy = { ...policy, readers: hasReaders ? [...READER_NAMES] : [] };
  return threshold === undefined ? policy : withArrivalThreshold(policy, Number(threshold), budget);
}

/** For the threshold's slider and cost curve: the policy without that slider's change, and the values to offer. */
export function thresholdScale(
  { start, turned }: Knobs,
  budget: number,
): { policy: Policy; stops: number[] } {
  const policy = policyAt({ start, turned: { ...turned, [THRESHOLD]: undefined } }, budget);
  const stops = new Set([...THRESHOLDS, arrivalThreshold(policy, budget) ?? THRESHOLDS[0]]);
  return { policy, stops: [...stops].sort((a, b) => a - b) };
}

/** A store, because the sliders and the cost curve change the same knobs. */
const useLastTurn = create<{ knobs?: Knobs; policy?: Policy }>(() => ({}));

/** The knobs behind a policy, and a function to change one. They reset if the policy was changed some other way. */
export function useKnobs(
  policy: Policy,
  budget: number,
  onChange: (policy: Policy) => void,
): [Knobs, (name: string, value: number | boolean) => void] {
  const last = useLastTurn();
  const knobs = (last.policy && isSamePolicy(last.policy, policy) && last.knobs) || {
    start: policy,
    turned: {},
  };
  function turn(name: string, value: number | boolean): void {
    const next = { ...knobs, turned: { ...knobs.turned, [name]: value } };
    const changed = markedIfEdited(policyAt(next, budget));
    useLastTurn.setState({ knobs: next, policy: changed });
    onChange(changed);
  }
  return [knobs, turn];
}
