import { parsePolicy } from '@/lib/agent/policy';
import { presetById } from '@/lib/agent/presets';

/** A pointer's usual size. Truncation keeps as much, so that the two cost the same. */
const SHOWN_TOKENS = 400;
const over = { tokens: 1000 };
const { readers } = presetById('spillway');

/** What the model gets in place of a large result. Nothing else differs. */
export const ARMS = {
  digest: parsePolicy({ id: 'digest', name: 'Digest', readers, rules: [{ type: 'offload', over }] }),
  blind: parsePolicy({
    id: 'blind',
    name: 'Blind pointer',
    readers,
    rules: [{ type: 'offload', over, pointer: 'bare' }],
  }),
  truncation: parsePolicy({
    id: 'truncation',
    name: 'Truncation',
    rules: [{ type: 'truncate', over, keepTokens: SHOWN_TOKENS }],
  }),
};

export const MOST_STEPS = 5;
/** The model often rambles on, so an answer that this cuts off is graded as it stands. */
export const MOST_OUTPUT_TOKENS = 100;

export interface Outcome {
  /** Whether it called a reader. */
  opened: boolean;
  /** As the server counts them, over all steps. */
  inputTokens: number;
  outputTokens: number;
  answer: string;
  transcript: string[];
}
