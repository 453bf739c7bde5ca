// Parses the pointers, replies and summaries in a request. It uses only their text, as a language model would.
import { isReminder, isSummary, type Message } from '../../core/session/request';

export interface Result {
  text: string;
  failed: boolean;
}

export interface Line {
  /** From 1. It is unknown after a cut mark that does not say how many lines were left out. */
  number?: number;
  text: string;
}

export interface DigestLine {
  section: string;
  count: number;
  number: number;
  text: string;
}

export interface Pointer {
  handle: string;
  /** Set only if the pointer says that the payload is empty or binary. */
  nature?: 'empty' | 'binary';
  /** Such as `log` or `table`, if it says. */
  kind?: string;
  lineCount?: number;
  /** The digest's opening line. */
  summary?: string;
  /** That line, such as "2 failed", unless that only says what part was digested. */
  verdict?: string;
  items: DigestLine[];
}

export interface ListedHandle {
  name: string;
  source: string;
  line: string;
}

const CUT_MARK = /^\[… (?:([\d,]+) lines, )?.* left out …\]$/;

const numberOf = (digits: string): number => Number(digits.replaceAll(',', ''));

export const isQuestion = (message: Message): boolean =>
  message.role === 'user' &&
  !isSummary(message) &&
  !isReminder(message) &&
  !/^(Notes from the user|Restored from h_[0-9a-f]+):\n/.test(message.text);

export const scratchpadIn = (system: string): string =>
  /<scratchpad [^\n]*>\n([^]*?)\n<\/scratchpad>/.exec(system)?.[1] ?? '';

/** Whether a result has been aged out or cleared, so that only repeating the call brings it back. */
export const isGone = (text: string): boolean =>
  /^\[(\w+\(.* aged out\.|Old output cleared:).*\]$/.test(text);

export const listedHandles = (summary: string): ListedHandle[] =>
  [...summary.matchAll(/^\[(h_[0-9a-f]+)\] (.+?) · .*$/gm)].map(([line, name, source]) => ({
    name,
    source,
    line,
  }));

/** A pointer, a one-line reference, or a bare handle. */
export function parsePointer(text: string): Pointer | undefined {
  const handle = /^\[(h_[0-9a-f]+)\]/.exec(text)?.[1];
  if (!handle) return undefined;
  const rows = text.split('\n');
  const items: DigestLine[] = [];
  let section = '';
  for (const row of rows) {
    if (/^\S.*:$/.test(row)) section = row.slice(0, -1);
    const [, count = '1', number, quoted] = /^\s+(?:([\d,]+)× )?L(\d+) (.*)$/.exec(row) ?? [];
    if (number) items.push({ section, count: numberOf(count), number: Number(number), text: quoted });
  }
  const frame = rows.slice(0, 2).join('\n');
  const isEmpty = /is empty: 0 bytes|^\S+ empty$/.test(frame);
  const nature = isEmpty ? 'empty' : /(^|\] )binary · /m.test(frame) ? 'binary' : undefined;
  const verdict = rows.length > 3 && !/^\s|:$|^Digest of /.test(rows[2]) ? rows[2] : undefined;
  const kind = /(?:^|\] )([a-z-]+) · [\d.]+ [kMG]?B\b/m.exec(frame)?.[1];
  const lines = / · ([\d,]+) lines?\b/.exec(frame)?.[1];
  const summary = kind && rows.length > 3 && !/^\s|:$/.test(rows[2]) ? rows[2] : undefined;
  return { handle, nature, kind, lineCount: lines ? numberOf(lines) : undefined, summary, verdict, items };
}

export interface Reply {
  /** Matching lines, or lines read. */
  lines: Line[];
  /** How many lines match in all, on this page or not. */
  total: number;
  isBinary: boolean;
  /** The arguments that get the next page. */
  more?: Record<string, unknown>;
}

export function parseReply(text: string): Reply {
  const lines = [...text.matchAll(/^L(\d+): ([^\n]*)/gm)].map(([, number, line]) => ({
    number: Number(number),
    text: line,
  }));
  const total = /^\S+ (?:at least |returned )?([\d,]+) (?:match|item)/.exec(text)?.[1];
  const more = /\nMore: \w+ (\{.*\})$/.exec(text)?.[1];
  const isBinary = /^.* \(binary: /.test(text);
  return { lines, isBinary, total: total ? numberOf(total) : lines.length, more: more && JSON.parse(more) };
}

/** The lines of a result that is in the window, whole or with its middle cut out. */
export function parseText(text: string): { lines: Line[]; isCut: boolean } {
  const rows = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
  const lines: Line[] = rows.map((row, at) => ({ number: at + 1, text: row }));
  const cut = rows.findIndex((row) => CUT_MARK.test(row));
  if (cut < 0) return { lines, isCut: false };

  const skipped = CUT_MARK.exec(rows[cut])?.[1];
  const tail = rows.slice(cut + 1).map((row, at) => ({
    number: skipped === undefined ? undefined : cut + numberOf(skipped) + at,
    text: row,
  }));
  return { lines: [...lines.slice(0, cut), ...tail], isCut: true };
}
