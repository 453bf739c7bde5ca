import type { Digest } from '../../../../../core/digest/digest';
import type { DigestLine } from '../../../formats';
import { open, type Source } from '../../../retrieve';
import { DeadEnd, type Work } from '../../../skill';
import type { View } from '../../../view';
import { NotUnderstood } from '../question/plan';
import { digestOfText, queryOfHandle, queryOfText, type Query } from './query';

const UNPRINTABLE = /[\0-\x08\x0e-\x1a\ufffd]/g;
/** A file is binary if more than this share is unprintable, so a stray NUL does not make a log binary. */
const BINARY_SHARE = 0.1;

/** An attached file, with the same things known of it whether it is in the window or behind a handle. */
export interface OpenFile {
  name: string;
  source: Source;
  /** As a digest names it. A pointer with no digest gives no kind, summary or items. */
  kind?: string;
  lines?: number;
  /** The digest's opening line. */
  summary: string;
  items: DigestLine[];
  query: Query;
}

export const openSource = (view: View, name: string): Work<Source> =>
  open(view, { tool: 'open_file', args: { name }, why: `I open ${name}.` });

export function natureOf(source: Source): 'empty' | 'binary' | undefined {
  if (source.place === 'handle') return source.nature;
  const text = source.lines.map((line) => line.text).join('');
  if (text.trim() === '') return 'empty';
  return (text.match(UNPRINTABLE)?.length ?? 0) > text.length * BINARY_SHARE ? 'binary' : undefined;
}

/** Text that has no records and no repeating lines to set a norm. */
export function isProse(source: Source): boolean {
  const { kind } =
    source.place === 'handle' ? source : digestOfText(source.lines.map(({ text }) => text).join('\n'));
  return !!kind && !/^(log|test-report|table|jsonl?)$/.test(kind);
}

const itemsOf = ({ sections }: Digest): DigestLine[] =>
  sections.flatMap(({ title, items }) =>
    items.flatMap(({ line, count = 1, text }) => (line ? { section: title, count, number: line, text } : [])),
  );

/** What a digest lists of the file, whether it is behind a handle or in the window. */
export function digestItemsOf(source: Source): DigestLine[] {
  if (source.place === 'handle') return source.items;
  return source.isCut ? [] : itemsOf(digestOfText(source.lines.map(({ text }) => `${text}\n`).join('')));
}

export const failedTestsIn = (items: DigestLine[]): DigestLine[] =>
  items.filter(({ section }) => /^Failed (tests|likewise)$/.test(section));

const refuse =
  (reason: string): Query =>
  () => {
    throw new DeadEnd(reason);
  };

export function describeFile(name: string, source: Source, hasSql: boolean): OpenFile {
  const nature = natureOf(source);
  if (nature) throw new NotUnderstood(`${name} is ${nature}.`);
  if (source.place === 'handle') {
    const { kind, lineCount: lines, summary = '', items, handle } = source;
    if (kind === 'log' && lines === 1)
      throw new DeadEnd(`${name} has no line feeds, so I cannot tell its lines apart.`);
    const query = hasSql
      ? queryOfHandle(handle)
      : refuse(`This policy gives me no tool to run SQL on ${name}.`);
    return { name, source, kind, lines, summary, items, query };
  }
  if (source.isCut) throw new DeadEnd(`The middle of ${name} was cut out, so I have only a part of it.`);

  // Old Macs end lines with a carriage return alone.
  const rows =
    source.lines.length === 1
      ? source.lines[0].text.replace(/\r$/, '').split('\r')
      : source.lines.map(({ text }) => text);
  const text = `${rows.join('\n')}\n`;
  const digest = digestOfText(text);
  return {
    name,
    source: { ...source, lines: rows.map((text, at) => ({ number: at + 1, text })) },
    kind: digest.kind,
    lines: rows.length,
    summary: digest.summary[0] ?? '',
    items: itemsOf(digest),
    query: queryOfText(text, digest),
  };
}
