import type { Digest } from '../digest/digest';
import { TOP_LEVEL } from '../digest/json/container';
import { detectJson } from '../digest/json/detect';
import { JsonScanner } from '../digest/json/scanner';
import { LineSplitter } from '../digest/line-splitter';
import { logFields } from '../digest/log/line-fields';
import { sampleOf, type Sample } from '../digest/sample';
import { detectTable } from '../digest/table/detect';
import { TableReader } from '../digest/table/reader';
import { textChunks, type PayloadText } from '../payload/payload-text';
import { isObject } from '../text/json';
import { fromUtf8 } from '../text/strings';

export interface PayloadRecordRow {
  /** The line that it starts on. */
  line: number;
  value: unknown;
}

interface RecordParser {
  push(bytes: Uint8Array): void;
  finish(): void;
}
type Emit = (row: PayloadRecordRow) => void;

/**
 * The records that a digest counts, about a chunk's worth at a time: a JSON document's main array (or, with
 * none, the document itself), the values of JSON Lines, or a table's rows keyed by its header.
 * Any other kind gives `{line, time, level, text}` for each line.
 */
export async function* readRecords(text: PayloadText, digest: Digest): AsyncIterable<PayloadRecordRow[]> {
  const batch: PayloadRecordRow[] = [];
  let parser: RecordParser | undefined;
  for await (const [bytes] of textChunks(text)) {
    parser ??= createParser(digest, sampleOf(bytes), (row) => batch.push(row));
    parser.push(bytes);
    if (batch.length) yield batch.splice(0);
  }
  parser?.finish();
  if (batch.length) yield batch;
}

/** The same records, of a text that is already in memory. */
export function recordsIn(bytes: Uint8Array, digest: Digest): PayloadRecordRow[] {
  const rows: PayloadRecordRow[] = [];
  const parser = createParser(digest, sampleOf(bytes), (row) => rows.push(row));
  parser.push(bytes);
  parser.finish();
  return rows;
}

function createParser({ kind, recordsPath = TOP_LEVEL }: Digest, sample: Sample, emit: Emit): RecordParser {
  return (
    (kind === 'json' || kind === 'jsonl' ? jsonParser(sample, recordsPath, emit) : undefined) ??
    (kind === 'table' ? tableParser(sample, emit) : undefined) ??
    new LineSplitter((text, line) => emit({ line, value: { line, ...logFields(text) } }))
  );
}

function jsonParser(sample: Sample, keep: string, emit: Emit): RecordParser | undefined {
  const options = detectJson(sample);
  if (!options) return undefined;
  const scanner = new JsonScanner(
    { record: (path, value, line) => path === keep && emit({ line, value }) },
    { ...options, keep },
  );
  return { push: (bytes) => scanner.push(fromUtf8(bytes)), finish: () => scanner.finish() };
}

function tableParser(sample: Sample, emit: Emit): RecordParser | undefined {
  const format = detectTable(sample);
  if (!format) return undefined;
  const reader: TableReader = new TableReader(format, {
    row(cells, line) {
      const entries = reader.columns
        .map(({ name }, index) => [name, cells[index] ?? null] as const)
        .filter(([, cell], index) => cell !== null || !reader.columns[index].isSpare);
      emit({ line, value: Object.fromEntries(entries) });
    },
  });
  return reader;
}

/** Records as JSON. They may hold bigints, which `JSON.stringify` refuses, and which `write` then spells. */
export function recordsJson(records: unknown[], write: (value: bigint) => string): string {
  const spell = (value: unknown): string => {
    if (typeof value === 'bigint') return write(value);
    if (Array.isArray(value)) return `[${Array.from(value, spell).join()}]`;
    if (!isObject(value)) return JSON.stringify(value ?? null);
    return `{${Object.entries(value)
      .map(([key, inner]) => `${JSON.stringify(key)}:${spell(inner)}`)
      .join()}}`;
  };
  try {
    return JSON.stringify(records);
  } catch {
    return spell(records);
  }
}
