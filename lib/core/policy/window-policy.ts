import { z } from 'zod';
import { DEFAULT_REPLY_TOKENS } from '../retrieval/reader';
import { READER_NAMES } from '../retrieval/reader-names';
import { InputError } from '../text/errors';
import { PRESET_DATA } from './preset-data';
import { ruleSchema } from './rules';

/** The part of a policy that works with any agent. `lib/agent/policy.ts` adds the abilities that need our own loop. */
export const windowPolicySchema = z.object({
  id: z.string().min(1).describe('A short name for links and the command line.'),
  name: z.string().min(1).describe('The name that is shown.'),
  description: z.string().default('').describe('A sentence or two on what it does.'),
  source: z.string().optional().describe('Where its mechanism and its figures come from.'),
  group: z
    .enum(['ours', 'baseline', 'harness', 'research', 'technique', 'mistake'])
    .optional()
    .describe("A preset's place in the list of presets."),
  readers: z
    .array(z.enum(READER_NAMES))
    .default([])
    .describe('The retrieval tools that the model is offered. With none, it cannot open a handle.'),
  changingTools: z
    .array(z.string().min(1))
    .optional()
    .describe('Tools whose name contains one of these, in any case, return facts that change.'),
  replyTokens: z
    .int()
    .min(100)
    .default(DEFAULT_REPLY_TOKENS)
    .describe("The cap on a reader's reply, in tokens."),
  rules: z.array(ruleSchema).describe('Applied in order. Each sees the window as those before it left it.'),
});
export type WindowPolicy = z.infer<typeof windowPolicySchema>;

/** A preset without its abilities. */
export const windowPresetById = (id: string): WindowPolicy =>
  windowPolicySchema.parse(findPreset(PRESET_DATA, id));

export function findPreset<Preset extends { id: string }>(presets: readonly Preset[], id: string): Preset {
  const preset = presets.find((each) => each.id === id);
  if (preset) return preset;
  throw new InputError(
    `There is no preset "${id}". The presets are: ${presets.map((each) => each.id).join(', ')}.`,
  );
}
