// Small Claude Code sessions whose every call is chosen by the test.
import { priceSessions } from '@/lib/analysis/spend/price-sessions';
import { Random } from '@/lib/core/text/random';
import { summariseFiles } from '@/lib/spend/summarise-files';
import { jsonl } from '../../support/spend/agent-home';
import { claudeLines } from '../../support/spend/claude-lines';

export const shell = (target: string, output = 'ok', failed = false) => ({
  kind: 'shell' as const,
  target,
  output,
  failed,
});

export const idle = (count: number) => Array.from({ length: count }, (_, at) => shell(`touch f${at}`));

/** One step for each action, and then an answer. `pauses` are in minutes, by the index of the step that follows. */
export function transcript(actions, { overhead = 5000, pauses = {}, seed = 1 } = {}) {
  let [time, input, cached] = [Date.parse('2026-03-02T12:00Z'), overhead, 0];
  const steps = [...actions, undefined].map((action, at) => {
    time += (pauses[at] ?? 0.1) * 60_000;
    const usage = { input, cached: pauses[at] ? 0 : cached, output: 40 };
    cached = input - 3;
    input += 40 + Math.ceil((action?.output.length ?? 0) / 3.4);
    const prompt = at === 0 || pauses[at] ? 'Please go on.' : undefined;
    return { prompt, time, thought: 'Next.', text: 'Working.', actions: action ? [action] : [], usage };
  });
  const options = { sessionId: `session-${seed}`, cwd: '/home/ada/acme', model: 'claude-opus-4-6' };
  return jsonl(claudeLines(new Random(seed, 'lines'), steps, options));
}

export const filesOf = (...texts: string[]) =>
  texts.map((text, at) => ({ name: `${at}.jsonl`, blob: new Blob([text]) }));

export const spent = async (...texts: string[]) =>
  priceSessions((await summariseFiles(filesOf(...texts))).summaries);
