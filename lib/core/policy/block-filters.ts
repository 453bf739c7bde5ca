import { z } from 'zod';
import { isReaderName } from '../retrieval/reader-names';
import type { Block } from '../session/blocks';

/** Whether a rule may replace the block with something shorter. A replacement is never replaced again. */
export const isMovable = (block: Block): boolean =>
  !block.pinned && !block.form && block.content.type !== 'missing';

/** Readers cap their replies, so a longer result holds something else, even if its call names a reader. */
export const LONGEST_REPLY_TOKENS = 25_000;

/**
 * Whether the block is a reader's reply. That includes `list_handles`, although it reads no payload. Many agents have a
 * `run_code` of their own, so that name alone says nothing.
 */
export function isReply({ kind, retrieval, call, tokens }: Block): boolean {
  const tool = call?.tool ?? '';
  const looksLikeOne = isReaderName(tool) && tool !== 'run_code' && tokens <= LONGEST_REPLY_TOKENS;
  return kind === 'result' && (retrieval !== undefined || looksLikeOne);
}

/** Excludes readers' replies: they are capped already, and offloading one would make the model ask for it again. */
export const isToolOutput = (block: Block): boolean =>
  block.kind === 'result' && !isReply(block) && isMovable(block);

const toolFilterSchema = z
  .array(z.string().min(1))
  .optional()
  .describe('Only tools whose name contains one of these, in any case. By default, all tools.');

/** The fields with which a rule chooses its tools. */
export const toolChoiceShape = {
  tools: toolFilterSchema,
  exceptTools: z
    .array(z.string().min(1))
    .optional()
    .describe('But not the tools that have exactly one of these names, in any case.'),
};

export function isChosen(block: Block, rule: { tools?: string[]; exceptTools?: string[] }): boolean {
  const tool = block.call?.tool.toLowerCase();
  return isOfTools(block, rule.tools) && !rule.exceptTools?.some((name) => name.toLowerCase() === tool);
}

/** Matches parts of names, since they vary between harnesses: `Bash`, `run_shell_command`, `execute_bash`. */
export function isOfTools({ call }: Block, parts: readonly string[] | undefined): boolean {
  return !parts || parts.some((part) => call?.tool.toLowerCase().includes(part.toLowerCase()));
}
