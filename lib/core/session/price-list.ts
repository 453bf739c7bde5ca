// List prices and context windows, from the data bundled in @pydantic/genai-prices. Nothing is fetched.
import type * as Library from '@pydantic/genai-prices';
import { cacheRulesFor } from './prefix-cache';
import { LIST_DATE, type Price } from './prices';

/** An hour that is not off-peak for any provider. */
const UNKNOWN_TIME = Date.parse(`${LIST_DATE}T02:00Z`);

/** Providers to try when the list does not find a model by its id alone. */
const OTHER_PROVIDERS = ['openrouter', 'openai', 'aws', 'google'];

/** Claude models that charge more above this size also need an opt-in for it, so this is their default window. */
const CLAUDE_USUAL_WINDOW = 200_000;

interface ModelUse {
  model: string;
  /** Where it is called, since hosts charge differently for one model. A transcript does not say. */
  baseUrl?: string;
  /** Prices change, and some follow the time of day. */
  time: number | null;
}

const MINUTE_MS = 60_000;

const knownPrices = new Map<string, { changes?: number[]; prices: Map<number, Price | undefined> }>();

export class PriceList {
  private constructor(private readonly library: typeof Library) {}

  private static loaded?: PriceList;

  /** The data is large, so it is loaded only when a real model must be looked up. */
  static async load(): Promise<PriceList> {
    return (PriceList.loaded ??= new PriceList(await import('@pydantic/genai-prices')));
  }

  /** A look-up is slow, so its answer is kept for as long as the model's price stays the same. */
  price(use: ModelUse): Price | undefined {
    const key = `${use.baseUrl} ${use.model}`;
    const known = knownPrices.get(key) ?? { changes: this.changesOf(use), prices: new Map() };
    knownPrices.set(key, known);
    const time = use.time ?? UNKNOWN_TIME;
    const period = known.changes?.filter((change) => change <= time).length ?? Math.floor(time / MINUTE_MS);
    if (!known.prices.has(period)) known.prices.set(period, this.lookUp(use));
    return known.prices.get(period);
  }

  /** When any of the model's prices changed. Undefined if one follows the time of day. */
  private changesOf(use: ModelUse): number[] | undefined {
    const constraints = [...this.entries(use)].flatMap(({ model: { prices } }) =>
      Array.isArray(prices) ? prices.flatMap(({ constraint }) => constraint ?? []) : [],
    );
    const dates = constraints.map((each) => (each.type === 'start_date' ? Date.parse(each.start_date) : NaN));
    return dates.some(Number.isNaN) ? undefined : dates;
  }

  private lookUp(use: ModelUse): Price | undefined {
    let routed: Price | undefined;
    for (const entry of this.entries(use)) {
      const price = priceIn(entry);
      if (!price) continue;
      if (entry.provider.id === 'openrouter' && !price.longRequests) routed ??= price;
      else if (!routed) return price;
      // Some of OpenRouter's entries lack the maker's higher rate for long requests, which OpenRouter charges too.
      else return price.input === routed.input ? { ...routed, longRequests: price.longRequests } : routed;
    }
    return routed;
  }

  contextWindow(use: ModelUse): number | undefined {
    const price = this.price(use);
    if (price?.name.includes('claude') && price.longRequests?.overTokens === CLAUDE_USUAL_WINDOW)
      return CLAUDE_USUAL_WINDOW;
    for (const { model, provider } of this.entries(use)) {
      // A maker's own entry may lack the window that OpenRouter's has.
      const window =
        model.context_window ??
        this.library.calcPrice({}, `${provider.id}/${model.id}`, { providerId: 'openrouter' })?.model
          .context_window;
      if (window) return window;
    }
    return undefined;
  }

  /** The list's entries that may be this model, the most certain first. */
  private *entries({ model, baseUrl, time }: ModelUse): Generator<Library.PriceCalculation> {
    const { calcPrice, findProvider } = this.library;
    const timestamp = new Date(time ?? UNKNOWN_TIME);
    const host = baseUrl === undefined ? undefined : findProvider({ providerApiUrl: baseUrl })?.id;
    for (const [providerId, id] of lookUpsFor(model, host)) {
      const entry = calcPrice({}, id, { providerId, timestamp });
      // The list matches a `-fast` id to the ordinary model, which is far cheaper, so that match is skipped.
      if (entry && (!id.endsWith('-fast') || entry.model.id.includes('fast'))) yield entry;
    }
  }
}

type LookUp = [provider: string | undefined, id: string];

/** Gateways put names before an id, as in `litellm_proxy/openai/gpt-5`, and harnesses put `[1m]` after it. */
function lookUpsFor(model: string, host: string | undefined): LookUp[] {
  const parts = model.replace(/\[\w+\]$/, '').split('/');
  const ids = parts.map((_, start) => parts.slice(start).join('/'));
  const atHost = host ? ids.map((id): LookUp => [host, id]) : [];
  // OpenRouter passes on the maker's price. Any other host has its own.
  if (host && host !== 'openrouter') return atHost;
  return [
    ...atHost,
    ...ids.slice(1).map((id, before): LookUp => [parts[before], id]),
    ...ids.flatMap((id) => [undefined, ...OTHER_PROVIDERS].map((provider): LookUp => [provider, id])),
  ];
}

type Rate = Library.ModelPrice[string];

const baseOf = (rate: Rate): number | undefined => (typeof rate === 'object' ? rate.base : rate);

const tierOf = (rate: Rate): Library.Tier | undefined =>
  typeof rate === 'object' ? rate.tiers[0] : undefined;

function factorOf(rate: Rate): number {
  const [base, tier] = [baseOf(rate), tierOf(rate)];
  return base && tier ? Number((tier.price / base).toPrecision(12)) : 1;
}

function priceIn({ model: { id }, model_price: rates }: Library.PriceCalculation): Price | undefined {
  const { input_mtok: inputRate, output_mtok: outputRate, cache_read_mtok: readRate = inputRate } = rates;
  // An entry with no rate for tokens is charged in some other way, unless it says that it is free.
  const input = baseOf(inputRate) ?? (id.endsWith(':free') ? 0 : undefined);
  if (input === undefined) return undefined;
  // A listed write rate below the input rate is only the surcharge for storage, so the input rate is the minimum.
  const cacheWrite = Math.max(input, baseOf(rates.cache_write_mtok) ?? 0);
  const tier = tierOf(inputRate);
  return {
    name: id,
    input,
    output: baseOf(outputRate) ?? 0,
    cacheRead: baseOf(readRate) ?? input,
    cacheWrite,
    cacheWriteHour: baseOf(rates.cache_write_1h_mtok) ?? cacheWrite,
    cache: cacheRulesFor(id, cacheWrite > input),
    ...(tier && {
      longRequests: {
        overTokens: tier.start,
        input: factorOf(inputRate),
        output: factorOf(outputRate),
        cacheRead: factorOf(readRate),
      },
    }),
  };
}
