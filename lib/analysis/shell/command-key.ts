// A command's key is its program and sub-command, such as `gh api`. Keys are shared, so one never holds an argument.
import {
  CLAUSES,
  KEYWORDS,
  PACKAGE_RUNNERS,
  PREPARATIONS,
  PYTHON_MODULES,
  RUNNING_SUBCOMMANDS,
  SHELLS,
  SUBCOMMANDED,
  TASK_RUNNERS,
  USUAL_WORDS,
  WRAPPERS,
} from './programs';
import { splitScript, type SimpleCommand } from './split-script';

/** The key of a program that is one of the user's own files. */
const SCRIPT = '(script)';
/** The key of a command whose program cannot be told. */
const UNKNOWN = '(other)';
const DEEPEST_SHELL = 4;

const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
/** Few digits and few capitals, which tells a name from a token or an id. */
const PROGRAM_NAME =
  /^(?=.{1,32}$)(?:[a-z][a-z_+-]*(?:\d{1,3}(?:\.\d+)?[a-z_-]*)?|[A-Z][a-z]*(?:-(?:[A-Z][a-z]+)+)?)$/;
const SUBCOMMAND = /^(?=.{2,24}$)[a-z]+\d?(?:-[a-z]+)*$/;
const TASK_NAME = /^(?=.{2,32}$)[a-z]+\d?[a-z]*(?:[:_-][a-z]+\d?[a-z]*)*$/;
const INSTALLED = /(?:^|[/\\])(?:\.?bin|sbin|Scripts|System32)[/\\][^/\\]+$/;
/** An option that is known to take no value, or has its value attached. */
const SWITCH = /^(?:--?|-[qyrgsP]|--(?:no-.*|yes|quiet|silent|offline|frozen|locked|recursive)|\+.*|.*=.*)$/s;
const RUNNER_OPTIONS = new Set(['-p', '--package', '--from', '--with', '--python']);

export interface Invocation extends SimpleCommand {
  /** Without its folder. `words` are its arguments. */
  program: string;
}

function programOf(word: string): string {
  const start = Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1;
  const name = word.slice(start).replace(/\.(?:exe|cmd|bat)$/i, '');
  const isKnown = [SUBCOMMANDED, TASK_RUNNERS, SHELLS, PREPARATIONS].some((known) => known.has(name));
  if (isKnown) return name;
  if (start > 0 && !INSTALLED.test(word)) return SCRIPT;
  if (PROGRAM_NAME.test(name)) return name;
  return /\.\w+$/.test(name) ? SCRIPT : UNKNOWN;
}

/** Where the program is, after any keywords, assignments and wrappers. */
function programAt(words: readonly string[]): number {
  let [at, wrapper] = [0, -1];
  while (at < words.length) {
    const word = words[at];
    if (KEYWORDS.has(word) || ASSIGNMENT.test(word)) {
      at++;
      continue;
    }
    const valued = WRAPPERS.get(programOf(word));
    // `command -v` only looks a program up.
    if (!valued || (word === 'command' && /^-v$/i.test(words[at + 1] ?? ''))) return at;
    for (wrapper = at++; /^[-\d]/.test(words[at] ?? ''); at++) {
      if (valued.has(words[at])) at++;
      // The next word may be this option's value, and so must not be taken for the program.
      else if (/^--[\w-]+$/.test(words[at]) && !/^[-\d]/.test(words[at + 1] ?? '-')) {
        if (!SUBCOMMANDED.has(words[at + 1])) return wrapper;
      }
    }
  }
  return wrapper;
}

/** The programs that a script runs, in order, with those of a script that it hands to another shell. */
export function* invocationsIn(script: string, depth = 0): Generator<Invocation> {
  let isInCase = false;
  for (const command of splitScript(script)) {
    const at = programAt(command.words);
    const first = command.words[at];
    // The patterns of a `case` look like commands.
    if (first === 'case' || first === 'esac') isInCase = first === 'case';
    if (isInCase || CLAUSES.has(first)) continue;
    const words = command.words.slice(at + 1);
    const program = at < 0 ? '' : programOf(first);
    const inner = at < 0 ? /^\w+=\$\((?!\()(.*)\)$/s.exec(words.at(-1)!)?.[1] : innerScript(program, words);
    if (inner === undefined || depth >= DEEPEST_SHELL) {
      if (program) yield { program, words, isFed: command.isFed, isRedirected: command.isRedirected };
      continue;
    }
    const isRedirected = command.isRedirected || at < 0;
    for (const each of invocationsIn(inner, depth + 1)) yield isRedirected ? { ...each, isRedirected } : each;
  }
}

function innerScript(program: string, words: readonly string[]): string | undefined {
  const at = SHELLS.has(program) ? words.findIndex((word) => /^(?:-[a-z]*c|-Command|\/c)$/i.test(word)) : -1;
  if (at < 0) return undefined;
  return /sh$/.test(program) && program !== 'pwsh' ? words[at + 1] : words.slice(at + 1).join(' ');
}

/** The place of the first argument that is surely no option's value. */
function operandAt(words: readonly string[], from: number, valued: ReadonlySet<string>): number {
  let mayBeValue = false;
  for (let at = from; at < words.length; at++) {
    const word = words[at];
    const isOption = /^[-+]/.test(word);
    if (!isOption && (!mayBeValue || USUAL_WORDS.has(word))) return at;
    if (valued.has(word)) at++;
    mayBeValue = isOption ? !valued.has(word) && !SWITCH.test(word) : true;
  }
  return -1;
}

function withName(key: string, word: string | undefined, shape: RegExp): string {
  const name = (word ?? '').replace(/(?<=.)@[\w.^~-]+$/, '');
  return shape.test(name) ? `${key} ${name}` : key;
}

export function keyOf({ program, words }: Pick<Invocation, 'program' | 'words'>): string {
  if (/^(?:python[\d.]*|py)$/.test(program)) {
    const at = words.findIndex((word) => word === '-m' || !word.startsWith('-'));
    return words[at] === '-m' && PYTHON_MODULES.has(words[at + 1])
      ? `${program} -m ${words[at + 1]}`
      : program;
  }
  if (TASK_RUNNERS.has(program)) {
    const task = words.find((word, at) => USUAL_WORDS.has(word) && !/^-[Cfp]$/.test(words[at - 1] ?? ''));
    return task ? `${program} ${task}` : program;
  }
  if (PACKAGE_RUNNERS.has(program))
    return withName(program, words[operandAt(words, 0, RUNNER_OPTIONS)], TASK_NAME);
  const valued = SUBCOMMANDED.get(program);
  if (!valued) return program;
  const at = operandAt(words, 0, valued);
  // These take the name of a task in place of a sub-command.
  const key = withName(program, words[at], /^(?:pnpm|yarn)$/.test(program) ? TASK_NAME : SUBCOMMAND);
  return RUNNING_SUBCOMMANDS.has(key)
    ? withName(key, words[operandAt(words, at + 1, valued)], TASK_NAME)
    : key;
}

/** The key of the first command that does a script's real work and shows its output. */
export function commandKey(script: string): string {
  let [unshown, preparation]: (Invocation | undefined)[] = [];
  for (const invocation of invocationsIn(script)) {
    if (PREPARATIONS.has(invocation.program)) {
      if (!preparation || preparation.program === 'cd') preparation = invocation;
    } else if (invocation.isRedirected && (!unshown || unshown.program === 'cat')) unshown = invocation;
    // What follows a redirected command may only be there to show its output.
    else if (unshown && unshown.program !== 'cat' && /^(?:cat|tail|head|grep)$/.test(invocation.program))
      break;
    else if (!invocation.isRedirected) return keyOf(invocation);
  }
  const chosen = unshown ?? preparation;
  return chosen ? keyOf(chosen) : UNKNOWN;
}
