// The part of a policy file that switches abilities on. Only our own loop can act on it.
import { z } from 'zod';
import { shareSchema } from '../../core/policy/rules/sizes';

export const CONTEXT_TOOL_NAMES = [
  'view_context',
  'edit_context',
  'compact',
  'rewrite_state',
  'hide_fragment',
  'restore_fragment',
  'branch',
  'return',
  'run_code_with_model',
] as const;
export type ContextToolName = (typeof CONTEXT_TOOL_NAMES)[number];

/** Each of these tools is useless without the other. */
const NEEDS: Partial<Record<ContextToolName, ContextToolName>> = {
  edit_context: 'view_context',
  hide_fragment: 'view_context',
  restore_fragment: 'hide_fragment',
  branch: 'return',
  return: 'branch',
};

export const contextToolsSchema = z
  .strictObject({
    tools: z
      .array(z.enum(CONTEXT_TOOL_NAMES))
      .default([])
      .describe('The tools with which the model manages its own window.'),
    remindAt: z
      .array(shareSchema)
      .default([])
      .describe(
        'The model is told as the window passes each of these shares of the context limit, from 0 to 1.',
      ),
    keepSteps: z.int().nonnegative().default(0).describe('How many of the newest steps `compact` leaves.'),
  })
  .superRefine(({ tools }, context) => {
    for (const tool of tools) {
      const needed = NEEDS[tool];
      if (needed && !tools.includes(needed)) {
        context.addIssue({ code: 'custom', path: ['tools'], message: `${tool} needs ${needed} as well` });
      }
    }
  })
  .describe('Hands the window to the model: its calls propose edits, which are checked like any other.');
export type ContextToolSettings = z.infer<typeof contextToolsSchema>;

const scratchpadSchema = z.strictObject({
  maxTokens: z.int().min(50).default(1000).describe('The limit of its text, in tokens.'),
});

const filesSchema = z.strictObject({
  maxTokens: z
    .int()
    .min(50)
    .default(2000)
    .describe(
      'The room for all the files together, in tokens. One that does not fit is shown as an outline.',
    ),
  write: z.boolean().default(false).describe('The model gets write_memory, to write them.'),
  reread: z.boolean().default(false).describe('They are read in again after each compaction.'),
});

export const memorySchema = z
  .strictObject({
    scratchpad: scratchpadSchema
      .optional()
      .describe('Notes that survive compaction and end with the session, with think and write_scratchpad.'),
    files: filesSchema.optional().describe('Memory files, such as AGENTS.md, are read in at the start.'),
    knowledge: z
      .boolean()
      .optional()
      .describe('The model gets search_knowledge, if the knowledge base has any documents.'),
  })
  .describe('What the agent remembers outside its history.');

export type FilesPolicy = z.infer<typeof filesSchema>;

export const subAgentsSchema = z
  .strictObject({
    answerTokens: z
      .int()
      .min(20)
      .default(300)
      .describe("The cap on a sub-agent's answer, in tokens. The rest is behind its transcript's handle."),
    atOnce: z.int().min(1).max(16).default(8).describe('How many sub-agents one call may start.'),
    steps: z.int().min(1).default(40).describe('A sub-agent is stopped after this many steps.'),
    depth: z.int().min(1).max(3).default(1).describe('At 1, sub-agents cannot start their own.'),
  })
  .describe('The model can hand tasks to sub-agents, each with a window of its own under this policy.');
export type SubAgentSettings = z.infer<typeof subAgentsSchema>;

export const sharedNotesSchema = z
  .strictObject({
    writes: z
      .enum(['compare-and-set', 'last-writer-wins'])
      .default('compare-and-set')
      .describe(
        'Whether a write is refused if the note has changed since it was read, or replaces it anyway.',
      ),
  })
  .describe('The model can read and write notes that all threads, and other sessions, share.');

export const loadoutSchema = z
  .strictObject({
    names: z
      .boolean()
      .default(true)
      .describe("The window lists the tools' names. Otherwise, the model must search to learn of any."),
  })
  .describe(
    "The definitions of the task's and MCP tools stay outside the window until the model loads them.",
  );
