// Searches and reads a tool's result, whether it is in the window or behind a handle.
import { parsePointer, parseReply, parseText, type Line, type Pointer, type Reply } from './formats';
import { refusedHandle } from './replay';
import { DeadEnd, type Move, type Work } from './skill';
import type { View } from './view';

export type Source =
  ({ place: 'window' } & ReturnType<typeof parseText>) | ({ place: 'handle'; needsCode?: boolean } & Pointer);

export interface Query {
  /** Regexes that a line must all match, in any order. Each means the same to JavaScript and RE2. */
  patterns: string[];
  ignoreCase?: boolean;
  /** How many lines on each side of a match come with it. */
  context?: number;
  /** How many replies to read, if there are more matches than one holds. */
  pages?: number;
}

export interface Found {
  lines: Line[];
  total: number;
}

class RefusedHandle extends DeadEnd {}

export function* call(move: Move): Work<string> {
  const result = yield move;
  if (!result.failed) return result.text;
  const Fault = refusedHandle(result) ? RefusedHandle : DeadEnd;
  throw new Fault(`My call to ${move.tool} failed: ${result.text}`);
}

export function* open(view: View, move: Move): Work<Source> {
  const text = yield* call(move);
  const pointer = parsePointer(text);
  if (!pointer) return { place: 'window', ...parseText(text) };
  if (pointer.nature || (view.offers('grep_handle') && view.offers('read_handle')))
    return { place: 'handle', ...pointer };
  if (view.offers('run_code')) return { place: 'handle', needsCode: true, ...pointer };
  throw new DeadEnd(
    `The result of ${move.tool} is behind ${pointer.handle}, and I have no tools to open it.`,
  );
}

export function* search(source: Source, query: Query, why: string): Work<Found> {
  const { patterns, ignoreCase, context = 0, pages = 1 } = query;
  if (source.place === 'window') {
    const regexes = patterns.map((pattern) => new RegExp(pattern, ignoreCase ? 'i' : ''));
    const matches = source.lines.map(({ text }) => regexes.every((regex) => regex.test(text)));
    const isShown = (at: number): boolean =>
      matches.slice(Math.max(0, at - context), at + context + 1).includes(true);
    return { lines: source.lines.filter((_, at) => isShown(at)), total: matches.filter(Boolean).length };
  }
  if (source.needsCode) return yield* page(codeMove(source.handle, searchCode(query), why), pages);
  const args = {
    handle: source.handle,
    pattern: inAnyOrder(patterns),
    ...(ignoreCase && { ignoreCase }),
    ...(context > 0 && { context }),
  };
  return yield* page({ tool: 'grep_handle', args, why }, pages);
}

/** A reader's reply, and up to `pages` in all if it says that there is more. */
function* page(move: Move, pages: number): Work<Found> {
  const parse = (text: string): Reply =>
    parseReply(move.args.context ? text.replace(/^(L\d+)- /gm, '$1: ') : text);
  let reply = parse(yield* call(move));
  if (reply.isBinary) throw new DeadEnd(`What ${move.args.handle} holds is binary, not text.`);
  const { lines, total } = reply;
  for (let read = 1; reply.more && read < pages; read++) {
    const why = `The reply from ${move.args.handle} stops at line ${lines.at(-1)?.number}, so I ask for page ${read + 1}.`;
    reply = parse(yield* call({ tool: move.tool, args: reply.more, why }));
    lines.push(...reply.lines);
  }
  return { lines, total };
}

function inAnyOrder(patterns: string[]): string {
  if (patterns.length === 1) return patterns[0];
  const orders = (left: string[]): string[][] =>
    left.length === 0
      ? [[]]
      : left.flatMap((first, at) => orders(left.toSpliced(at, 1)).map((rest) => [first, ...rest]));
  const grouped = patterns.map((pattern) => (pattern.includes('|') ? `(${pattern})` : pattern));
  return orders(grouped)
    .map((order) => order.join('.*'))
    .join('|');
}

/** From 1 and inclusive. Negative numbers count from the end. */
export function* read(
  source: Source,
  startLine: number,
  endLine: number,
  why: string,
  pages = 1,
): Work<Line[]> {
  if (source.place === 'handle') {
    if (source.needsCode)
      return (yield* page(codeMove(source.handle, readCode(startLine, endLine), why), pages)).lines;
    const args = { handle: source.handle, startLine, endLine };
    return (yield* page({ tool: 'read_handle', args, why }, pages)).lines;
  }
  if (startLine < 0) return source.lines.slice(startLine, endLine + 1 || undefined);
  if (endLine < 0) return source.lines.slice(startLine - 1, endLine + 1 || undefined);
  return source.lines.filter(({ number = 0 }) => number >= startLine && number <= endLine);
}

/** Searches an earlier result. If a compaction removed it, this tries the archives before calling its tool again. */
export function* recall(view: View, move: Move, query: Query, why: string): Work<Found> {
  const archives = view.resultOf(move)
    ? []
    : view.handles.filter(({ source }) => source.startsWith('archive'));
  for (const { name, source } of view.offers('grep_handle') ? archives : []) {
    const archive: Source = { place: 'handle', handle: name, items: [] };
    try {
      const found = yield* search(archive, query, `That has left my window, so I search the ${source}.`);
      if (found.total > 0) return found;
    } catch (error) {
      if (!(error instanceof RefusedHandle)) throw error;
    }
  }
  return yield* search(yield* open(view, move), query, why);
}

/** Ends the skill because a search found nothing. The message says so if the result had been cut. */
export function notFound(what: string, source?: Source): never {
  const isCut = source?.place === 'window' && source.isCut;
  const reason = isCut ? ' The middle of that result was cut out, and I have no way to read it.' : '';
  throw new DeadEnd(`I could not find ${what}.${reason}`);
}

// The rest serves policies whose only reader is run_code. Each program numbers its lines as the other readers do.

const codeMove = (handle: string, code: string, why: string): Move => ({
  tool: 'run_code',
  args: { handle, code },
  why,
});

function searchCode({ patterns, ignoreCase, context = 0 }: Query): string {
  const test = patterns
    .map((pattern) => `${new RegExp(pattern, ignoreCase ? 'i' : '')}.test(line)`)
    .join(' && ');
  if (context === 0) {
    return `let n = 0; const found = []; for (const line of lines()) if (++n && ${test}) found.push('L' + n + ': ' + line); return found;`;
  }
  return (
    `const all = [...lines()], hits = all.map((line) => ${test}); ` +
    `return all.flatMap((line, i) => hits.slice(Math.max(0, i - ${context}), i + ${context + 1}).includes(true) ? 'L' + (i + 1) + ': ' + line : []);`
  );
}

function readCode(startLine: number, endLine: number): string {
  const [start, end] = [startLine < 0 ? startLine : startLine - 1, endLine < 0 ? endLine + 1 : endLine];
  return `return Array.from(lines(), (line, i) => 'L' + (i + 1) + ': ' + line).slice(${start}${end === 0 ? '' : `, ${end}`});`;
}
