import { systemClock } from '../core/session/clock';
import type { Usage } from '../core/session/events';
import type { LogWriter } from '../core/session/log-writer';
import { PriceList } from '../core/session/price-list';
import type { Price } from '../core/session/prices';
import type { Model } from './model';
import { ModelFault } from './model-fault';
import { IN_BROWSER } from './models/connection';

/** Its cache keeps any unchanged prefix, for as long as the model stays loaded. */
const NO_CHARGE: Price = {
  name: 'a model in the browser',
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cacheWriteHour: 0,
  cache: { lifetimeSeconds: 600, shortestTokens: 0, stepTokens: 1 },
};

/** A model on a server, or an embeddings model. */
export type Billed = Pick<Model, 'id' | 'baseUrl'>;

/** The model's list price at this moment. */
export async function listPriceNow({ id, baseUrl }: Billed): Promise<Price | undefined> {
  if (baseUrl === IN_BROWSER) return NO_CHARGE;
  return (await PriceList.load()).price({ model: id, baseUrl, time: systemClock.now() });
}

// A response that cannot be used is paid for all the same, so it counts towards the cost and the caps.

export async function logDiscarded(log: LogWriter, model: Model, usages: Usage[] = []): Promise<void> {
  for (const usage of usages) {
    const price = await listPriceNow(model);
    log.write({ type: 'discarded', model: model.id, usage, ...(price && { price }) });
  }
}

/** Runs `call`. If it fails, logs the responses that it discarded before passing on the error. */
export async function loggingDiscarded<Result>(
  log: LogWriter,
  model: Model,
  call: () => Promise<Result>,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof ModelFault) await logDiscarded(log, model, error.discarded);
    throw error;
  }
}
