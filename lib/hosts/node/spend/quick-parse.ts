// Claude Code and Codex write nearly all the bytes that `spend` reads. Their files are plain JSONL whose numbers fit in a
// double, so each sound line can go straight to `JSON.parse`, which halves the time. A test holds it to `parseFile`.

import { closeSync, openSync, readSync } from 'node:fs';
import { isObject, orUndefined } from '../../../core/text/json';
import { checkLimit } from '../../../core/text/limits';
import { claudeCode } from '../../../import/formats/claude-code';
import { codex } from '../../../import/formats/codex';
import { JsonValues } from '../../../import/json-values';
import type { ParsedFile } from '../../../import/read-file';
import { IMPORTERS } from '../../../import/registry';
import type { FileOnDisk } from './walk';

const LINE_FEED = 10;
/** The format is checked after this many lines, so that a large foreign file is not read to its end. */
const OPENING_LINES = 50;
const LONGEST_LINE_BYTES = 1 << 26;
const shared = Buffer.allocUnsafe(1 << 20);

const parse = orUndefined((text): unknown => JSON.parse(text));

/** The last is what follows the last line feed. Undefined, and no more, for a line that is too long. */
function* linesOf(path: string): Generator<{ text: string; isLast: boolean } | undefined> {
  const file = openSync(path, 'r');
  try {
    let [buffer, filled] = [shared, 0];
    for (let read; (read = readSync(file, buffer, filled, buffer.length - filled, null)) > 0;) {
      const bytes = buffer.subarray(0, filled + read);
      let start = 0;
      for (let end; (end = bytes.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
        yield { text: bytes.toString('utf8', start, end), isLast: false };
      }
      filled = bytes.length - start;
      if (filled >= LONGEST_LINE_BYTES) return yield undefined;
      if (filled === buffer.length) buffer = Buffer.allocUnsafe(filled * 2);
      bytes.copy(buffer, 0, start);
    }
    yield { text: buffer.toString('utf8', 0, filled), isLast: true };
  } finally {
    closeSync(file);
  }
}

/** Undefined for any other file. */
export function quickParse({ name, size, isContext }: FileOnDisk): ParsedFile | undefined {
  if (!name.endsWith('.jsonl')) return undefined;
  const found = new JsonValues(name);
  function importerOf(records = found.records): ParsedFile['importer'] | undefined {
    const importer = IMPORTERS.find((each) => each.detect(records));
    return importer === claudeCode || importer === codex ? importer : undefined;
  }
  for (const line of linesOf(name)) {
    if (!line) return undefined;
    const value = line.text ? parse(line.text) : undefined;
    if (isObject(value)) {
      found.values.push(value);
      checkLimit('lines', found.line++, name);
    } else if (found.line === 1) return undefined;
    else if (line.isLast) found.addLastLine(line.text);
    else found.addLines(`${line.text}\n`);
    if (found.line !== OPENING_LINES) continue;
    if (!importerOf()) return undefined;
    checkLimit('transcriptBytes', size, name);
  }
  const { records, skipped } = found;
  const importer = importerOf(records);
  return importer && { name, source: { name, blob: new Blob([]), isContext }, importer, records, skipped };
}
