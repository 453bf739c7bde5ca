import type { EventOf, SessionEvent } from './events';
import { PriceList } from './price-list';

export interface ThreadPrice {
  model: string | null;
  /** The log has this model's price already. */
  isRecorded?: boolean;
  /** The last price that was added for this model, as JSON. */
  added?: string;
}

/**
 * Adds a list price to each step at which the price changes. Logs from releases that recorded no prices need
 * this. The models in `unpaid` are not looked up.
 */
export async function withListPrices(
  events: SessionEvent[],
  unpaid: readonly string[] = [],
): Promise<SessionEvent[]> {
  const [start] = events;
  // A what-if stores its original's cost, so repricing its own steps would make the two incomparable.
  if (start?.type !== 'start' || start.origin.type === 'replay') return events;
  const threads = new Map<string, ThreadPrice>();
  const priced = [...events];
  for (const [index, event] of events.entries()) {
    if (event.type !== 'step') continue;
    const { step, state } = await withListPrice(
      event,
      threads.get(event.thread) ?? { model: start.model },
      unpaid,
    );
    priced[index] = step;
    threads.set(event.thread, state);
  }
  return priced;
}

/** The same for one step. `before` is the state that the thread's previous step left. */
export async function withListPrice(
  step: EventOf<'step'>,
  before: ThreadPrice,
  unpaid: readonly string[] = [],
): Promise<{ step: EventOf<'step'>; state: ThreadPrice }> {
  const { model = before.model, time } = step;
  const state: ThreadPrice = model === before.model ? { ...before } : { model };
  state.isRecorded ||= step.price !== undefined;
  if (model === null || state.isRecorded || unpaid.includes(model)) return { step, state };

  const price = (await PriceList.load()).price({ model, time });
  const added = JSON.stringify(price);
  return { step: added === state.added ? step : { ...step, price }, state: { ...state, added } };
}
