import type { z } from 'zod';
import type { Measured } from '../core/payload/content';
import type { ByteSource } from '../core/payload/store';
import type { Block, ToolDefinition } from '../core/session/blocks';

/** The longest name that every provider takes. */
const LONGEST_NAME = 64;

export type ResultMarks = Pick<Block, 'failed' | 'opaque' | 'retrieval' | 'handles' | 'memory' | 'asOf'>;

/** A result's text, with the marks that the tool puts on its block. */
export type TextOutput = { text: string } & ResultMarks;

/** A text, a stream of bytes, or something that is already stored. */
export type ToolOutput =
  string | TextOutput | { stream: ByteSource; expectedBytes?: number } | { stored: Measured };

export interface Tool<Arguments = unknown> {
  name: string;
  description: string;
  parameters: z.ZodType<Arguments>;
  /** What the model is shown in place of `parameters`, for a tool that checks its own arguments. */
  jsonSchema?: ToolDefinition['parameters'];
  /** The only values that an argument can have. A small model is held to them. */
  choices?: Record<string, string[]>;
  /** Its results are facts that change, such as a balance, so each carries the time at which it was true. */
  changes?: true;
  /** For the loop's own tools: if a stopped run left a call without a result, it is safe to make it again. */
  isRepeatable?: boolean;
  /** A few words for the result's lane on the timeline, such as "cluster events". */
  title?(args: Arguments): string;
  /** A thrown error becomes a failed result that the model reads. */
  run(args: Arguments, signal?: AbortSignal, call?: Block): ToolOutput | Promise<ToolOutput>;
}

/** Infers a tool's argument type from its schema. */
export const defineTool = <Arguments>(tool: Tool<Arguments>): Tool => tool;

/** A name that providers accept and that is not taken: `files.read` gives `files_read`, then `files_read_2`. */
export function freeToolName(wanted: string, taken: ReadonlySet<string>): string {
  const valid = wanted.replace(/[^\w-]/g, '_').replace(/^(?![a-z_])/i, '_');
  let name = valid.slice(0, LONGEST_NAME);
  for (let copy = 2; taken.has(name); copy++) {
    name = `${valid.slice(0, LONGEST_NAME - `_${copy}`.length)}_${copy}`;
  }
  return name;
}

/** A task's own tools keep their names; an outside tool that clashes with one is numbered. */
export function joinTools(own: readonly Tool[], outside: readonly Tool[]): Tool[] {
  const taken = new Set([...own, ...outside].map(({ name }) => name));
  const renamed = outside.map((tool) => {
    if (!own.some(({ name }) => name === tool.name)) return tool;
    const name = freeToolName(tool.name, taken);
    taken.add(name);
    return { ...tool, name };
  });
  return [...own, ...renamed];
}
