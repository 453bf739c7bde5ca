import { isModelOutput } from '../core/session/categories';
import { Contents } from '../core/payload/contents';
import { RecentValues } from '../core/payload/recent-values';
import { systemClock } from '../core/session/clock';
import { PriceList } from '../core/session/price-list';
import type { Price } from '../core/session/prices';
import { loadCounter } from '../core/tokens/counter';
import { patchablesIn } from './arrivals';
import { compare } from './comparison';
import { type LiveContext, type LiveOptions } from './context';
import { Queue } from './queue';
import { LiveSession } from './live-session';
import { MemoryLiveStore } from './memory-store';
import { OpenSessions } from './open-sessions';
import { locate, type Placement } from './placement';
import { seat } from './seating';
import { historyOf, type SeenItem, type SeenRequest } from './seen';
import { SentForms } from './sent-forms';
import { hashOf, type Hash } from './store';
import { Turn, type Replacements } from './turn';

/** An agent can act on a response, and send its next request, a moment before that response has been recorded. */
const RECORDING_WAIT_MS = 1000;
/** Some prices follow the time of day, in half hours. */
const PRICE_LIFE_MS = 30 * 60_000;

/**
 * The conversation manager, which the gateway and the library share. It follows the requests of other programs' agents,
 * says which results to replace, and writes the same events as a run or an import.
 */
export class Conversations {
  private readonly sessions: OpenSessions;
  private readonly seating = new Queue();

  private constructor(private readonly context: LiveContext) {
    this.sessions = new OpenSessions(context);
  }

  static async open(options: LiveOptions): Promise<Conversations> {
    const { store, upstream, clock = systemClock } = options;
    const [counter, list] = await Promise.all([loadCounter(), PriceList.load()]);
    const prices = new RecentValues<{ price?: Price }>(64);
    const told = new RecentValues<true>(256);
    const onNotice = (message: string): void => {
      if (!told.get(message)) options.onNotice(message);
      told.set(message, true);
    };
    return new Conversations({
      ...options,
      onNotice,
      sentForms: new SentForms(store),
      clock,
      contents: new Contents(store.payloads, counter),
      hash: hashOf(store),
      priceOf(model) {
        const time = clock.now();
        const key = `${model} ${Math.floor((time ?? 0) / PRICE_LIFE_MS)}`;
        if (!prices.get(key)) prices.set(key, { price: list.price({ model, baseUrl: upstream, time }) });
        return prices.get(key)!.price;
      },
    });
  }

  get hash(): Hash {
    return this.context.hash;
  }

  /** Call `turn.finish` when the request has ended, however it ends. */
  async begin(request: SeenRequest): Promise<{ turn: Turn; replacements: Replacements }> {
    const turn = await this.withPlacement(request, async (placement) => {
      const taken = await seat(request, placement, this.sessions);
      const started = new Turn(taken, request, this.context, this.sessions);
      await this.sessions.touch(taken.session);
      return started;
    });
    try {
      return { turn, replacements: await turn.send(request) };
    } catch (error) {
      await turn.finish();
      throw error;
    }
  }

  /** What `begin` would replace, for a request that only counts tokens. It stores nothing. */
  async preview(request: SeenRequest): Promise<Replacements> {
    const { session, matches } = await this.withPlacement(request, async (placement) => placement);
    const thread = matches.at(0)?.thread;
    const compared = thread?.compare(request) ?? compare(request, []);
    const [rows, results] = await this.context.sentForms.checked(compared, thread?.entries ?? []);
    const known = rows.flatMap(({ item, entry }): [SeenItem, string][] =>
      entry?.replacement ? [[item, entry.replacement.text]] : [],
    );
    const arrivals = results.filter(({ arrival }) => arrival);
    // The trial needs only what the policy reads: the tools, and each new result with its call.
    const items = [
      ...request.items.filter(({ kind }) => kind === 'tools'),
      ...new Set(arrivals.flatMap(({ call, item }) => (call ? [call, item] : [item]))),
    ];

    const { store: real, contents, sentForms } = this.context;
    const store = new MemoryLiveStore(() => real.payloads.hashing(), real);
    const quiet = { onNotice: () => undefined, onSession: undefined };
    const context = {
      ...this.context,
      ...quiet,
      store,
      sentForms: sentForms.over(store),
      contents: new Contents(store.payloads, contents.counter),
    };
    const trial = LiveSession.start(request, !!session?.isHeldOut, context);
    const turn = new Turn({ session: trial, thread: trial.main }, request, context);
    return new Map([...known, ...(await turn.send({ ...request, items, continues: undefined }, arrivals))]);
  }

  /** Only the replacements that were sent before. It keeps a request steady if `begin` has failed on it. */
  async recall(request: SeenRequest): Promise<Replacements> {
    const replacements = new Map<SeenItem, string>();
    for (const result of patchablesIn(compare(request, []), [], false)) {
      const form = result.isAnswered && (await this.context.sentForms.recall(result).catch(() => undefined));
      if (typeof form === 'object') replacements.set(result.item, form.text);
    }
    return replacements;
  }

  /** Frees the sessions that have had no request for this long. One that goes on is resumed from the store. */
  closeIdle(milliseconds: number): Promise<void> {
    return this.seating.run(() => this.sessions.closeIdle(milliseconds));
  }

  /** Saves what is unsaved, and lets other processes resume the sessions. */
  close(): Promise<void> {
    return this.seating.run(() => this.sessions.close());
  }

  private async withPlacement<Result>(
    request: SeenRequest,
    use: (placement: Placement) => Promise<Result>,
  ): Promise<Result> {
    const deadline = performance.now() + RECORDING_WAIT_MS;
    for (;;) {
      const outcome = await this.seating.run(async () => {
        const placement = await locate(request, this.sessions);
        const awaited = performance.now() < deadline ? responsesAwaited(request, placement) : [];
        return awaited.length > 0 ? { awaited } : { result: await use(placement) };
      });
      if (!outcome.awaited) return outcome.result as Result;
      await firstOf(outcome.awaited, deadline - performance.now());
    }
  }
}

/** The requests under way whose response this one seems to hold. */
function responsesAwaited({ items }: SeenRequest, { matches }: Placement): Promise<void>[] {
  const history = historyOf(items);
  const holdsMore = matches.every(
    ({ thread, shared }) => thread.busy && history.slice(shared).some(isModelOutput),
  );
  return holdsMore ? matches.map(({ thread }) => thread.busy!) : [];
}

async function firstOf(promises: Promise<void>[], milliseconds: number): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  await Promise.race([...promises, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))]);
  clearTimeout(timer);
}
