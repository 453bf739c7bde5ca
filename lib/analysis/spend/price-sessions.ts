import { priceFor, ratesAt, REFERENCE_PRICE, type Price } from '../../core/session/prices';
import { Causes } from './causes';
import { inClaimingOrder, SeenCalls } from './count-once';
import { dayFinder, UNKNOWN_DAY } from './days';
import { addCall, noFigures } from './figures';
import type { CostSplit, CountedCall, SessionSpend, SpendOptions } from './spending';
import type { CallSummary, SessionSummary } from './summary';

function costsOf(call: CallSummary, price: Price): CostSplit {
  const { input, output, cacheRead = 0, cacheWrite = 0, cacheWriteHour = 0 } = call;
  const rates = ratesAt(price, input);
  return {
    cacheRead: (cacheRead * rates.cacheRead) / 1e6,
    cacheWrite:
      ((cacheWrite - cacheWriteHour) * rates.cacheWrite + cacheWriteHour * rates.cacheWriteHour) / 1e6,
    freshInput: (Math.max(0, input - cacheRead - cacheWrite) * rates.input) / 1e6,
    output: (output * rates.output) / 1e6,
  };
}

/**
 * Give it every summary, since a call that several have counts only in one. A session is left out if that, or the
 * filter, leaves it no call. One that never had a call stays, unless there is a filter.
 */
export function priceSessions(
  summaries: readonly SessionSummary[],
  options: SpendOptions = {},
): SessionSpend[] {
  const { since, until, model: wanted } = options;
  const [seen, dayOf] = [new SeenCalls(), dayFinder()];
  const hasDates = !!(since || until);
  const isInRange = (day: string): boolean =>
    !hasDates || (day !== UNKNOWN_DAY && (!since || day >= since) && (!until || day <= until));

  function price(summary: SessionSummary): SessionSpend {
    const prices = summary.models.map(({ name, price }) => priceFor(name, options.prices, price));
    const [figures, causes] = [noFigures(), new Causes(summary)];
    const counts = {
      abandonedUsd: 0,
      userTurns: 0,
      toolCalls: 0,
      failedCalls: 0,
      loops: 0,
      interruptions: 0,
    };
    const calls: CountedCall[] = [];
    let isUnpriced = false;
    for (const thread of summary.threads) {
      const first = calls.length;
      for (const call of thread.calls) {
        const [model, day] = [summary.models[call.model].name || 'unknown', dayOf(call.time)];
        if (!seen.isNew(call, summary.isLog) || !isInRange(day) || (wanted && model !== wanted)) continue;
        const costs = costsOf(call, prices[call.model]);
        const costUsd = costs.cacheRead + costs.cacheWrite + costs.freshInput + costs.output;
        const counted = { call, thread: thread.id, model, day, costUsd, costs };
        calls.push(counted);
        addCall(figures, counted);
        isUnpriced ||= costUsd > 0 && prices[call.model] === REFERENCE_PRICE;
        if (call.kind === 'abandoned') counts.abandonedUsd += costUsd;
        counts.userTurns += call.userTurns ?? 0;
        counts.toolCalls += call.toolCalls ?? 0;
        counts.failedCalls += call.failedCalls ?? 0;
        counts.loops += call.loops ?? 0;
        counts.interruptions += call.interruptions ?? 0;
      }
      causes.addThread(thread, calls.slice(first), prices);
    }
    const gaps = isUnpriced ? [...summary.gaps, 'unpriced' as const] : summary.gaps;
    return { summary, calls, ...figures, ...counts, ...causes.finish(), gaps };
  }

  const hasCalls = ({ threads }: SessionSummary): boolean => threads.some(({ calls }) => calls.length > 0);
  return inClaimingOrder(summaries)
    .map(price)
    .filter(({ modelCalls, summary }) => modelCalls > 0 || !(hasDates || wanted || hasCalls(summary)));
}
