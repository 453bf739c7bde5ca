import type { ReaderName } from '@/lib/core/retrieval/reader-names';
import { parseJson } from '@/lib/core/text/json';

export interface ReaderField {
  name: string;
  label: string;
  type: 'text' | 'number' | 'flag' | 'sql' | 'javascript';
  example?: string | number;
  /** Shown only when a call that is being run again has it. */
  isRare?: true;
}

export type ReaderArguments = Record<string, unknown>;

export const READER_FIELDS: Record<ReaderName, ReaderField[]> = {
  read_handle: [
    { name: 'startLine', label: 'Start line', type: 'number', example: 1 },
    { name: 'endLine', label: 'End line', type: 'number', example: 20 },
    { name: 'startByte', label: 'Start byte', type: 'number', isRare: true },
    { name: 'endByte', label: 'End byte', type: 'number', isRare: true },
  ],
  grep_handle: [
    { name: 'pattern', label: 'Pattern', type: 'text', example: 'error|warning' },
    { name: 'context', label: 'Lines around', type: 'number' },
    { name: 'ignoreCase', label: 'Ignore case', type: 'flag' },
  ],
  query_handle: [{ name: 'sql', label: 'SQL', type: 'sql', example: 'SELECT * FROM records LIMIT 5' }],
  run_code: [
    {
      name: 'code',
      label: 'JavaScript',
      type: 'javascript',
      example:
        'let longest = 0;\nfor (const line of lines()) longest = Math.max(longest, line.length);\nreturn { longest };',
    },
  ],
  search_handles: [{ name: 'query', label: 'Query', type: 'text', example: 'failed' }],
  list_handles: [],
};

export const exampleArguments = (reader: ReaderName): ReaderArguments =>
  Object.fromEntries(
    READER_FIELDS[reader].flatMap(({ name, example }) => (example ? [[name, example]] : [])),
  );

export interface ReaderCall {
  reader: ReaderName;
  args: ReaderArguments;
}

export function parseReaderCall(tool: string, json: string): ReaderCall | undefined {
  const args = Object.hasOwn(READER_FIELDS, tool) ? parseJson(json) : undefined;
  return args === undefined
    ? undefined
    : { reader: tool as ReaderName, args: { ...(args as ReaderArguments) } };
}

/** The follow-up call that a reply suggests on its last line. */
export function continuationOf(reply: string): ReaderCall | undefined {
  const [, tool = '', json = ''] = /\nMore: (\w+) (\{.*\})$/.exec(reply) ?? [];
  return parseReaderCall(tool, json);
}
