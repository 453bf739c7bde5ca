// What the loop does differently for a model of fewer than three billion parameters.
import type { ReaderName } from '../core/retrieval/reader-names';
import type { ToolDefinition } from '../core/session/blocks';
import { isObject } from '../core/text/json';
import { escapeRegExp } from '../core/text/strings';

/** A small model loses the question in a long reply, and a laptop takes seconds to read each hundred tokens. */
export const SMALL_REPLY_TOKENS = 300;

const TEXT = { type: 'string' };
const LINE = { type: 'integer' };

const brief = (name: ReaderName, description: string, properties: object): ToolDefinition => ({
  name,
  description,
  parameters: { type: 'object', properties, required: Object.keys(properties) },
});

/** A small model fills optional arguments with nonsense, so these have none. */
const BRIEF_READERS = [
  brief('search_handles', 'Finds the passages about a topic.', { query: TEXT }),
  brief('grep_handle', 'Finds the lines that hold a word.', { handle: TEXT, pattern: TEXT }),
  brief('read_handle', 'Shows the lines from startLine on.', { handle: TEXT, startLine: LINE }),
  brief('query_handle', 'Runs an SQL SELECT on the table `records`.', { handle: TEXT, sql: TEXT }),
];

/** The simple readers among these, in few words. A policy that has none of them keeps its own. */
export function briefReaders(readers: ToolDefinition[]): ToolDefinition[] {
  const simple = BRIEF_READERS.filter(({ name }) => readers.some((reader) => reader.name === name));
  return simple.length > 0 ? simple : readers;
}

/** A small model copies text into a pattern, stars and brackets included, and does not mind its case. */
export function plainArguments(reader: ReaderName, args: unknown): unknown {
  if (reader !== 'grep_handle' || !isObject(args) || typeof args.pattern !== 'string') return args;
  return { ...args, pattern: args.pattern.split('|').map(escapeRegExp).join('|'), ignoreCase: true };
}

/** The brief readers have no cursor, so a reply that goes on cannot offer one. */
export const askAgain = (): string => 'ask again, more exactly.';
