// A call's arguments, laid out for reading. It goes by their shape, since every agent names its own tools.
import { isObject } from '../../core/text/json';
import { shellWord } from '../../core/text/shell';
import { asObjects } from '../../wire/fields';
import { Arguments, parsed, shown } from './arguments';
import { diffTextLines, joinHunks, patchEdits, replacement, type FileEdit } from './file-edits';

const NAMES = {
  path: /^(file_?path|path|file|file_?name|target_?file|absolute_?path|notebook_?path)$/i,
  before: /^(old_?(string|str|text)|search)$/i,
  after: /^(new_?(string|str|text)|replace|insert_?text)$/i,
  whole: /^(contents?|file_?text|new_?source)$/i,
  several: /^(edits|replacements)$/i,
  diff: /^(diff|patch)$/i,
  patch: /^(input|patch|patch_?text)$/i,
  command: /^(command|cmd|keystrokes)$/i,
  purpose: /^(description|explanation|instruction)$/i,
};
const PATCH = /^\*\*\* Begin Patch\r?\n([^]*?)(?:^\*\*\* End Patch|(?![^]))/m;
const LONGEST_PURPOSE = 120;

export interface CallView {
  /** The file that it is about, or else what the model says that it is for. */
  subject?: string;
  command?: string;
  edits: FileEdit[];
  /** Every argument that is not shown in another way. Arguments that are not a JSON object are one, with no name. */
  fields: [name: string, value: string][];
}

function replacementIn(args: Arguments): string[] | undefined {
  const after = args.text(NAMES.after);
  return after === undefined ? undefined : replacement(args.text(NAMES.before) ?? '', after);
}

function severalIn(value: unknown): string[] | undefined {
  const hunks = asObjects(value).map((edit) => replacementIn(new Arguments(edit)));
  return hunks.length > 0 && hunks.every((hunk) => !!hunk) ? joinHunks(hunks) : undefined;
}

function changesIn(args: Arguments): string[] | undefined {
  return (
    args.take(NAMES.several, severalIn) ??
    replacementIn(args) ??
    args.take(NAMES.diff, (value) => (typeof value === 'string' ? diffTextLines(value) : undefined)) ??
    args.take(NAMES.whole, (value) => (typeof value === 'string' ? replacement('', value) : undefined))
  );
}

const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'string');

/** A command is a string, or a list of words that often only hands a script to a shell. */
function commandText(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (!isStrings(value)) return undefined;
  if (value[0] === 'apply_patch') return value.join('\n');
  const isScript = value.length === 3 && /sh(\.exe)?$/.test(value[0]) && /^-\w*c$/.test(value[1]);
  return isScript ? value[2] : value.map(shellWord).join(' ');
}

const commandIn = (args: Arguments): string | undefined =>
  args.take(NAMES.command, commandText) ??
  args.take(/^commands$/, (list) => (isStrings(list) ? list.join('\n') : undefined));

const editsInPatch = (text: string): FileEdit[] => patchEdits(PATCH.exec(text)?.[1] ?? '');
const isPatch = (text: string): boolean =>
  text.trimStart().startsWith('*** Begin') && editsInPatch(text).length > 0;

export function viewOfCall(text: string): CallView {
  const fields = parsed(text);
  if (!isObject(fields)) {
    const raw = fields === undefined ? text : shown(fields);
    return isPatch(raw)
      ? { edits: editsInPatch(raw), fields: [] }
      : { edits: [], fields: raw ? [['', raw]] : [] };
  }
  const args = new Arguments(fields);
  const path = args.text(NAMES.path);
  const lines = path === undefined ? undefined : changesIn(args);
  const edits = lines ? [{ path: '', lines }] : editsInPatch(args.text(NAMES.patch, isPatch) ?? '');
  // Beside a path, `command` is an editor's verb, such as "view".
  let command = path === undefined ? commandIn(args) : undefined;
  if (command?.includes('apply_patch') && editsInPatch(command).length > 0) {
    edits.push(...editsInPatch(command));
    command = command.replace(PATCH, '…');
  }
  const subject = path ?? args.text(NAMES.purpose, ({ length }) => length <= LONGEST_PURPOSE);
  return { subject, command, edits, fields: [...args.left].map(([name, value]) => [name, shown(value)]) };
}
