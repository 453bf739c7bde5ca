import { calibrated, calibrationOf, UNCALIBRATED } from './calibration';
import type { Usage } from './events';
import { Meter, tableOf } from './meter';
import { describePricesUsed, pricesUsedBy, type PriceUsed } from './price-wording';
import {
  costOf,
  NO_OWN_PRICES,
  priceFor,
  REFERENCE_PRICE,
  type Price,
  type PricedCall,
  type PriceTable,
} from './prices';
import type { Calibration, Totals } from './replay-origin';
import type { Session } from './session';
import { actionsOf, tokensIn, type PlacedEdit, type Step, type Thread } from './thread';
import { isOutputIncomplete, missingOutput } from './usage-gaps';

export type { Totals };
export type Basis = Totals['basis'];

/** What a step adds to the totals. */
export interface Bill {
  price: Price;
  /** The usage of the step's own call. None for a refused step, or one that the provider did not report. */
  usage?: Usage;
  /** The calls made before it that are not steps: summaries, and a what-if's retrievals. */
  otherCalls: Usage[];
  /** Calls whose responses were not used. They have their own prices, as the model may have been another. */
  discarded?: PricedCall[];
}

/** How a session's calls are sized and priced. */
export interface Method {
  basis: Basis;
  table: PriceTable;
  calibrationOf(thread: Thread): Calibration;
}

const allSteps = (session: Session): Step[] => [...session.threads.values()].flatMap(({ steps }) => steps);

/** Totals never mix reported and counted tokens. They use the provider's reports only if most calls have one. */
export function basisOf(session: Session): Basis {
  if (session.start.origin.type === 'replay') return 'estimated';
  const steps = allSteps(session).filter((step) => !step.refused);
  return steps.filter((step) => step.usage).length * 2 > steps.length ? 'reported' : 'counted';
}

export const methodOf = (session: Session, table?: PriceTable): Method => ({
  basis: basisOf(session),
  table: tableOf(session, table),
  calibrationOf: (thread) => calibrationOf(session, thread),
});

/** One bill for each step, and a final one for the calls made after the last step. */
export function billsOf(thread: Thread, model: string | null, method: Method): Bill[] {
  const calibration = method.calibrationOf(thread);
  const meter = new Meter(model, method.table, calibration);
  const bills = thread.steps.map((step): Bill => {
    meter.follow(step);
    const { price } = meter;
    if (method.basis === 'reported') return { price, usage: step.usage, otherCalls: [] };
    const calls = step.refused ? [] : meter.send(step);
    return { price, usage: calls.pop(), otherCalls: calls };
  });
  bills.push({ price: meter.price, otherCalls: [] });
  for (const edit of thread.edits) {
    const usage = summaryUsage(edit, method.basis, calibration);
    if (usage) bills[edit.step - 1].otherCalls.push(usage);
  }
  // A what-if leaves discarded calls out, because it compares policies and those were the server's fault.
  for (const { step, model, usage, price } of method.basis === 'estimated' ? [] : thread.discarded) {
    (bills[step - 1].discarded ??= []).push({ usage, price: priceFor(model, method.table, price) });
  }
  return bills;
}

/** The usage of each step's own call, under the cache rules of that step's model. */
export function usageBySteps(thread: Thread, basis: Basis): (Usage | undefined)[] {
  const bills = billsOf(thread, null, { basis, table: NO_OWN_PRICES, calibrationOf: () => UNCALIBRATED });
  return bills.slice(0, -1).map(({ usage }) => usage);
}

function summaryUsage(placed: PlacedEdit, basis: Basis, { ratio }: Calibration): Usage | undefined {
  const call = placed.edit.summaryCall;
  if (!call || basis === 'reported') return call?.reported ? call.usage : undefined;
  const { input, output } = call.reported
    ? { input: tokensIn(placed.removed), output: tokensIn(placed.inserted) }
    : call.usage;
  return { input: Math.round(input * ratio), output: Math.round(output * ratio) };
}

/** The requests that a thread's searches made of an embeddings model. */
export const embeddingCalls = (thread: Thread, table?: PriceTable): PricedCall[] =>
  actionsOf(thread).flatMap(({ block: { embedding } }) =>
    embedding
      ? {
          usage: { input: embedding.tokens, output: 0 },
          price: priceFor(embedding.model, table, embedding.price),
        }
      : [],
  );

/** Every thread's bills, by one method. */
interface Ledger {
  method: Method;
  bills: ReadonlyMap<Thread, readonly Bill[]>;
  embeddings: PricedCall[];
}

function ledgerBy(session: Session, method: Method): Ledger {
  const threads = [...session.threads.values()];
  return {
    method,
    bills: new Map(threads.map((thread) => [thread, billsOf(thread, session.start.model, method)])),
    embeddings: threads.flatMap((thread) => embeddingCalls(thread, method.table)),
  };
}

const ledgers = new WeakMap<Session, { events: number; ledger: Ledger }>();

/** Cached until the log grows or the prices change, because one screen asks for it several times. */
export function ledgerOf(session: Session, table?: PriceTable): Ledger {
  const kept = ledgers.get(session);
  const events = session.events.length;
  if (kept?.events === events && kept.ledger.method.table === tableOf(session, table)) return kept.ledger;
  const ledger = ledgerBy(session, methodOf(session, table));
  ledgers.set(session, { events, ledger });
  return ledger;
}

function* modelCalls({ bills }: Ledger): Generator<PricedCall> {
  for (const ofThread of bills.values()) {
    for (const { price, usage, otherCalls, discarded = [] } of ofThread) {
      yield* discarded;
      for (const other of otherCalls) yield { usage: other, price };
      if (usage) yield { usage, price };
    }
  }
}

const callsIn = (ledger: Ledger): PricedCall[] => [...modelCalls(ledger), ...ledger.embeddings];

/** Every request that a session's cost comes from. */
export const callsOf = (session: Session, table?: PriceTable): PricedCall[] =>
  callsIn(ledgerOf(session, table));

export const pricesOf = (session: Session, table?: PriceTable): PriceUsed[] =>
  pricesUsedBy(callsOf(session, table), tableOf(session, table));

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

function count<Item>(items: Iterable<Item>, test: (item: Item) => unknown): number {
  let total = 0;
  for (const item of items) if (test(item)) total++;
  return total;
}

/** What reported totals lack. */
function gapsIn({ bills }: Ledger, outputTokens: number): Pick<Totals, 'unreportedCalls' | 'missingOutput'> {
  const missing = { calls: 0, tokens: 0, costUsd: 0 };
  let unreportedCalls = 0;
  for (const [{ steps }, ofThread] of bills) {
    for (const { usage, refused, outputTokens: counted, number } of steps) {
      if (!usage && !refused) unreportedCalls++;
      const output = usage ? missingOutput(usage.output, counted) : 0;
      if (output === 0) continue;
      missing.calls++;
      missing.tokens += output;
      // The rate can depend on the size of the request.
      const { price } = ofThread[number - 1];
      missing.costUsd += costOf({ ...usage!, output: counted }, price) - costOf(usage!, price);
    }
  }
  return {
    ...(unreportedCalls > 0 && { unreportedCalls }),
    ...(isOutputIncomplete(outputTokens, missing.tokens) && { missingOutput: missing }),
  };
}

function totalsIn(session: Session, ledger: Ledger): Totals {
  const { basis, calibrationOf } = ledger.method;
  const sums = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, embeddingTokens: 0 };
  for (const { usage } of modelCalls(ledger)) {
    sums.inputTokens += usage.input;
    sums.cachedTokens += usage.cacheRead ?? 0;
    sums.outputTokens += usage.output;
  }
  for (const { usage } of ledger.embeddings) sums.embeddingTokens += usage.input;
  const calls = callsIn(ledger);
  const costUsd = calls.reduce((total, { usage, price }) => total + costOf(usage, price), 0);
  let [steps, peakTokens, compactions] = [0, 0, 0];
  for (const thread of session.threads.values()) {
    const calibration = calibrationOf(thread);
    for (const { refused, skipped, usage, tokens } of thread.steps) {
      const size = basis === 'reported' && !refused ? (usage?.input ?? 0) : calibrated(tokens, calibration);
      peakTokens = Math.max(peakTokens, size);
      if (!refused && !skipped) steps++;
    }
    compactions += count(thread.edits, ({ edit }) => edit.move === 'compact');
  }

  return {
    basis,
    steps,
    peakTokens,
    ...sums,
    costUsd: Number(costUsd.toFixed(6)),
    usesReferencePrice: calls.some(({ price }) => price === REFERENCE_PRICE),
    ...(basis === 'reported' && gapsIn(ledger, sums.outputTokens)),
    offloads: session.handles.size,
    compactions,
    retrievals: count(session.blocks.values(), ({ block, addedBy }) => block.retrieval && !addedBy),
    handlesOpened: count(session.handles.values(), ({ retrievals }) => retrievals.length > 0),
  };
}
