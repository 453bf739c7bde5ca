import { InputError } from './errors';
import { formatBytes, formatInteger } from './format';

interface Limit {
  most: number;
  /** What is counted. Bytes, if absent. */
  unit?: string;
  /** What it is the limit for. */
  scope: string;
  advice: string;
}

const SPLIT = 'Split it, and open one part at a time.';
const UNPACK = 'Unpack it, and open only the files you need.';
const EXPORT = 'Export a fork from an earlier step instead.';

/** docs/limits.md lists these, and a test keeps the two in step. */
export const LIMITS = {
  files: { most: 100_000, unit: 'files', scope: 'files opened together', advice: 'Open fewer at a time.' },
  transcriptBytes: {
    most: 1e9,
    scope: 'transcripts opened together',
    advice: 'Open fewer files, or split the largest.',
  },
  lines: { most: 2_000_000, unit: 'lines', scope: 'a JSONL transcript', advice: SPLIT },
  jsonBytes: { most: 500e6, scope: 'one JSON value', advice: 'Save it as JSONL, with one record a line.' },
  jsonValues: { most: 20_000_000, unit: 'values', scope: 'JSON in one file', advice: SPLIT },
  jsonDepth: {
    most: 500,
    unit: 'levels',
    scope: 'nesting in JSON',
    advice: 'Remove or flatten the deepest value.',
  },
  steps: { most: 100_000, unit: 'steps', scope: 'a session', advice: SPLIT },
  events: { most: 1_000_000, unit: 'events', scope: 'a session', advice: SPLIT },
  threads: { most: 20_000, unit: 'threads', scope: 'runs and sub-agents opened together', advice: SPLIT },
  threadDepth: {
    most: 100,
    unit: 'levels',
    scope: 'sub-agents within sub-agents',
    advice: "Open a sub-agent's own file.",
  },
  unpackedBytes: { most: 1e9, scope: 'unpacked archives', advice: UNPACK },
  expansion: { most: 200, unit: 'times its size', scope: 'what an archive unpacks to', advice: UNPACK },
  archiveDepth: { most: 3, unit: 'levels', scope: 'archives within archives', advice: UNPACK },
  attachedFiles: {
    most: 50,
    unit: 'files',
    scope: 'an archive that is attached to a question',
    advice: UNPACK,
  },
  sessionFileBytes: { most: 8e9, scope: 'an unpacked session file', advice: EXPORT },
  logBytes: { most: 500e6, scope: "a session file's log", advice: EXPORT },
  eventBytes: { most: 50e6, scope: 'one event', advice: EXPORT },
  settingsBytes: {
    most: 1e6,
    scope: 'a policy or price table',
    advice: 'Check that it is the right file.',
  },
  requestBytes: {
    most: 256e6,
    scope: "a request to Spillway's gateway",
    advice: 'Start a new conversation, or have the tool return less.',
  },
  commandOutputBytes: {
    most: 1e9,
    scope: 'output that exec offloads',
    advice: 'It is printed whole.',
  },
  annotationCharacters: {
    most: 20_000,
    unit: 'characters',
    scope: 'a note on a step or block',
    advice: 'Split it into several notes.',
  },
  noteBytes: { most: 5e6, scope: 'a file in memory', advice: 'Attach it to a task instead.' },
} satisfies Record<string, Limit>;

export type LimitName = keyof typeof LIMITS;

export class LimitError extends InputError {}

/** "1 GB", or "500 levels". */
export function describeLimit(name: LimitName): string {
  const { most, unit }: Limit = LIMITS[name];
  return unit ? `${formatInteger(most)} ${unit}` : formatBytes(most);
}

/** `subject` starts the sentence: a file's name, or "The session file". */
export function checkLimit(name: LimitName, amount: number, subject: string): void {
  const { most, scope, advice } = LIMITS[name];
  if (amount <= most) return;
  throw new LimitError(`${subject} is over the limit of ${describeLimit(name)} for ${scope}. ${advice}`);
}
