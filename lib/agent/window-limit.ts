// Keeps a run inside the context window that its model's server gives it.
import { DEFAULT_BUDGET } from '../core/session/defaults';
import type { Budget, Usage } from '../core/session/events';
import type { LogWriter } from '../core/session/log-writer';
import type { Session } from '../core/session/session';
import { formatInteger } from '../core/text/format';
import { toUtf8 } from '../core/text/strings';
import { loadCounter } from '../core/tokens/counter';
import { isCutText, isCutWindow, ownSteps } from './cut-request';
import type { Model, ModelResponse, ServerWindow } from './model';
import { ModelFault } from './model-fault';

/** The response must fit in the window too. */
const REQUEST_SHARE = 0.75;
/** In a request below this share of the window, the server's fixed overhead distorts the ratio of token counts. */
const RELIABLE_SHARE = 1 / 3;

/** Small models have small vocabularies. SmolLM2 counts about this many tokens of a log to one of ours. */
const SMALL_MODEL_RATIO = 1.5;
const LONGEST_SMALL_RESPONSE = 1024;

/** The output limit for a small model. */
export const responseRoom = (window?: ServerWindow): number =>
  Math.min(LONGEST_SMALL_RESPONSE, Math.floor((window?.tokens ?? Infinity) * (1 - REQUEST_SHARE)));

export const describeWindow = ({ tokens, advice }: ServerWindow): string =>
  `This model has a context window of only ${formatInteger(tokens)} tokens. ${advice}`;

/**
 * Adjusts a default budget to the server's window, up or down. One set by the user is kept. So is a scenario's, except
 * for a small model, which could otherwise run almost none of them.
 */
export function fitBudget(log: LogWriter, model: Model, window: ServerWindow, isSmall = false): void {
  const { session } = log;
  const wanted = wantedBudget(session);
  if (wanted.source === 'user' || (wanted.source === 'scenario' && !isSmall)) return;
  const room = roomIn(window, session, model, isSmall ? SMALL_MODEL_RATIO : 1);
  const budget: Budget = room < wanted.tokens ? { tokens: room, source: 'server' } : wanted;
  if (budget.tokens !== session.budget.tokens) log.write({ type: 'budget', budget });
}

/** Throws if the request will not fit the server's window. It is not an overflow: the policy is not at fault. */
export function requireRoom({ session, thread }: LogWriter, model: Model, window: ServerWindow): void {
  const needed = Math.round(thread.tokens * (tokenRatio(window, session, model) ?? 1));
  if (needed < window.tokens) return;
  throw new ModelFault(
    'other',
    `Step ${thread.nextStep} was not sent: it needs about ${formatInteger(needed)} tokens, so part of it could ` +
      `be dropped unnoticed. A context limit of ${formatInteger(roomIn(window, session, model))} would fit. ` +
      describeWindow(window),
  );
}

/** Throws if the server cut the request. Logging the response would claim that the model had seen the whole window. */
export function requireUncut(log: LogWriter, model: Model, usage: Usage, window?: ServerWindow): void {
  if (!isCutWindow(log, model, usage, window)) return;
  const { nextStep, tokens } = log.thread;
  throw new ModelFault(
    'other',
    `The server dropped part of step ${nextStep}'s request to fit its context window, so the response was not used. ` +
      `Spillway counted ${formatInteger(tokens)} tokens, and the server reports reading ${formatInteger(usage.input)} ` +
      `and writing ${formatInteger(usage.output)}. ` +
      (window
        ? describeWindow(window)
        : "Enlarge the server's context window, or set a context limit well below it."),
  ).discarding(usage);
}

/**
 * Sends a request for a summary or a digest, and throws if the server cut `text`: a partial summary would look complete.
 * `fixedInput` is the input that the server has reported for every step so far, if it has been the same.
 */
export async function sendUncut(
  text: string,
  window: ServerWindow | undefined,
  fixedInput: number | undefined,
  send: () => Promise<ModelResponse>,
): Promise<ModelResponse> {
  const size = {
    tokens: (await loadCounter()).count(text),
    bytes: toUtf8(text).length,
    characters: text.length,
  };
  const why = window ? describeWindow(window) : 'The server dropped part of it.';
  const tooLong = new ModelFault('context', `The text to summarise is too long for the model. ${why}`);
  if (window && size.tokens > window.tokens * REQUEST_SHARE) throw tooLong;
  const response = await send();
  const { usage } = response;
  if (usage && usage.input !== fixedInput && isCutText(size, usage, window)) throw tooLong.discarding(usage);
  return response;
}

function wantedBudget({ events }: Session): Budget {
  const budgets = events.flatMap((event) => ('budget' in event ? event.budget : []));
  return (
    budgets.findLast(({ source }) => source !== 'server') ?? { tokens: DEFAULT_BUDGET, source: 'default' }
  );
}

/** In our tokens. The ratio is rounded to a quarter, so that the budget does not move at every step. */
function roomIn(window: ServerWindow, session: Session, model: Model, assumedRatio = 1): number {
  const ratio = Math.round((tokenRatio(window, session, model) ?? assumedRatio) * 4) / 4;
  return Math.ceil((window.tokens * REQUEST_SHARE) / ratio);
}

/** The highest ratio of the model's count to ours so far. Many tokenizers split numbers into digits. */
function tokenRatio({ tokens: limit }: ServerWindow, session: Session, model: Model): number | undefined {
  const ratios = [...session.threads.values()]
    .flatMap((thread) => ownSteps(session, thread, model))
    .filter(({ usage }) => usage.input >= limit * RELIABLE_SHARE)
    .map(({ usage, tokens }) => usage.input / tokens);
  return ratios.length > 0 ? Math.max(1, ...ratios) : undefined;
}
