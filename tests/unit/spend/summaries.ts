import { priceSessions } from '@/lib/analysis/spend/price-sessions';
import { totalsOf } from '@/lib/analysis/spend/rows';
import { summariseFiles } from '@/lib/spend/summarise-files';
import { chain, prompt, reply, result, text, use } from '../import/claude-lines';
import { fileOf, jsonl } from '../import/open';

export const START = Date.parse('2026-02-01T12:00Z');

/** Each file is a text, bytes or a list of lines. */
export async function spendOf(files: Record<string, unknown>, options = {}) {
  const given = Object.entries(files).map(([name, data]) =>
    fileOf(name, Array.isArray(data) ? jsonl(data) : data),
  );
  const { summaries, skipped } = await summariseFiles(given);
  const sessions = priceSessions(summaries, options);
  return { summaries, skipped, sessions, totals: totalsOf(sessions) };
}

/** A response of Claude Sonnet 4.5, which costs $3 in, $15 out, $0.30 for reads and $3.75 for writes. */
export function step(
  id: string,
  seconds: number,
  [read, written, fresh = 0]: number[],
  block: object = text('Done.'),
) {
  const usage = {
    input_tokens: fresh,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    output_tokens: 10,
  };
  const line = reply(id, block, { model: 'claude-sonnet-4-5', usage });
  return { ...line, requestId: `req_${id}`, timestamp: new Date(START + seconds * 1000).toISOString() };
}

/** A session whose one result, of about 2,000 tokens, is in the requests of its second and third steps. */
export const listing = (name = 'a', { pauseSeconds = 5, lastInput = [12_000, 20] } = {}) =>
  chain(
    prompt('List the pods.'),
    step(`${name}1`, 0, [0, 10_000], use('call', 'Bash', { command: 'cd app && kubectl get pods -n x' })),
    result('call', 'pod ok\n'.repeat(1000)),
    step(`${name}2`, 5, [10_000, 2000]),
    prompt('Thanks.'),
    step(`${name}3`, 5 + pauseSeconds, lastInput),
  ).map((line) => ({ ...line, sessionId: name, isSidechain: false, cwd: `/code/${name}` }));
