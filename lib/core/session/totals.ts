import { calibrationOf, UNCALIBRATED } from './calibration';
import type { Usage } from './events';
import { tableOf } from './meter';
import { describePricesUsed, pricesUsedBy, type PriceUsed } from './price-wording';
import { NO_OWN_PRICES, REFERENCE_PRICE, type PricedCall, type PriceTable } from './prices';
import type { Totals } from './replay-origin';
import type { Session } from './session';
import { actionsOf, type Thread } from './thread';
import {
  callsIn,
  embeddingCallOf,
  sumsOf,
  ThreadLedger,
  type Basis,
  type Bill,
  type Method,
} from './thread-ledger';
import { isOutputIncomplete } from './usage-gaps';

export type { Basis, Bill, Method, Totals };

/** Every thread's bills, by one method. */
interface Ledger {
  method: Method;
  threads: Map<Thread, ThreadLedger>;
}

function ledgerBy(session: Session, method: Method, before?: Ledger): Ledger {
  const threads = new Map<Thread, ThreadLedger>();
  for (const thread of session.threads.values()) {
    const kept = before?.threads.get(thread);
    threads.set(thread, kept?.catchUp() ? kept : new ThreadLedger(thread, session.start.model, method));
  }
  return { method, threads };
}

/** Totals never mix reported and counted tokens. They use the provider's reports only if most calls have one. */
function basisIn(session: Session, { threads }: Ledger): Basis {
  if (session.start.origin.type === 'replay') return 'estimated';
  const { reportedCalls, unreportedCalls } = sumsOf(threads.values());
  return reportedCalls > unreportedCalls ? 'reported' : 'counted';
}

const ledgers = new WeakMap<Session, { changes: number; model: string | null; ledger: Ledger }>();

/** It is kept until the prices change, and a session that has grown adds only its new steps to it. */
export function ledgerOf(session: Session, given?: PriceTable): Ledger {
  const { changes, start, main } = session;
  const table = tableOf(session, given);
  const by = (basis: Basis): Ledger =>
    ledgerBy(session, { basis, table, calibrationOf: (thread) => calibrationOf(session, thread) });
  const found = ledgers.get(session);
  const kept = found?.ledger.method.table === table && found.model === start.model ? found : undefined;
  if (kept?.changes === changes) return kept.ledger;
  // A wrong guess at the basis only means a second pass.
  const likely = start.origin.type === 'replay' ? 'estimated' : main.steps[0]?.usage ? 'reported' : 'counted';
  let ledger = kept ? ledgerBy(session, kept.ledger.method, kept.ledger) : by(likely);
  const basis = basisIn(session, ledger);
  if (basis !== ledger.method.basis) ledger = by(basis);
  ledgers.set(session, { changes, model: start.model, ledger });
  return ledger;
}

export const methodOf = (session: Session, table?: PriceTable): Method => ledgerOf(session, table).method;

/** One bill for each step, and a final one for the calls made after the last step. */
export const billsOf = (thread: Thread, model: string | null, method: Method): Bill[] =>
  new ThreadLedger(thread, model, method).bills;

/** The usage of each step's own call, under the cache rules of that step's model. */
export function usageBySteps(thread: Thread, basis: Basis): (Usage | undefined)[] {
  const bills = billsOf(thread, null, { basis, table: NO_OWN_PRICES, calibrationOf: () => UNCALIBRATED });
  return bills.slice(0, -1).map(({ usage }) => usage);
}

/** The requests that a thread's searches made of an embeddings model. */
export const embeddingCalls = (thread: Thread, table?: PriceTable): PricedCall[] =>
  actionsOf(thread).flatMap((placed) => embeddingCallOf(placed, table) ?? []);

function withEmbeddings({ threads }: Ledger, modelCalls: (of: ThreadLedger) => PricedCall[]): PricedCall[] {
  const all = [...threads.values()];
  return [...all.flatMap(modelCalls), ...all.flatMap(({ embeddings }) => embeddings)];
}

const examplesIn = (ledger: Ledger): PricedCall[] => withEmbeddings(ledger, ({ examples }) => examples);

/** Every request that a session's cost comes from. */
export const callsOf = (session: Session, table?: PriceTable): PricedCall[] =>
  withEmbeddings(ledgerOf(session, table), ({ bills }) => bills.flatMap((bill) => [...callsIn(bill)]));

export const pricesOf = (session: Session, table?: PriceTable): PriceUsed[] =>
  pricesUsedBy(examplesIn(ledgerOf(session, table)), tableOf(session, table));

/** Written to follow the word "at". */
export const describePrices = (session: Session, table?: PriceTable): string =>
  describePricesUsed(pricesOf(session, table));

/** The total that a cap on tokens limits. */
export const tokensUsed = ({ inputTokens, outputTokens, embeddingTokens = 0 }: Totals): number =>
  inputTokens + outputTokens + embeddingTokens;

export const totalsOf = (session: Session, table?: PriceTable): Totals =>
  totalsIn(session, ledgerOf(session, table));

export const totalsBy = (session: Session, method: Method): Totals =>
  totalsIn(session, ledgerBy(session, method));

function totalsIn({ handles }: Session, ledger: Ledger): Totals {
  const { basis } = ledger.method;
  const sums = sumsOf(ledger.threads.values());
  const { steps, peakTokens, inputTokens, cachedTokens, outputTokens, embeddingTokens, unreportedCalls } =
    sums;
  const missingOutput = { calls: sums.shortCalls, tokens: sums.missingTokens, costUsd: sums.missingUsd };
  const gaps = {
    ...(unreportedCalls > 0 && { unreportedCalls }),
    ...(isOutputIncomplete(outputTokens, sums.missingTokens) && { missingOutput }),
  };
  return {
    basis,
    steps,
    peakTokens,
    inputTokens,
    cachedTokens,
    outputTokens,
    embeddingTokens,
    costUsd: Number(sums.costUsd.toFixed(6)),
    usesReferencePrice: examplesIn(ledger).some(({ price }) => price === REFERENCE_PRICE),
    ...(basis === 'reported' && gaps),
    offloads: handles.size,
    compactions: sums.compactions,
    retrievals: sums.retrievals,
    handlesOpened: [...handles.values()].filter(({ retrievals }) => retrievals.length > 0).length,
  };
}
