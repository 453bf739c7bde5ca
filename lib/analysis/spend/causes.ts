// Shares each request's cost among its parts. A request is its fixed overhead, then what the step before carried, then
// what is new. The cache is read from the start, so the parts are filled in that order: reads, writes, fresh input.

import { ratesAt, type Price } from '../../core/session/prices';
import { sumOf } from '../lists';
import { mcpServerOf } from '../mcp-server';
import type { Cause, CountedCall, ResultCause, SessionSpend } from './spending';
import type { SessionSummary, ThreadSummary } from './summary';

type Found = Pick<SessionSpend, 'results' | 'overhead' | 'cacheExpiry' | 'compactions' | 'mcpServers'>;

/** What the first `tokens` of a request cost. */
function costOfStart({ call, costs }: CountedCall, tokens: number): number {
  const { input, cacheRead = 0, cacheWrite = 0 } = call;
  const fresh = input - cacheRead - cacheWrite;
  if (tokens <= cacheRead) return tokens > 0 ? (costs.cacheRead * tokens) / cacheRead : 0;
  const past = tokens - cacheRead;
  if (past <= cacheWrite) return costs.cacheRead + (costs.cacheWrite * past) / cacheWrite;
  return (
    costs.cacheRead + costs.cacheWrite + (fresh > 0 ? (costs.freshInput * (past - cacheWrite)) / fresh : 0)
  );
}

/** What its first `tokens` that were not read from the cache cost above the price of a read. */
function surchargeOn(counted: CountedCall, tokens: number, price: Price): number {
  const { input, cacheRead = 0 } = counted.call;
  const paid = costOfStart(counted, cacheRead + tokens) - counted.costs.cacheRead;
  return Math.max(0, paid - (tokens * ratesAt(price, input).cacheRead) / 1e6);
}

const noCause = (): Cause => ({ count: 0, tokens: 0, costUsd: 0 });

/** Gathers the causes of one session's cost. */
export class Causes {
  private readonly overhead: Found['overhead'] = { ...noCause(), items: [] };
  private readonly cacheExpiry = noCause();
  private readonly compactions = noCause();
  private readonly results: ResultCause[];
  /** The cost of each cause's costliest case so far. */
  private readonly highest = new Map<Cause, number>();

  constructor(private readonly summary: SessionSummary) {
    this.results = summary.sources.map(({ tool, command, example }) => ({
      tool,
      command,
      example,
      server: mcpServerOf(tool),
      count: 0,
      tokens: 0,
      costUsd: 0,
      carriedTokens: 0,
      results: [],
    }));
  }

  /** `counted` are those of the thread's calls that count. */
  addThread(thread: ThreadSummary, counted: readonly CountedCall[], prices: readonly Price[]): void {
    if (counted.length === 0) return;
    // By step: what one token cost if it was new, what it cost if it was carried, and whether the step counts.
    const [onArrival, carried, counts] = [0, 0, 0].map(() => new Float64Array(thread.calls.length + 2));
    const fixed = noCause();
    for (const each of counted) {
      const { call } = each;
      const { input, step, cacheRead = 0, fixed: start = 0, added = 0, scale = 1 } = call;
      if (call.kind === 'summary' || thread.isSummariser) {
        this.compactions.tokens += input;
        this.charge(this.compactions, each.costUsd, thread, step);
      }
      if (call.kind) continue;
      const end = Math.max(start, input - added * scale);
      const [toStart, toEnd] = [costOfStart(each, start), costOfStart(each, end)];
      if (end > start) carried[step] = (scale * (toEnd - toStart)) / (end - start);
      if (input > end) onArrival[step] = (scale * (costOfStart(each, input) - toEnd)) / (input - end);
      counts[step] = 1;
      fixed.count++;
      fixed.tokens += start;
      fixed.costUsd += toStart;
      if (call.expired) {
        const { tokens } = call.expired;
        this.cacheExpiry.count++;
        this.cacheExpiry.tokens += tokens;
        this.charge(this.cacheExpiry, surchargeOn(each, tokens, prices[call.model]), thread, step);
      } else if (call.compacted) {
        this.compactions.count++;
        this.compactions.tokens += input - cacheRead;
        this.charge(this.compactions, surchargeOn(each, input - cacheRead, prices[call.model]), thread, step);
      }
    }
    this.addOverhead(thread, fixed, counted[0].call.step);
    this.addResults(thread, onArrival, accumulate(carried), accumulate(counts));
  }

  finish(): Found {
    const { overhead, cacheExpiry, compactions } = this;
    const results = this.results
      .filter((cause) => cause.results.length > 0)
      .sort((a, b) => b.costUsd - a.costUsd);
    overhead.items.sort((a, b) => b.costUsd - a.costUsd);
    const loaded = new Map(this.summary.mcpServers.map((server) => [server.name, server]));
    const names = new Set([...loaded.keys(), ...results.flatMap(({ server }) => server ?? [])]);
    const mcpServers = [...names].map((name) => ({
      ...(loaded.get(name) ?? { name, tools: 0, tokens: 0 }),
      calls: sumOf(results, ({ server, count }) => (server === name ? count : 0)),
      costUsd: overhead.items.find((item) => item.name === name)?.costUsd ?? 0,
    }));
    return { results, overhead, cacheExpiry, compactions, mcpServers };
  }

  private charge(cause: Cause, costUsd: number, { id: thread }: ThreadSummary, step: number): void {
    cause.costUsd += costUsd;
    if (costUsd <= (this.highest.get(cause) ?? -1)) return;
    this.highest.set(cause, costUsd);
    cause.place = { session: this.summary.id, thread, step };
  }

  private addOverhead(thread: ThreadSummary, fixed: Cause, step: number): void {
    const { overhead } = this;
    overhead.count += fixed.count;
    overhead.tokens += fixed.tokens;
    this.charge(overhead, fixed.costUsd, thread, step);
    const whole = sumOf(thread.overhead, ({ tokens }) => tokens);
    for (const item of thread.overhead) {
      let sum = overhead.items.find(({ kind, name }) => kind === item.kind && name === item.name);
      if (!sum) overhead.items.push((sum = { ...item, tokens: 0, costUsd: 0 }));
      sum.tokens += Math.round((fixed.tokens * item.tokens) / whole);
      sum.costUsd += (fixed.costUsd * item.tokens) / whole;
    }
  }

  /** `carried` and `counts` are running totals, so a result's cost takes no loop over its steps. */
  private addResults(
    thread: ThreadSummary,
    onArrival: Float64Array,
    carried: Float64Array,
    counts: Float64Array,
  ): void {
    for (const result of thread.results) {
      const { source, tokens, from, until, isCopy } = result;
      const steps = counts[until - 1] - counts[from - 1];
      const isMade = !isCopy && from > 1 && counts[from - 1] > counts[from - 2];
      if (steps === 0 && !isMade) continue;
      const costUsd = steps > 0 ? tokens * (onArrival[from] + carried[until - 1] - carried[from]) : 0;
      const cause = this.results[source];
      if (isMade) cause.count++;
      if (isMade) cause.tokens += tokens;
      cause.carriedTokens += tokens * steps;
      cause.results.push({ result, thread: thread.id, costUsd });
      this.charge(cause, costUsd, thread, steps > 0 ? from : from - 1);
    }
  }
}

function accumulate(values: Float64Array): Float64Array {
  for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
  return values;
}
