// Enough of a shell's grammar to tell which programs a script runs. Nothing is expanded, and any text is accepted.

export interface SimpleCommand {
  /** Without their quotes. Redirections are left out. */
  words: string[];
  /** Its standard input is the output of the command before it. */
  isFed: boolean;
  /** Its standard output goes to a file. */
  isRedirected: boolean;
}

/** A longer script is nearly all data, and its commands are taken from this much of it. */
const LONGEST_SCRIPT = 100_000;

const PLAIN = /[^\s'"\\`$;&|()<>]+/y;
const REDIRECTION = /&>>?|<<<|<<-?|>>|[<>]&?\|?/y;
const DOUBLE_QUOTED = /["\\`]|\$\(/g;
const HEREDOC_START = /<<-?\s*['"\\]?([\w.-]+)['"]?/y;

/** Where the line that closes a here-document ends. */
function afterHeredoc(script: string, from: number, delimiter: string): number {
  for (let at = script.indexOf(delimiter, from); at >= 0; at = script.indexOf(delimiter, at + 1)) {
    let start = at;
    while (script[start - 1] === '\t') start--;
    const end = at + delimiter.length;
    if (script[start - 1] === '\n' && /^[\r\n)]?$/.test(script.charAt(end))) return end;
  }
  return script.length;
}

function after(script: string, from: number, closer: string): number {
  const at = script.indexOf(closer, from);
  return at < 0 ? script.length : at + 1;
}

/** Where a `$(…)` ends. `from` is just inside it. */
function afterSubstitution(script: string, from: number): number {
  const open = [')'];
  let at = from;
  while (at < script.length && open.length > 0) {
    const character = script[at++];
    if (character === '\\') at++;
    else if (character === open.at(-1)) open.pop();
    else if (character === '(' && (open.at(-1) === ')' || script[at - 2] === '$')) open.push(')');
    else if (open.at(-1) === '"') continue;
    else if (character === '"') open.push('"');
    else if (character === "'") at = after(script, at, "'");
    else if (character === '<') {
      HEREDOC_START.lastIndex = at - 1;
      const delimiter = HEREDOC_START.exec(script)?.[1];
      if (delimiter) at = afterHeredoc(script, HEREDOC_START.lastIndex, delimiter);
      else while (script[at] === '<') at++;
    }
  }
  return at;
}

function afterDoubleQuotes(script: string, from: number): number {
  for (let at = from; ;) {
    DOUBLE_QUOTED.lastIndex = at;
    const found = DOUBLE_QUOTED.exec(script)?.[0];
    if (!found) return script.length + 1;
    at = DOUBLE_QUOTED.lastIndex;
    if (found === '"') return at;
    if (found === '\\') at++;
    else at = found === '`' ? after(script, at, '`') : afterSubstitution(script, at);
  }
}

/** The text of one piece of a word, and where it ends. */
function readPiece(script: string, at: number): [text: string, end: number] {
  const character = script[at];
  if (character === "'") {
    const close = script.indexOf("'", at + 1);
    return close < 0 ? [script.slice(at + 1), script.length] : [script.slice(at + 1, close), close + 1];
  }
  if (character === '"') {
    const end = afterDoubleQuotes(script, at + 1);
    return [script.slice(at + 1, end - 1).replace(/\\(["\\$`])/g, '$1'), end];
  }
  // Before a letter it is more likely to be part of a Windows path than an escape.
  if (character === '\\')
    return [script.slice(/\w/.test(script.charAt(at + 1)) ? at : at + 1, at + 2), at + 2];
  let end = at + 1;
  PLAIN.lastIndex = at;
  if (character === '`') end = after(script, end, '`');
  else if (PLAIN.test(script)) end = PLAIN.lastIndex;
  else if (script[end] === '(') end = afterSubstitution(script, end + 1);
  else if (script[end] === '{') end = after(script, end, '}');
  return [script.slice(at, end), end];
}

/** The commands of a script, in order. Keywords such as `do` stay as the first words of theirs. */
export function* splitScript(text: string): Generator<SimpleCommand> {
  const script = text.slice(0, LONGEST_SCRIPT);
  const heredocs: string[] = [];
  let command: SimpleCommand = { words: [], isFed: false, isRedirected: false };
  let word: string | undefined;
  /** The redirection whose target is the next word. */
  let redirection = '';

  for (let at = 0; at <= script.length;) {
    const character = script[at] ?? '\n';
    const isContinued = character === '\\' && /[\r\n]/.test(script.charAt(at + 1));
    const isSubstitution = (character === '<' || character === '>') && script[at + 1] === '(';
    if (character === '#' && word === undefined) {
      const end = script.indexOf('\n', at);
      at = end < 0 ? script.length : end;
      continue;
    }
    if (isSubstitution || (!isContinued && !/[\s;&|()<>]/.test(character))) {
      const [piece, end] = readPiece(script, at);
      [word, at] = [(word ?? '') + piece, Math.min(end, script.length)];
      continue;
    }

    REDIRECTION.lastIndex = at;
    const operator = REDIRECTION.exec(script)?.[0];
    const stream = operator && /^\d$/.test(word ?? '') ? word : undefined;
    if (word !== undefined && stream === undefined) {
      if (!redirection) command.words.push(word);
      else if (/^<<-?$/.test(redirection)) heredocs.push(word.replace('\\', '') || 'EOF');
      redirection = '';
    }
    word = undefined;

    if (operator) {
      if (/^&?>(?!&)/.test(operator) && (stream ?? '1') === '1') command.isRedirected = true;
      [redirection, at] = [operator, at + operator.length];
    } else if (isContinued) at += script.startsWith('\r\n', at + 1) ? 3 : 2;
    else if (/[^\S\n]/.test(character)) at++;
    else {
      const isPipe = character === '|' && script[at + 1] !== '|' && script[at - 1] !== '|';
      // A parenthesis after a name opens a function's definition or a list, and the name is no program.
      const isName = character === '(' && (script[at + 1] === ')' || script[at - 1] === '=');
      if (isName) at = afterSubstitution(script, at + 1) - 1;
      const isEmpty = command.words.length === 0;
      if (!isEmpty && !isName) yield command;
      command = { words: [], isFed: isPipe || (isEmpty && command.isFed), isRedirected: false };
      if (character === '\n') {
        for (const delimiter of heredocs.splice(0)) at = afterHeredoc(script, at + 1, delimiter);
      }
      at++;
    }
  }
}
