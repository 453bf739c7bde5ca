// The findings that `spillway spend` also gives advice about: `noisy-command` and `fixed-overhead`.
import { isOtherAgentsRun } from '../../core/session/other-agents';
import { formatPercent, formatTokens, plural } from '../../core/text/format';
import { groupBy, sumOf } from '../lists';
import { commandKey } from '../shell/command-key';
import { fixText } from '../shell/quiet-flags';
import { quietings } from '../shell/quietings';
import { shellCommandOf } from '../shell/shell-call';
import { agentOf } from '../spend/advice/agents';
import { BARE_TOKENS, partName } from '../spend/advice/fixed-overhead';
import { summariseSession } from '../spend/summarise-session';
import { nameOf, stepsIn, tokensOfCases, type Detection, type Subject } from './finding';
import { callsOf } from './setbacks';

const NOTHING: Detection = { cases: [], message: '', isAvoidable: false };
/** What a command's fix must remove: this many tokens, and this share of the thread's tool output. */
const NOISY_TOKENS = 5000;
const NOISY_SHARE = 0.1;
const OVERHEAD_SHARE = 0.2;
const FEWEST_STEPS = 3;

/** The one command whose quieting would take most from the thread's input. */
export async function noisyCommand(subject: Subject): Promise<Detection> {
  const calls = await callsOf(subject);
  const quiet = quietings(calls);
  const output = sumOf(calls, ({ result }) => result.block.tokens);
  const byKey = groupBy(calls, ({ tool, input }) => {
    const script = quiet.size > 0 ? shellCommandOf(tool, input) : undefined;
    return script && commandKey(script);
  });
  const detections = [...byKey].flatMap(([key, all]) =>
    [...groupBy(all, (call) => quiet.get(call)?.fix)].flatMap(([fix, own]) => {
      if (!key || !fix) return [];
      const removed = own.map((call) => call.result.block.tokens * quiet.get(call)!.share);
      if (sumOf(removed, (tokens) => tokens) < Math.max(NOISY_TOKENS, output * NOISY_SHARE)) return [];
      const cases = own.map(({ result }, at) => ({
        step: result.from,
        block: result.block.id,
        text: `${nameOf(result.block.label)}: ${formatTokens(result.block.tokens)}, for ${plural(stepsIn(result, subject), 'step')}.`,
        tokens: removed[at] * stepsIn(result, subject),
      }));
      const share = formatPercent(sumOf(all, ({ result }) => result.block.tokens) / output);
      const carried = cases.filter(({ tokens }) => tokens > 0);
      const message =
        `${plural(all.length, 'call')} of \`${key}\` made ${share} of the tool output, and the agent’s next calls ` +
        `took nothing from ${plural(carried.length, 'result')} that stayed in the window. Tell the agent: “${fixText(fix, key)}”`;
      return { cases: carried, message, isAvoidable: false };
    }),
  );
  return detections.sort((a, b) => tokensOfCases(b.cases) - tokensOfCases(a.cases))[0] ?? NOTHING;
}

/** It is found for the main thread, in the way that `spillway spend` finds it, so that the two agree. */
export async function fixedOverhead({ session, thread, contents }: Subject): Promise<Detection> {
  if (thread !== session.main || thread.steps.length < FEWEST_STEPS || !isOtherAgentsRun(session.start))
    return NOTHING;
  const summary = await summariseSession(session, { id: '', source: { stored: '' } }, contents);
  const [{ calls, overhead }] = summary.threads;
  const steps = calls.filter(({ fixed }) => fixed !== undefined);
  const tokens = sumOf(steps, ({ fixed = 0 }) => fixed);
  const share = tokens / sumOf(steps, ({ input }) => input);
  if (tokens <= steps.length * BARE_TOKENS || share < OVERHEAD_SHARE) return NOTHING;
  const opening = sumOf(overhead, (item) => item.tokens);
  const cases = overhead.map((item) => ({
    step: steps[0].step,
    text: `${formatTokens(item.tokens)} of ${partName(item)}.`,
    tokens: (tokens * item.tokens) / opening,
  }));
  const message =
    `Each request starts with about ${formatTokens(Math.round(tokens / steps.length))} of fixed overhead, which made ` +
    `${formatPercent(share)} of the thread’s input. ${agentOf(summary.agent).trim.action}`;
  return { cases, message, isAvoidable: false };
}
