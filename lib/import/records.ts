import { decodeInPieces } from '../core/payload/charset';
import { cutChunks } from '../core/payload/chunks';
import { pause } from '../core/payload/pause';
import type { ByteSource } from '../core/payload/store';
import { InputError, messageOf } from '../core/text/errors';
import { checkLimit } from '../core/text/limits';
import { countNewlines, oneLine } from '../core/text/strings';
import type { JsonObject } from '../wire/fields';
import { hasFence, unfence } from './code-fence';
import { JsonValues, opensDocument, type SkippedLine } from './json-values';

export interface Records {
  records: JsonObject[];
  skipped: SkippedLine[];
}

/** How much of a file is read before `isWanted` is asked about it. */
const OPENING = { characters: 1_000_000, lines: 50, records: 2000 };

function syntaxFault(text: string): string {
  const json = text.replace(/^\ufeff/, ' ');
  try {
    JSON.parse(json);
    return '';
  } catch (error) {
    const [, position] = /position (\d+)/.exec(messageOf(error)) ?? [];
    if (/end of (JSON|data)/i.test(messageOf(error)) || Number(position) >= json.trimEnd().length) {
      return 'it ends too soon';
    }
    const line = position && ` (line ${countNewlines(json.slice(0, Number(position))) + 1})`;
    return `${oneLine(messageOf(error), 120)}${line ?? ''}`;
  }
}

/**
 * Reads JSON or JSONL in any charset, also from inside a code fence. Damaged lines are skipped and listed.
 * It stops early, with no records, if `isWanted` refuses those at the start of a long file.
 * If the file's `size` is known, one that is too large is refused from its start.
 */
export async function readRecords(
  name: string,
  source: ByteSource,
  isWanted: (opening: JsonObject[]) => boolean | Promise<boolean>,
  size = 0,
): Promise<Records> {
  const found = new JsonValues(name);
  let isDocument: boolean | undefined;
  let isFenced = false;
  let isApproved = false;
  let rest = '';
  let characters = 0;

  for await (const { bytes, charset, isLast } of cutChunks(source)) {
    const pieces = await decodeInPieces(bytes, charset, characters === 0);
    if (characters === 0 && /^\0?[[{]\0[\s"{]\0/.test(pieces.slice(0, 2).join(''))) {
      throw new InputError(
        `${name} seems to be UTF-16 with no byte-order mark. Save it as UTF-8, and open that.`,
      );
    }
    if (isDocument === undefined) {
      const head = pieces.join('');
      isFenced = hasFence(head);
      isDocument = isFenced || opensDocument(head);
    }
    checkLimit('jsonBytes', Math.max(rest.length + bytes.length, isDocument ? size : 0), name);
    for (const text of isDocument ? [pieces.join('')] : pieces) {
      characters += text.length;
      rest = isDocument ? rest + text : found.addLines(text, rest);
    }
    if (!isApproved && characters >= OPENING.characters && found.line > OPENING.lines) {
      isApproved = await isWanted(found.records.slice(0, OPENING.records));
      if (!isApproved) return { records: [], skipped: [] };
    }
    if (!isLast) await pause();
  }

  if (isFenced) {
    rest = unfence(rest);
    isDocument = opensDocument(rest);
    if (!isDocument) rest = found.addLines(rest);
  }
  if (isDocument) found.addDocuments(rest);
  else found.addLastLine(rest);
  if (isDocument && found.values.length === 0) {
    throw new InputError(`${name} is not valid JSON: ${syntaxFault(rest)}.`);
  }
  return { records: found.records, skipped: found.skipped };
}
