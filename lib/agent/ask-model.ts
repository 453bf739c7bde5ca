import type { CompactPlan } from '../core/policy/plan';
import { compactSchema, planCompact } from '../core/policy/rules/compact';
import type { WindowManager } from '../core/policy/window-manager';
import { buildRequest } from '../core/session/build-request';
import type { LogWriter } from '../core/session/log-writer';
import { REFERENCE_PRICE } from '../core/session/prices';
import { tokensIn, type PlacedBlock, type Thread } from '../core/session/thread';
import { formatInteger } from '../core/text/format';
import { loggingDiscarded } from './billing';
import { likelyInput } from './caps';
import type { LoopOptions } from './loop-options';
import type { ModelResponse, TextListener } from './model';
import { isFault } from './model-fault';
import type { Policy } from './policy';
import { withRetries } from './retry';
import type { Stop } from './stop';
import { describeWindow, requireRoom, requireUncut } from './window-limit';

/** The share of the budget for listing handles in a forced compaction. */
const HANDLES_SHARE = 0.1;

type AskOptions = LoopOptions & { mustCall?: boolean };

/** The model's response to the window. One that is too large is logged as a refused step, and stops the thread. */
export async function askModel(
  log: LogWriter,
  window: WindowManager,
  options: AskOptions,
): Promise<{ response: ModelResponse } | { stop: Stop }> {
  const { thread, session } = log;
  const budget = session.budget.tokens;
  // A sub-agent's stop is sent to the model that started it, so its wording is part of that request.
  const limit = thread === session.main ? 'context limit' : 'budget';
  const { model, signal } = options;
  const serverWindow = await model.serverWindow?.(signal);
  if (thread.tokens > budget) {
    const stop = refuse(log, options, `the ${limit} is ${formatInteger(budget)}.`);
    if (serverWindow && session.budget.source === 'server') stop.detail += ` ${describeWindow(serverWindow)}`;
    return { stop };
  }
  if (serverWindow) requireRoom(log, model, serverWindow);

  async function compactAndRetry(error: unknown): Promise<ModelResponse> {
    if (!isFault(error, 'context')) throw error;
    const plan = planForcedCompaction(thread, options.policy);
    const cause = plan ? `${error.message} Compacting the history.` : error.message;
    options.onRetry?.({ attempt: 1, waitMs: 0, cause });
    if (plan) await window.execute(plan);
    return respond(log, options);
  }

  try {
    return { response: await respond(log, options).catch(compactAndRetry) };
  } catch (error) {
    if (!isFault(error, 'context')) throw error;
    const why = `the model refused it, so the ${limit} is too large. ${error.message}`;
    return { stop: refuse(log, options, why) };
  }
}

async function respond(log: LogWriter, options: AskOptions): Promise<ModelResponse> {
  const { thread } = log;
  const { model, contents, signal, onText, spending } = options;
  const request = await buildRequest(thread.window, contents);
  if (options.isSmall) request.isSmall = true;
  if (options.isSmall && options.mustCall) request.mustCall = true;
  const listener: TextListener | undefined = onText && ((...text) => onText(...text, thread.id));
  let isFirstTry = true;

  async function attempt(): Promise<ModelResponse> {
    // A failed attempt may have been paid for, so the caps are checked before every attempt.
    const maxOutputTokens = await spending?.allow(likelyInput(thread));
    if (isFirstTry) options.onRequest?.(thread.id);
    isFirstTry = false;
    const response = await model.respond({ ...request, maxOutputTokens }, signal, listener);
    if (response.usage) requireUncut(log, model, response.usage, await model.serverWindow?.(signal));
    return response;
  }
  return withRetries(() => loggingDiscarded(log, model, attempt), options);
}

function refuse(log: LogWriter, { policy }: LoopOptions, why: string): Stop {
  const { thread, session } = log;
  log.write({ type: 'step', refused: true });
  const largest = thread.window.reduce((a, b) => (b.block.tokens > a.block.tokens ? b : a));
  const detail =
    `Step ${thread.steps.length} needs ${formatInteger(thread.tokens)} tokens, and ${why} ` +
    `The largest block is "${largest.block.label}", at ${formatInteger(largest.block.tokens)} tokens.` +
    overflowAdvice(thread, largest, session.budget.tokens, policy);
  return { reason: 'overflow', detail };
}

/**
 * Plans a compaction, whatever the policy, after the model has refused the window as too long. The real limit is then
 * below the window's size, so that size is used as the budget. The archive and the list of handles follow the policy's
 * own compaction rule. Without such a rule, both are kept if the policy has readers to open them.
 */
function planForcedCompaction(thread: Thread, { rules, readers }: Policy): CompactPlan | undefined {
  const canRead = readers.length > 0;
  const { archive = canRead, carryHandles = canRead ? HANDLES_SHARE : 0 } =
    rules.find((rule) => rule.type === 'compact') ?? {};
  const rule = compactSchema.parse({ type: 'compact', at: 1, archive, carryHandles });
  const cache = { isWarm: false, price: REFERENCE_PRICE };
  const plan = planCompact(rule, { thread, budget: thread.tokens - 1, ratio: 1, cache });
  return plan && { ...plan, why: 'The model refused the window as too long.' };
}

/** A sentence for the case in which the largest block is so large that no context tool could have made room for it. */
function overflowAdvice({ window }: Thread, largest: PlacedBlock, budget: number, policy: Policy): string {
  const { kind, pinned, tokens } = largest.block;
  const isArrival = !pinned && (kind === 'result' || kind === 'user');
  const room = budget - tokensIn(window.filter(({ block }) => block.pinned));
  if (!policy.contextTools || !isArrival || tokens <= room) return '';
  return ' It could never fit, so the model had no turn to manage it. Only a rule that offloads it on arrival can help.';
}
