import { isObject, parseJson } from '../../core/text/json';
import { shellWord } from '../../core/text/shell';

/** Other tools have a `command` too, such as an editor's `view`. */
const SHELL_TOOL =
  /(?:^|[_.-])(?:bash|sh|shell|powershell|terminal|exec|cmd|commands?)(?:[_.-]|$)|^(?:run|execute|runInTerminal|executeBash)$/i;

const COMMAND_LITERAL = /\bcmd["']?\s*:\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`)/gs;

/** Codex's `exec` takes JavaScript as bare text, which runs commands by `tools.exec_command({cmd: "ls"})`. */
function commandsInCode(code: string): string | undefined {
  const literals = [...code.matchAll(COMMAND_LITERAL)].map(([, literal]) => literal.slice(1, -1));
  const unescaped = (_: string, letter: string): string => ({ n: '\n', t: '\t' })[letter] ?? letter;
  return literals.map((text) => text.replace(/\\(.)/gs, unescaped)).join('\n') || undefined;
}

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((word) => typeof word === 'string');

/** The script that a call to an agent's shell tool ran. `input` is its arguments, as JSON text or parsed. */
export function shellCommandOf(tool: string, input: unknown): string | undefined {
  if (!SHELL_TOOL.test(tool)) return undefined;
  const fields = typeof input === 'string' ? (parseJson(input) ?? input) : input;
  if (typeof fields === 'string') return tool === 'exec' ? commandsInCode(fields) : fields;
  if (!isObject(fields)) return undefined;
  const { command, cmd, keystrokes, commands } = isObject(fields.action) ? fields.action : fields;
  const script = command ?? cmd ?? keystrokes;
  if (typeof script === 'string') return script;
  if (isWords(script)) return script.map((word) => shellWord(word)).join(' ');
  return isWords(commands) ? commands.join('\n') : undefined;
}
