import { parquetWriteBuffer, type BasicType } from 'hyparquet-writer';
import Papa from 'papaparse';
import type { CallRow } from './call-rows';

const COLUMNS: Record<keyof CallRow, BasicType> = {
  callId: 'STRING',
  sessionId: 'STRING',
  projectId: 'STRING',
  time: 'TIMESTAMP',
  agent: 'STRING',
  model: 'STRING',
  policy: 'STRING',
  heldOut: 'BOOLEAN',
  subAgent: 'BOOLEAN',
  kind: 'STRING',
  step: 'INT32',
  inputTokens: 'INT64',
  cachedTokens: 'INT64',
  cacheWriteTokens: 'INT64',
  outputTokens: 'INT64',
  overheadTokens: 'INT64',
  costUsd: 'DOUBLE',
  userTurns: 'INT32',
  toolCalls: 'INT32',
  failedCalls: 'INT32',
  loops: 'INT32',
  interruptions: 'INT32',
};
const NAMES = Object.keys(COLUMNS) as (keyof CallRow)[];

export function toParquet(rows: readonly CallRow[]): Uint8Array<ArrayBuffer> {
  const columnData = NAMES.map((name) => ({
    name,
    type: COLUMNS[name],
    data: rows.map((row) => (COLUMNS[name] === 'INT64' ? BigInt(Math.round(Number(row[name]))) : row[name])),
  }));
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}

/** A name that a spreadsheet would run as a formula gets an apostrophe before it. */
export function toCsv(rows: readonly CallRow[]): string {
  const lines = [NAMES, ...rows.map((row) => NAMES.map((name) => row[name]))];
  return `${Papa.unparse(lines, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' })}\n`;
}
