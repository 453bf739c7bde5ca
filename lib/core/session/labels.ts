import { parseExact, stringifyExact } from '../text/exact-json';
import { isObject } from '../text/json';
import { clip, oneLine } from '../text/strings';

const LABEL_LENGTH = 120;
const VALUE_LENGTH = 80;

/** All of a path's folders but the last, where that is two or more. */
const OUTER_FOLDERS =
  /(?<![^\s"'=(])(?:[A-Za-z]:|~)?[\\/]?(?:[\p{L}\p{N}_.@+-]+[\\/]){2,}(?=[\p{L}\p{N}_.@+-]+[\\/][^\s\\/])/gu;

/** Drops the outer folders of long paths, because the end of a path is what tells it from others. */
export const shortPaths = (text: string): string =>
  text.replace(OUTER_FOLDERS, (folders) => (/\p{L}/u.test(folders) ? '…/' : folders));

const FOLDERS = /(?<!\S)\S*[/\\](?=[^\s/\\])/g;

/** Clips a text for a narrow place, dropping all its folders first. */
export const clipKeepingFileName = (text: string, maxLength: number): string =>
  text.length > maxLength ? clip(text.replace(FOLDERS, '…/'), maxLength) : text;

function argumentEntries(argumentsText: string): [string, string][] | null {
  try {
    const parsed = parseExact(argumentsText || '{}');
    if (!isObject(parsed)) return null;
    return Object.entries(parsed).map(([name, value]) => [
      name,
      oneLine(typeof value === 'string' ? value : stringifyExact(value), VALUE_LENGTH * 4),
    ]);
  } catch {
    return null;
  }
}

/** `get_events(namespace=shop)`: the label of a call and its result, and a pointer's provenance. */
export function callLabel(tool: string, argumentsText: string): string {
  const entries = argumentEntries(argumentsText);
  const listed = (shorten: (value: string) => string): string =>
    entries?.map(([name, value]) => `${name}=${shorten(value)}`).join(', ') ?? argumentsText;
  const whole = listed((value) => value);
  const fits = whole.length <= LABEL_LENGTH && !entries?.some(([, value]) => value.length > VALUE_LENGTH);
  const inside = fits ? whole : listed((value) => clip(shortPaths(value), VALUE_LENGTH));
  return `${oneLine(tool, 60)}(${oneLine(inside, LABEL_LENGTH)})`;
}

export const textLabel = (text: string): string => oneLine(text, LABEL_LENGTH);

// A shortened path keeps its last folder unless it ends in a file name: in `…/4471/replies`, the number matters.
const LEADING_FOLDERS = /(?<!\S)(?:(?:\/[^\s/]+){2,}\/(?=[^\s/])|…\/[^\s/]+\/(?=[^\s/.]*\.))/g;

/** The arguments that say what a call is about, under the names that agents give them. */
const COMMAND = /^(command|cmd|keystrokes)$/i;
const SUBJECT = /^(handle|pattern|query|sql|code|url|uri|\w*path|\w*file|file_?name)$/i;
const FILE_PATH = /^\S*[\\/]\S*\.\w+$/;
/** A number or a switch says nothing without its name. */
const BARE_VALUE = /^(true|false|null|-?[\d.]+)$/;
/** `["bash","-lc","git status"]`, which the label may have cut short. */
const SCRIPT = /^\["[^"]*sh(?:\.exe)?","-\w*c","(.*?)(?:"\])?$/;
const PATCHED_FILE = /\*\*\* (?:Update|Add|Delete) File: (\S+)/;

type Argument = [name: string, value: string];

function argumentsIn(listed: string): Argument[] {
  const [unnamed, ...parts] = listed.split(/(?:^|, )([\w-]+)=/);
  const named = parts.flatMap((name, at): Argument[] => (at % 2 === 0 ? [[name, parts[at + 1]]] : []));
  return unnamed ? [['', listed]] : named;
}

/** What a call is about comes first. Beside that, long texts and switches that are off are only noise. */
function tellingValues(all: Argument[]): string[] {
  const named = ([name, value]: Argument): string => `${name}=${value}`;
  const subjects = all.filter(
    ([name, value]) =>
      (COMMAND.test(name) || SUBJECT.test(name) || FILE_PATH.test(value)) && !BARE_VALUE.test(value),
  );
  if (subjects.length === 0) {
    const bare = all.filter(([name, value]) => name && BARE_VALUE.test(value));
    return [...all.filter((each) => !bare.includes(each)).map(([, value]) => value), ...bare.map(named)];
  }
  const values = subjects.map(([, value]) => SCRIPT.exec(value)?.[1] ?? value);
  if (subjects.some(([name]) => COMMAND.test(name))) return values;
  const details = all.filter(
    (each) => !subjects.includes(each) && /^(?!false$|null$)[^\s…]{1,24}$/.test(each[1]),
  );
  return [...values, ...details.map(named)];
}

/** `Edit …/total.ts`: a call's label for narrow places, with its telling arguments and no long paths. */
export function shortCallLabel(label: string): string {
  const [, tool, listed] = /^([^(]*)\((.*)\)$/s.exec(label) ?? [];
  if (tool === undefined) return label;
  const values = PATCHED_FILE.exec(listed)?.[1] ?? tellingValues(argumentsIn(listed)).join(' ');
  return `${tool} ${values.replace(LEADING_FOLDERS, '…/')}`.trim();
}
