// One small story, told in many formats: tests/fixtures/transcripts/*/sheep.*
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTranscripts } from '@/lib/import/read-transcripts';
import { fileOf } from './open';

export function fixture(format: string) {
  const folder = join(import.meta.dirname, '../../fixtures/transcripts', format);
  return readFileSync(join(folder, readdirSync(folder)[0]), 'utf8');
}

/** The first run in some files, by their names. */
export async function firstRun(files: Record<string, string | Uint8Array>) {
  const runs = await readTranscripts(Object.entries(files).map(([name, data]) => fileOf(name, data)));
  return { ...runs[0].main, runs, title: runs[0].title, others: runs[0].others };
}

export const runOf = (format: string) => firstRun({ sheep: fixture(format) });

export const USAGE = { input: 100, output: 5, cacheRead: 90 };
export const [TASK, END] = ['user: Count the sheep', 'assistant: There are 12.'];
export const [CALL, RESULT] = ['call count: {"pen":1}', 'result count: 12 in the field'];
export const SECOND_CALL = 'call count: {"pen":2}';
export const FAILURE = 'result count: No such pen';
export const SUMMARY = 'summary: We counted 12.';

export const failuresOf = ({ entries }) =>
  entries.filter(({ failed }) => failed).map(({ texts }) => texts.join());
