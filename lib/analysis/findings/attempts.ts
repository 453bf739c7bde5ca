// What the text of a call and of its result say about it, whichever harness made it.
import { parseJson } from '../../core/text/json';
import { asObject, asString } from '../../wire/fields';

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
/** For these, status 1 is an answer: nothing matched, or the files differ. */
const ANSWERS_WITH_ONE = /(?:^|[|;&]\s*)(?:git )?(?:rg|e?grep|diff|cmp|test|pgrep|which)\s[^|;&]*$/;

const REFUSAL =
  /^\s*(?:Error: )?(?:The user doesn't want to (?:proceed with|take) this|\[Request interrupted by user|The user (?:rejected permission|denied this operation)|\[Operation Cancelled\]|User (?:cancelled|rejected)|Tool execution (?:was )?aborted|(?:exec command|patch) rejected by user|(?:Wall time: .*\n)?aborted by user)/;
const INTERRUPTION =
  /^\s*(?:\[Request interrupted by user|<turn_aborted>|\[TASK RESUMPTION\] This task was interrupted)/;

const WAITING_TOOL =
  /wait|sleep|poll|status|monitor|heartbeat|write_stdin|(?:task|bash|shell|agent)_?output/i;
const WAITING_COMMAND =
  /(?:^|[\s;&|(])(?:sleep|wait|Start-Sleep|watch|(?<!git )status|--wait|--watch|pr checks|run (?:view|list))(?:\s|$)|\/(?:health|ready|status)z?\b/;
const UNFINISHED =
  /\b(?:in[_ -]progress|still (?:running|\w+ing)|not (?:yet )?ready|ContainerCreating|(?:status|state|phase)\W{1,5}(?:running|processing|pending|queued|waiting|building|starting))\b|^\W*(?:running|pending|queued|waiting|processing)\b.{0,60}$|\s{2}Pending\s{2}/i;

const FILE_TOOL = /edit|write|patch|replace|read|view|open|grep|glob/i;
const READING_TOOL =
  /(?:^|[^a-z])(?:read|view|open|grep|glob|search|find|list|ls|get|fetch|query|think|todo)|_handle$/i;
const READING_COMMAND =
  /^(?:cd \S+ && )?(?:cat|head|tail|less|nl|ls|find|rg|e?grep|wc|pwd|stat|open|goto|view|sed -n|git (?:status|diff|log|show))\b(?![^]*(?:>|<<|&&|;|-delete|-exec|xargs|tee ))/;

/** Arguments that only tell the user why a call is made, and which a model rewords each time. */
const REMARKS = new Set(['description', 'explanation', 'justification', 'thought', 'reason']);
/** Durations, clock times and a harness's serial numbers, which differ between results that are otherwise the same. */
const PASSING_DETAIL =
  /\b\d+(?:\.\d+)? ?(?:[mµn]?s|sec(?:ond)?s?)\b|\b\d\d:\d\d:\d\d(?:[.,]\d+)?|^Chunk ID: \w+|"duration_seconds":[\d.]+/gm;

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
  if (status === undefined) return failed || ERROR_START.test(start);
  return status === '1' ? !ANSWERS_WITH_ONE.test(commandOf(attempt).slice(-EDGE)) : failed || status !== '0';
}

/** It waits for something outside the agent, so the same answer is to be expected for a while. */
export function isPoll(attempt: Attempt): boolean {
  const { tool, output } = attempt;
  if (WAITING_TOOL.test(tool)) return true;
  if (FILE_TOOL.test(tool)) return false;
  const command = commandOf(attempt).slice(0, EDGE);
  if (WAITING_COMMAND.test(command.split('\n', 1)[0])) return true;
  return UNFINISHED.test(output.slice(0, EDGE * 2).trim());
}

/** A call that we do not know may have changed anything. */
export const mayChange = (attempt: Attempt): boolean =>
  !READING_TOOL.test(attempt.tool) && !READING_COMMAND.test(commandOf(attempt).slice(0, EDGE));

export function callSignature({ tool, input }: Attempt): string {
  const fields = Object.entries(asObject(input.length < EDGE * 10 && parseJson(input)));
  const isShell = fields.some(([name]) => name === 'command' || name === 'cmd');
  return `${tool} ${isShell ? JSON.stringify(fields.filter(([name]) => !REMARKS.has(name))) : input}`;
}

export const resultSignature = ({ output }: Attempt): string => output.replace(PASSING_DETAIL, '');
