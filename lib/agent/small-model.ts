// What the loop does differently for a model of a few billion parameters or fewer.
import type { ReaderName } from '../core/retrieval/reader-names';
import type { ToolDefinition } from '../core/session/blocks';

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
  brief('grep_handle', 'Finds the lines that hold a word.', { handle: TEXT, pattern: TEXT }),
  brief('read_handle', 'Shows the lines from startLine on.', { handle: TEXT, startLine: LINE }),
  brief('search_handles', 'Finds the passages about a topic.', { query: TEXT }),
  brief('query_handle', 'Runs an SQL SELECT on the table `records`.', { handle: TEXT, sql: TEXT }),
];

/** The simple readers among these, in few words. A policy that has none of them keeps its own. */
export function briefReaders(readers: ToolDefinition[]): ToolDefinition[] {
  const simple = BRIEF_READERS.filter(({ name }) => readers.some((reader) => reader.name === name));
  return simple.length > 0 ? simple : readers;
}
