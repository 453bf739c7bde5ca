// The changes to files that a call's arguments describe, in each form that agents write them.
import { structuredPatch } from 'diff';

/** Finding the shortest diff takes time by the square of this. Past it, all old lines go and all new ones come. */
const MOST_CHANGES = 300;

export interface FileEdit {
  path: string;
  /** As in a unified diff, each starts with `+`, `-`, a space or `@@`. */
  lines: string[];
}

const linesOf = (text: string): string[] => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);
const marked = (mark: string, text: string): string[] => linesOf(text).map((line) => mark + line);

export function replacement(before: string, after: string): string[] {
  if (before === after) return marked(' ', before);
  const patch =
    before &&
    after &&
    structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 2, maxEditLength: MOST_CHANGES });
  if (!patch) return [...marked('-', before), ...marked('+', after)];
  return joinHunks(patch.hunks.map(({ lines }) => lines));
}

export const joinHunks = (hunks: string[][]): string[] =>
  hunks.flatMap((lines, index) => (index > 0 ? ['@@', ...lines] : lines));

/** What stands between "*** Begin Patch" and "*** End Patch", as Codex and OpenCode write it. */
export function patchEdits(patch: string): FileEdit[] {
  const edits: FileEdit[] = [];
  for (const line of linesOf(patch)) {
    const [, action, path] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.*)/.exec(line) ?? [];
    const edit = edits.at(-1);
    if (action === 'Move to' && edit) edit.path += ` → ${path}`;
    else if (action) edits.push({ path: action === 'Delete File' ? `${path} (deleted)` : path, lines: [] });
    else if (line !== '*** End of File' && (line !== '@@' || edit?.lines.length)) edit?.lines.push(line);
  }
  return edits;
}

const BLOCK_START = /^[<-]{3,} SEARCH\r?\n/m;
const BLOCK_MIDDLE = /^={3,}\r?\n/m;
const BLOCK_END = /^[>+]{3,} REPLACE/m;

/** A unified diff, or Cline's and Aider's search-and-replace blocks. Undefined for any other text. */
export function diffTextLines(text: string): string[] | undefined {
  const blocks = text.split(BLOCK_START).slice(1);
  if (blocks.length === 0) return /^@@ /m.test(text) ? linesOf(text) : undefined;
  const sides = blocks.map((block) => block.split(BLOCK_END)[0].split(BLOCK_MIDDLE));
  if (sides.some(({ length }) => length !== 2)) return undefined;
  return joinHunks(sides.map(([before, after]) => replacement(before.trimEnd(), after.trimEnd())));
}
