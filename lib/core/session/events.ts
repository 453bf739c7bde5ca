import { z } from 'zod';
import { payloadIdSchema } from '../payload/store';
import { ENCODINGS } from '../tokens/encodings';
import { attachmentSchema, blockIdSchema, blockSchema, handleSchema } from './blocks';
import { priceSchema } from './price-schema';
import { replayOriginSchema } from './replay-origin';

export { FORMAT_VERSION, MAIN_THREAD } from './defaults';

const count = z.int().nonnegative();

/** As the provider reported it. `input` is the whole request, cache reads and writes included. */
const usageSchema = z.object({
  input: count,
  output: count,
  cacheRead: count.optional(),
  cacheWrite: count.optional(),
  /** The part of `cacheWrite` that was cached for an hour, at a higher price. */
  cacheWriteHour: count.optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** What is needed, besides the window, to build the request of a live step again. It holds no key or address. */
const sentSchema = z.object({
  /** One of `PROVIDERS` in lib/wire. */
  api: z.string(),
  /** With `isAdaptive`, the model decides how long to reason, and `tokens` only raises its output limit. */
  thinking: z.object({ tokens: z.number(), isAdaptive: z.boolean() }).optional(),
  /** As given to the AI SDK, which for Anthropic adds the thinking budget to it. */
  maxOutputTokens: z.number().optional(),
  /** Reasoning that the server had refused before, by its position among the request's reasoning, from 0. */
  omittedReasoning: z.array(count).optional(),
  /** The tools went as text, with a schema for the response: see lib/wire/guided.ts. */
  guided: z.object({ isSmall: z.literal(true).optional(), mustCall: z.literal(true).optional() }).optional(),
  /** Of the request's body. It shows whether a later version still builds the same one. */
  sha256: z.string(),
  /** How long the model took to read the request's new tokens, and to write, if its runtime says. */
  timing: z.object({ readMs: count, writeMs: count }).optional(),
});
export type Sent = z.infer<typeof sentSchema>;

/** The body of another program's request, exactly as it went to the provider, kept as its changes from the last one. */
const recordedRequestSchema = z.object({
  /** One of `PROVIDERS` in lib/wire. */
  api: z.string(),
  /** In order: `[start, length]` in the thread's previous recorded body, or the length of the next bytes of `added`. */
  parts: z.array(z.union([count, z.tuple([count, count])])),
  added: payloadIdSchema,
  /** It held a key for a remote tool server, which was left out. */
  redacted: z.literal(true).optional(),
});
export type RecordedRequest = z.infer<typeof recordedRequestSchema>;

const budgetSchema = z.object({
  tokens: z.int().positive(),
  source: z.enum(['default', 'user', 'scenario', 'file', 'model', 'server']),
});
export type Budget = z.infer<typeof budgetSchema>;

export type Attachment = z.infer<typeof attachmentSchema>;

/** The counts for a whole transcript file, by its own format's rules. */
const fileCountsSchema = z.object({
  modelCalls: count.nullable(),
  toolCalls: count.nullable(),
  toolResults: count.nullable(),
  compactions: count.nullable(),
  peakReportedInputTokens: count.nullable(),
  largestToolResultChars: count.nullable(),
});
export type FileCounts = z.infer<typeof fileCountsSchema>;

const importedFileSchema = z.object({
  name: z.string(),
  format: z.string(),
  counts: fileCountsSchema,
  skipped: z.array(z.object({ line: count, reason: z.string() })),
  /** How many records there were of each type that the importer does not know. */
  unknown: z.record(z.string(), count),
  /** A sentence that names other files which this one refers to, and which were not opened with it. */
  lacks: z.string().optional(),
});
export type ImportedFile = z.infer<typeof importedFileSchema>;

const originSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('scenario'), scenario: z.string(), seed: z.int() }),
  z.object({ type: z.literal('task'), task: z.string(), attachments: z.array(attachmentSchema) }),
  z.object({
    type: z.literal('import'),
    format: z.string(),
    /** The main transcript first. */
    files: z.array(importedFileSchema),
    /** Files that were opened with these and not used. Each reason is a sentence that names its file. */
    ignored: z.array(z.object({ name: z.string(), reason: z.string() })).optional(),
    /** Saved from the invented example that earlier releases had, and not recorded from an agent. */
    generated: z.literal(true).optional(),
  }),
  // Another program's agent, recorded while it ran.
  z.object({
    type: z.literal('live'),
    /** Such as `claude` or `codex`. Empty if it is not known. */
    agent: z.string(),
    via: z.enum(['gateway', 'library', 'mcp', 'exec', 'hook']),
    /** The folder that the agent worked in, where that is known. */
    project: z.string().optional(),
    /** Chosen at random to run with no policy, so that a saving can be measured against it. */
    heldOut: z.literal(true).optional(),
  }),
  replayOriginSchema,
]);
export type Origin = z.infer<typeof originSchema>;

const changeSchema = z.object({
  remove: z.array(blockIdSchema),
  insert: z.array(blockSchema),
  /** Where `insert` goes. By default, where the first of `remove` was, or else at the end. */
  before: blockIdSchema.optional(),
});
export type Change = z.infer<typeof changeSchema>;

const editSchema = z.object({
  move: z.enum(['offload', 'truncate', 'age', 'clear', 'compact', 'rewrite']),
  by: z.enum(['harness', 'policy', 'model', 'user']),
  why: z.string(),
  changes: z.array(changeSchema),
  /** The model call that wrote a summary. It adds tokens and cost, but no step. */
  summaryCall: z.object({ usage: usageSchema, reported: z.boolean() }).optional(),
});
export type Edit = z.infer<typeof editSchema>;

/** With `unanswered`, the agent replied, but only to say that it cannot answer. */
const STOP_REASONS = [
  'answered',
  'unanswered',
  'overflow',
  'step-limit',
  'no-progress',
  'cancelled',
  'error',
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

const capSchema = z.enum(['tokens', 'costUsd']);
export type Cap = z.infer<typeof capSchema>;

const gradeSchema = z.object({
  passed: z.boolean(),
  checks: z.array(z.object({ label: z.string(), expected: z.string(), passed: z.boolean() })),
});
export type Grade = z.infer<typeof gradeSchema>;

const stamp = {
  thread: z.string(),
  /** Milliseconds since 1970, or null where a transcript has no times. */
  time: z.number().min(-8.64e15).max(8.64e15).nullable(),
};

export const eventSchema = z.discriminatedUnion('type', [
  // First in every log. It opens the main thread.
  z.object({
    ...stamp,
    type: z.literal('start'),
    title: z.string(),
    origin: originSchema,
    encoding: z.enum(ENCODINGS),
    budget: budgetSchema,
    model: z.string().nullable(),
    /** The whole policy, so that the log does not depend on today's presets. Null if recorded elsewhere. */
    policy: z.looseObject({ id: z.string(), name: z.string() }).nullable(),
    forkedFrom: z.object({ session: z.string(), thread: z.string(), step: count }).optional(),
    /** The session whose summary it starts from, and how many steps that had made. */
    restartedFrom: z.object({ session: z.string(), step: count }).optional(),
  }),
  z.object({
    ...stamp,
    type: z.literal('thread'),
    title: z.string(),
    /** The call that started it, where that is known. */
    startedBy: blockIdSchema.optional(),
  }),
  z.object({ ...stamp, type: z.literal('budget'), budget: budgetSchema }),
  z.object({ ...stamp, type: z.literal('action'), block: blockSchema }),
  // A model call. Its request is the window as it stands; its response is the actions that follow.
  z.object({
    ...stamp,
    type: z.literal('step'),
    model: z.string().optional(),
    usage: usageSchema.optional(),
    /**
     * The model's list price at the time, or null if its host had none. It applies until the price or model
     * changes.
     */
    price: priceSchema.nullish(),
    /** Only when Spillway itself sent the request to a server. */
    sent: sentSchema.optional(),
    /** Only when the request passed through the gateway. */
    request: recordedRequestSchema.optional(),
    /** The window was over the budget, so no call was made. */
    refused: z.literal(true).optional(),
    /** In a what-if: it only called readers that the policy would not have needed, so no call is made. */
    skipped: z.literal(true).optional(),
  }),
  // A model call that was paid for, and whose response was not used. It adds tokens and cost, but no step.
  z.object({
    ...stamp,
    type: z.literal('discarded'),
    model: z.string(),
    usage: usageSchema,
    price: priceSchema.optional(),
  }),
  // A transcript says that the user stopped the agent during its last step.
  z.object({ ...stamp, type: z.literal('interruption') }),
  z.object({ ...stamp, type: z.literal('handle'), handle: handleSchema }),
  // The handle no longer opens. Its payload stays, for the user to inspect.
  z.object({
    ...stamp,
    type: z.literal('expire'),
    handle: z.string(),
    by: z.enum(['policy', 'user']),
    why: z.string(),
  }),
  z.object({ ...stamp, type: z.literal('edit'), edit: editSchema }),
  z.object({
    ...stamp,
    type: z.literal('stop'),
    reason: z.enum(STOP_REASONS),
    detail: z.string().optional(),
    /** With `step-limit`: the user's cap on tokens or cost ended the run, so the policy is not at fault. */
    cap: capSchema.optional(),
    grade: gradeSchema.optional(),
  }),
]);
export type SessionEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;
export type SessionSettings = Omit<EventOf<'start'>, 'type' | 'thread' | 'time'>;
