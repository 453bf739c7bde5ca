// A resume, a fork, a copy of a file and a recording all repeat calls. Each call belongs to the first session that has it.

import { append, sumOf } from '../lists';
import type { CallSummary, SessionSummary } from './summary';

/** A gateway notes when a request began, and a transcript when its response ended. */
const CLOCKS_APART_MS = 15 * 60_000;

/** A resume or a fork starts as its original does. Where the two part, the original has ended or is the earlier. */
function originalFirst(a: SessionSummary, b: SessionSummary): number {
  for (let at = 0; at < Math.min(a.steps, b.steps); at++) {
    const later = (a.threads[0].calls[at].time ?? 0) - (b.threads[0].calls[at].time ?? 0);
    if (later !== 0) return later;
  }
  return a.steps - b.steps;
}

/** Logs come first, since they know the policy. Of two copies of one session, the longer has all of the other. */
export function inClaimingOrder(summaries: readonly SessionSummary[]): SessionSummary[] {
  const sized = summaries.map((summary) => ({
    summary,
    // A copy that was made during a response has that call, and only a part of its output.
    size: sumOf(summary.threads, ({ calls }) => calls.length + sumOf(calls, ({ output }) => output)),
  }));
  const longest = new Map<string, SessionSummary>();
  for (const summary of summaries)
    if (summary.key && summary.steps >= (longest.get(summary.key)?.steps ?? 0))
      longest.set(summary.key, summary);
  const wholeOf = (summary: SessionSummary): SessionSummary => longest.get(summary.key) ?? summary;
  return sized
    .sort(
      ({ summary: a, size: aSize }, { summary: b, size: bSize }) =>
        Number(!a.isLog) - Number(!b.isLog) ||
        (a.startedAt ?? 0) - (b.startedAt ?? 0) ||
        originalFirst(wholeOf(a), wholeOf(b)) ||
        bSize - aSize ||
        (a.id < b.id ? -1 : 1),
    )
    .map(({ summary }) => summary);
}

export class SeenCalls {
  private readonly ids = new Set<string>();
  /** The calls of logs that no transcript has matched yet, by their input tokens. */
  private readonly logged = new Map<number, CallSummary[]>();

  /** True the first time that it is given a call. Give it sessions in claiming order. */
  isNew(call: CallSummary, isLog = false): boolean {
    const { size } = this.ids;
    if (this.ids.add(call.id).size === size) return false;
    if (isLog) append(this.logged, call.input, call);
    const alike = isLog ? undefined : this.logged.get(call.input);
    const at = alike?.findIndex((logged) => isSameCall(logged, call)) ?? -1;
    if (at >= 0) alike?.splice(at, 1);
    return at < 0;
  }
}

/** A transcript may have written the usage down before the output was complete. */
const isSameCall = (logged: CallSummary, call: CallSummary): boolean =>
  (logged.cacheRead ?? 0) === (call.cacheRead ?? 0) &&
  logged.output >= call.output &&
  Math.abs((logged.time ?? 0) - (call.time ?? 0)) <= CLOCKS_APART_MS;
