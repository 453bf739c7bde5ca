import { z } from 'zod';
import { contentSchema, measuredSchema } from '../payload/content';
import { priceSchema } from './price-schema';

/** Unique within a session, across its threads. */
export const blockIdSchema = z.int().positive();
export type BlockId = z.infer<typeof blockIdSchema>;

export const attachmentSchema = measuredSchema.extend({ name: z.string() });

/**
 * What a provider wants back with a block: its signature, or the whole of the reasoning, as Anthropic's
 * `redacted` data, OpenAI's `encrypted` content or the JSON of OpenRouter's `details`.
 */
const sealSchema = z.object({
  type: z.enum(['signature', 'redacted', 'encrypted', 'details']),
  data: z.string(),
});
export type Seal = z.infer<typeof sealSchema>;

const opaqueSchema = z.object({
  type: z.enum(['image', 'file', 'encrypted']),
  bytes: z.number(),
  /** On an image whose bytes a transcript held: where they are. */
  content: contentSchema.optional(),
});

const MEMORY_TIERS = ['scratchpad', 'file', 'knowledge', 'shared'] as const;

export const blockSchema = measuredSchema.extend({
  id: blockIdSchema,
  /** The text of a `tools` block is a JSON list of definitions; that of a `call`, its arguments. */
  kind: z.enum(['system', 'tools', 'user', 'assistant', 'reasoning', 'call', 'result', 'summary']),
  label: z.string(),
  /** Edits may not remove it, unless they were recorded from a transcript's harness. */
  pinned: z.literal(true).optional(),
  /** On calls and results. They are joined by `pair`, since providers' ids can repeat. */
  call: z.object({ pair: blockIdSchema, id: z.string(), tool: z.string() }).optional(),
  failed: z.literal(true).optional(),
  seal: sealSchema.optional(),
  /** On a model's text that was cut off or refused, and so is no answer. */
  unfinished: z.literal(true).optional(),
  /** On a user's message that is not one of the task's own questions, with the files that it brought. */
  followUp: z.literal(true).optional(),
  attachments: z.array(attachmentSchema).optional(),
  /** Set when the block replaces a longer text. */
  form: z.enum(['pointer', 'reference', 'truncated', 'cleared']).optional(),
  /** The handles that its text names. */
  handles: z.array(z.string()).optional(),
  /** On a reader's reply: the handle it opened, if any, and the byte ranges it showed. */
  retrieval: z
    .object({ handle: z.string().optional(), ranges: z.array(z.tuple([z.number(), z.number()])) })
    .optional(),
  /** On a search's reply: what an embeddings model read for it, and that model's list price. */
  embedding: z
    .object({ model: z.string(), tokens: z.int().nonnegative(), price: priceSchema.optional() })
    .optional(),
  /** On a block that holds a note from memory. The window shows the note's newest version. */
  memory: z
    .object({ tier: z.enum(MEMORY_TIERS), name: z.string(), version: z.int().nonnegative().optional() })
    .optional(),
  /** On a snapshot of data that can change: when it was taken, in milliseconds since 1970. */
  asOf: z.number().optional(),
  /** On a message that the harness wrote, such as a warning that the window is filling. Nobody answers it. */
  reminder: z.literal(true).optional(),
  /** In a what-if: the call or reply of a retrieval that the agent would have needed. Its size is assumed. */
  estimated: z.literal(true).optional(),
  /** Parts that the model got but that are not text, and are never counted as text. */
  opaque: z.array(opaqueSchema).optional(),
});
export type Block = z.infer<typeof blockSchema>;
export type BlockKind = Block['kind'];
export type BlockDraft = Omit<Block, 'id'>;

export const handleSchema = measuredSchema.extend({
  /** Such as `h_7f3a`. */
  name: z.string(),
  /** A few words for its lane on the timeline. */
  title: z.string(),
  /** What produced the payload, such as `get_events(namespace=shop)`. */
  source: z.string(),
  /** The block that it holds. An archive of compacted history holds many, and names none. */
  block: blockIdSchema.optional(),
  /** The file in which a recorded harness saved it. */
  path: z.string().optional(),
  /** The sub-agent's thread whose transcript it holds. */
  transcriptOf: z.string().optional(),
  /** Copied from the previous session by a restart. */
  inherited: z.literal(true).optional(),
  /** On an inherited handle: the `asOf` of the block that it held. */
  asOf: z.number().optional(),
});
export type Handle = z.infer<typeof handleSchema>;

export const isArchive = ({ block, path, transcriptOf, inherited }: Handle): boolean =>
  block === undefined && path === undefined && transcriptOf === undefined && !inherited;

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}
