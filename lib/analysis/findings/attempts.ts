// What the text of a call and of its result say about it, whichever harness made it.
import { stringifyExact } from '../../core/text/exact-json';
import { parseJson } from '../../core/text/json';
import { asObject, asString, parseExactJson } from '../../wire/fields';

/** A call and its result. */
export interface Attempt {
  step: number;
  tool: string;
  input: string;
  output: string;
  /** As the harness marked it. Many have no such mark, so ask `hasFailed`. */
  failed?: boolean;
}

/** A harness puts its verdict at the start of a result, or at the end. */
const EDGE = 400;

const EXIT_STATUS =
  /^(?:Process exited with code |Exit [Cc]ode:? |\{?\s*"returncode": ?|<returncode>|\[?(?:The )?[Cc]ommand (?:finished|exited|completed) with (?:exit )?code )(-?\d+)|"metadata":\{"exit_code":(-?\d+)/m;
const ERROR_START =
  /^\s*(?:<tool_use_error>|\{\s*"error"\s*:\s*["{]|(?:\w*Error|ERROR|error)(?::| \w+ing )|Traceback \(most recent|apply_patch verification failed|Your proposed edit has introduced|The tool execution failed)/;
/** How shells and common programs report a failure, for a harness that passes on their output alone. */
const SHELL_ERROR =
  /^\s*(?:[\w/.-]+: .*(?:command not found|No such file or directory|Permission denied)\s*$|fatal: |npm (?:ERR!|error) |make: \*\*\* )/;
/** For these, status 1 is an answer: nothing matched, or the files differ. */
const ANSWERS_WITH_ONE = /(?:^|[|;&]\s*)(?:git )?(?:rg|e?grep|diff|cmp|test|pgrep|which)\s[^|;&]*$/;

const REFUSAL =
  /^\s*(?:Error: )?(?:The user doesn't want to (?:proceed with|take) this|\[Request interrupted by user|The user (?:rejected permission|denied this operation)|\[Operation Cancelled\]|User (?:cancelled|rejected)(?: th\w+)?(?: (?:tool|operation|command|permission|edit)|\W*$)|Tool execution (?:was )?aborted|(?:exec command|patch) rejected by user|(?:Wall time: .*\n)?aborted by user)/;
const INTERRUPTION =
  /^\s*(?:\[Request interrupted by user|<turn_aborted>|\[TASK RESUMPTION\] This task was interrupted)/;
const NUDGE = /^\s*(?:please )?(?:continue|go on|keep going|proceed)\W*$/i;

const WAITING_TOOL = /wait(?!list)|sleep|poll(?!ut)|write_stdin|(?:task|bash|shell|agent)_?output/i;
const STATUS_TOOL = /^(?!(?:.*_)?(?:set|update|change)).*(?:status|monitor|heartbeat)/i;
const WAITING_COMMAND =
  /(?:^|[\s;&|(])(?:sleep|wait|Start-Sleep|watch|(?<!git )status|--wait|--watch|pr checks|run (?:view|list))(?:\s|$)|\/(?:health|ready|status)z?\b/;
const NOT_YET = /\b(?:in[_ -]progress|still \w+ing|not (?:yet )?ready|ContainerCreating)\b/i;
const UNDER_WAY = '(?:running|processing|pending|queued|waiting|building|compiling|starting)';
/** A field, a column or a short answer that gives a job's state. */
const UNFINISHED = new RegExp(
  `(?:status|state|phase)\\W{1,5}${UNDER_WAY}\\b|^(?:\\W*|.{0,60} (?:is|are) )${UNDER_WAY}\\b.{0,60}$|\\d\\s+Pending\\s|"(?:done|ready|finished|completed?)": ?false`,
  'i',
);

const FILE_TOOL = /edit|write|patch|replace|read|view|open|grep|glob/i;
const EDITING_TOOL = /edit|patch|replace|write_?file|create.?file/i;
const LOG = /\blogs?\b/i;
const READING_TOOL =
  /(?:^|[^a-z])(?:read|view|open|grep|glob|search|find|list|ls|get|fetch|query|think|todo)|_handle$/i;
const READING_COMMAND =
  /^(?:cd \S+ && )?(?:cat|head|tail|less|nl|ls|find|rg|e?grep|wc|pwd|stat|open|goto|view|sed -n|git (?:status|diff|log|show))\b(?![^]*(?:>|<<|&&|;|\n.|-delete|-exec|xargs|tee ))/;

/** Arguments that only tell the user why a call is made, and which a model rewords each time. */
const REMARKS = new Set(['description', 'explanation', 'justification', 'thought', 'reason']);
/** What differs between results that are otherwise the same: durations, clock times, addresses in memory, serial numbers. */
const PASSING_DETAIL =
  /\b\d+(?:\.\d+)? ?(?:[mµn]?s|sec(?:ond)?s?)\b|(?<!\d)\d\d:\d\d:\d\d(?:[.,]\d+)?|\bat 0x[\da-f]+|(?:^Chunk|\b[Rr]equest|\b[Tt]race)[ _-]?[Ii][Dd]\W{1,4}[\w-]+|"duration_seconds":[\d.]+/gm;

/** The text of a shell command, or nothing for another kind of call. */
function commandOf({ input }: Attempt): string {
  const fields = parseJson(input);
  if (fields === undefined) return input;
  const { command, cmd } = asObject(fields);
  return asString(Array.isArray(command) ? command.at(-1) : (command ?? cmd));
}

/** Some agents have no tools. They end a message with a command in a code fence, and its output comes as the user's. */
export function textAction(message: string): Pick<Attempt, 'tool' | 'input'> | undefined {
  const [fenced, rest] = message.trimEnd().split('```').slice(-2);
  return rest === '' ? { tool: 'command', input: fenced.slice(fenced.indexOf('\n') + 1).trim() } : undefined;
}

/** The user would not let the call run, or stopped it. */
export const isRefusal = (output: string): boolean => REFUSAL.test(output.slice(0, EDGE));

/** The note that a harness adds when the user stops the agent. */
export const isInterruption = (message: string): boolean => INTERRUPTION.test(message.slice(0, EDGE));

/** It only tells the agent to go on, so it is no reason to expect another result. */
export const isNudge = (message: string): boolean => NUDGE.test(message);

/** Loops, streaks and quiet flags all ask about each call. */
const verdicts = new WeakMap<Attempt, boolean>();

export function hasFailed(attempt: Attempt): boolean {
  const verdict = verdicts.get(attempt) ?? judge(attempt);
  verdicts.set(attempt, verdict);
  return verdict;
}

function judge(attempt: Attempt): boolean {
  const { output, failed = false } = attempt;
  if (isRefusal(output)) return false;
  const start = output.slice(0, EDGE);
  const [, ...found] = EXIT_STATUS.exec(start) ?? EXIT_STATUS.exec(output.slice(-EDGE)) ?? [];
  const status = found.find(Boolean);
  if (status === '1' || (failed && !start.trim()))
    return !ANSWERS_WITH_ONE.test(commandOf(attempt).slice(-EDGE));
  if (failed || status !== undefined) return failed || status !== '0';
  if (SHELL_ERROR.test(start.split('\n', 1)[0])) return true;
  // The errors in a log that was read are not those of the read.
  return ERROR_START.test(start) && (mayChange(attempt) || !LOG.test(attempt.input));
}

/** It waits for something outside the agent, so the same answer is to be expected for a while. */
export function isPoll(attempt: Attempt): boolean {
  const { tool, output } = attempt;
  if (WAITING_TOOL.test(tool)) return true;
  if (FILE_TOOL.test(tool)) return false;
  const command = commandOf(attempt).slice(0, EDGE);
  if (WAITING_COMMAND.test(command.split('\n', 1)[0])) return true;
  const answer = output.slice(0, EDGE * 2).trim();
  // An error that mentions a status is still an error.
  return NOT_YET.test(answer) || (!hasFailed(attempt) && (STATUS_TOOL.test(tool) || UNFINISHED.test(answer)));
}

/** Whether a new answer to this call, with nothing done in between, shows that it was waiting for something. */
export const endsWait = (attempt: Attempt): boolean => !FILE_TOOL.test(attempt.tool) && !hasFailed(attempt);

/** Some files name what an edit touched, but not what it wrote. Two such edits only look the same. */
export const hidesChange = (attempt: Attempt): boolean =>
  EDITING_TOOL.test(attempt.tool) &&
  !/\n|\\n/.test(attempt.input) &&
  Object.keys(asObject(parseJson(attempt.input))).length <= 1 &&
  !hasFailed(attempt);

/** A call that we do not know may have changed anything. */
export const mayChange = (attempt: Attempt): boolean =>
  (!READING_TOOL.test(attempt.tool) || EDITING_TOOL.test(attempt.tool)) &&
  !READING_COMMAND.test(commandOf(attempt).slice(0, EDGE));

export function callSignature({ tool, input }: Attempt): string {
  const fields = Object.entries(asObject(input.length < EDGE * 10 && parseExactJson(input)));
  const isShell = fields.some(([name]) => name === 'command' || name === 'cmd');
  const kept = fields.filter(([name]) => !isShell || !REMARKS.has(name)).sort(([a], [b]) => (a < b ? -1 : 1));
  return `${tool} ${fields.length > 0 ? stringifyExact(kept) : input}`;
}

export const resultSignature = ({ output }: Attempt): string => output.replace(PASSING_DETAIL, '');
