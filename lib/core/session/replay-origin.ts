import { z } from 'zod';
import { blockIdSchema } from './blocks';
import { priceTableSchema } from './price-schema';

const count = z.int().nonnegative();
const amount = z.number().nonnegative();

const totalsSchema = z.object({
  basis: z.enum(['counted', 'reported', 'estimated']),
  steps: count,
  peakTokens: count,
  inputTokens: count,
  cachedTokens: count,
  outputTokens: count,
  /** Read by an embeddings model. They are in the cost, and not in `inputTokens`. */
  embeddingTokens: count.optional(),
  costUsd: amount,
  /** Part of the cost is for a model with no price. Totals from an earlier release lack this and `embeddingTokens`. */
  usesReferencePrice: z.boolean().optional(),
  /** In reported totals: the calls that had no usage, if there are any. */
  unreportedCalls: count.optional(),
  /** In reported totals: output that the usage plainly leaves out. It is not in `outputTokens` or the cost. */
  missingOutput: z.object({ calls: count, tokens: count, costUsd: amount }).optional(),
  offloads: count,
  compactions: count,
  retrievals: count,
  handlesOpened: count,
});
export type Totals = z.infer<typeof totalsSchema>;

/** What a thread's reported usage says about its provider: `reported ≈ base + ratio × counted`. */
const calibrationSchema = z.object({
  base: count,
  ratio: z.number().positive(),
  /** Billed output for each token that we count. Reasoning is often billed and not recorded. */
  outputRatio: z.number().positive(),
  /** What the first call read from a cache that other sessions had filled. */
  firstHit: count,
  /** How long the harness had its prompts cached: the provider's usual time, an hour, or not at all. */
  caching: z.enum(['usual', 'hour', 'off']),
});
export type Calibration = z.infer<typeof calibrationSchema>;

const needSchema = z.object({
  text: z.string(),
  thread: z.string(),
  step: count,
  state: z.enum(['reachable', 'lost']),
  /** The block that the string came from. */
  block: blockIdSchema,
});
export type Need = z.infer<typeof needSchema>;

/** The cautious cost of some variants of the policy. */
const controlsSchema = z.object({
  /** With pointers that say nothing. */
  blindCostUsd: amount.optional(),
  /** With only the rules that `spillway wrap` can run on this session's agent and model. */
  wrap: z
    .object({ costUsd: amount, refusedRules: z.array(z.string()), bindsReasoning: z.boolean() })
    .optional(),
  /** With only the rules that act on a result as it arrives, if `wrap` could run others too. */
  onArrivalCostUsd: amount.optional(),
});
export type Controls = z.infer<typeof controlsSchema>;

/** The figures that cannot be worked out again from the what-if's own log. */
const comparisonSchema = z.object({
  recorded: totalsSchema,
  /** The log is of a cautious agent, and this is the cost of a hopeful one. An earlier release's what-if lacks it. */
  hopefulCostUsd: amount.optional(),
  /** The cost if each retrieval fetches its whole block. In an earlier release, that was the top of the range. */
  wholeBlockCostUsd: amount.optional(),
  controls: controlsSchema.optional(),
  /** The original's cost by the provider's own figures, if it has them. */
  reportedCostUsd: amount.nullable(),
  /** The original's cost by our own count, if it has no reported one. An earlier release's what-if lacks it. */
  countedCostUsd: amount.optional(),
  /** Each thread's first step that is over the budget. */
  overflows: z.array(z.object({ thread: z.string(), step: count })),
  /** How many distinct strings the agent needed, each counted under the worst state that it reached. */
  facts: z.object({ visible: count, reachable: count, lost: count }),
  /** Each use of a string that was not visible. */
  needs: z.array(needSchema),
  /** By thread: the original's calibrated size at each step. */
  recordedSizes: z.record(z.string(), z.array(count)),
  notes: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** A what-if. Its policy and budget are those of the start event. */
export const replayOriginSchema = z.object({
  type: z.literal('replay'),
  /** The original's title, and its policy's name if it ran here. */
  of: z.object({ title: z.string(), policy: z.string().nullable() }),
  keepCompactions: z.boolean(),
  calibrations: z.record(z.string(), calibrationSchema),
  /** The user's own prices for its models, copied so that later edits to the table do not change its cost. */
  prices: priceTableSchema,
  /** Absent only while the replay runs. */
  comparison: comparisonSchema.optional(),
});
export type ReplayOrigin = z.infer<typeof replayOriginSchema>;
