import { calibrationOf } from './calibration';
import type { Usage } from './events';
import { PrefixCache } from './prefix-cache';
import { NO_OWN_PRICES, priceFor, type Price, type PriceTable } from './prices';
import type { Calibration } from './replay-origin';
import type { Session } from './session';
import type { Step, Thread } from './thread';

/** A session's price table. A what-if keeps the one it was made with, so that it stays comparable with its original. */
export const tableOf = ({ start: { origin } }: Session, table = NO_OWN_PRICES): PriceTable =>
  origin.type === 'replay' ? origin.prices : table;

/** Follows a thread's steps, and works out what its provider would bill for them. */
export class Meter {
  price: Price;
  private cache: PrefixCache;

  constructor(
    private model: string | null,
    private readonly table: PriceTable,
    private readonly calibration: Calibration,
  ) {
    this.price = priceFor(model, table);
    this.cache = new PrefixCache(this.price.cache, calibration);
  }

  static of(session: Session, thread: Thread, table?: PriceTable): Meter {
    return new Meter(session.start.model, tableOf(session, table), calibrationOf(session, thread));
  }

  /** A meter that goes on from here without changing this one. */
  copy(): Meter {
    const { model, table, calibration, price, cache } = this;
    return Object.assign(new Meter(model, table, calibration), { price, cache: cache.copy() });
  }

  isWarm(now: number | null): boolean {
    return this.cache.isWarm(now);
  }

  /** Switches to a step's model, with that model's price and cache. A step that names none keeps the previous model. */
  follow({ model = this.model ?? undefined, price, number }: Step): void {
    const isNewModel = model !== undefined && model !== this.model;
    if (!isNewModel && price === undefined) return;
    const rules = this.price.cache;
    this.model = model ?? null;
    this.price = priceFor(model, this.table, price ?? undefined);
    if (!isNewModel && JSON.stringify(this.price.cache) === JSON.stringify(rules)) return;
    const firstHit = number === 1 ? this.calibration.firstHit : 0;
    this.cache = new PrefixCache(this.price.cache, { ...this.calibration, firstHit });
  }

  /** The usage of a step's estimated retrieval calls, followed by that of its own call. `input` overrides its size. */
  send(step: Step, input?: number): Usage[] {
    this.follow(step);
    if (step.skipped) return [];
    // Retrieval calls add no output here: their text is already counted as the output of the previous step.
    const calls = step.retrievalCalls.map((request) => this.cache.send(request, 0));
    const output = Math.round(step.outputTokens * this.calibration.outputRatio);
    calls.push(this.cache.send(step, output, input));
    return calls;
  }
}
