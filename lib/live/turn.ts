import { isModelOutput } from '../core/session/categories';
import { ingest } from '../core/payload/ingest';
import type { EventOf, RecordedRequest } from '../core/session/events';
import { changesFrom, type RequestChanges, type Segment } from '../wire/recorded-request';
import { patchablesIn, type Patchable } from './arrivals';
import { keepText, recordingFault, type LiveContext } from './context';
import { isSideThread } from './live-session';
import { storeNewItems } from './new-items';
import type { OpenSessions, Seat } from './open-sessions';
import { historyKey, summaryMark } from './placement';
import { canOpenPointers } from './readers-in-requests';
import { readersOf, seeItem, type SeenItem, type SeenRequest, type SeenResponse } from './seen';

/** The text that is to take the place of each result that the policy has replaced, now or before. */
export type Replacements = ReadonlyMap<SeenItem, string>;

/** One request of an agent and its response. Its thread takes no other request until `finish` has been called. */
export class Turn {
  private readonly release: () => void;
  private readonly model: string;
  private readonly canOpen: boolean;
  private body?: RequestChanges & Pick<RecordedRequest, 'api' | 'redacted'>;
  private finished?: Promise<void>;

  constructor(
    private readonly seat: Seat,
    request: SeenRequest,
    private readonly context: LiveContext,
    private readonly sessions?: OpenSessions,
  ) {
    this.model = request.model;
    this.canOpen = canOpenPointers(readersOf(request.items));
    let resolve: () => void;
    seat.thread.busy = new Promise((settle) => (resolve = settle));
    this.release = () => ((seat.thread.busy = undefined), resolve());
  }

  get sessionId(): string {
    return this.seat.session.id;
  }

  /** Logs what is new in the request, and lets the policy act on that. A trial run says which results may be patched. */
  async send(request: SeenRequest, given?: readonly Patchable[]): Promise<Replacements> {
    const { session, thread } = this.seat;
    const [isMain, isSide] = [thread === session.main, isSideThread(thread)];
    const compared = thread.compare(request);
    const [rows, patchables] =
      isSide || given
        ? [compared, given ?? patchablesIn(compared, thread.entries, isSide)]
        : await this.context.sentForms.checked(compared, thread.entries);
    const added = await storeNewItems(
      rows,
      thread.entries,
      (text) => session.quotesAnAnswer(text),
      this.context,
    );
    const results = await session.write(async () => {
      if (isMain) await session.describeBy(request);
      thread.follow(rows, added);
      const entries = new Map(rows.map(({ item, entry }) => [item, entry!]));
      const followed = patchables.map((each) => Object.assign({ entry: entries.get(each.item)! }, each));
      const window = session.windowOf(thread);
      await window.arrived(request, followed, session.policy);
      if (isMain) await session.describeBy(request, thread.log.thread.tokens);
      if (isSide) return followed;
      await window.beforeStep();
      window.noteForms(followed);
      return followed;
    });
    await session.shareHandles();
    void session.save();
    return new Map(
      results.flatMap(({ item, entry }) => (entry.replacement ? [[item, entry.replacement.text]] : [])),
    );
  }

  /** Keeps the exact body that is going to the provider, for the step's record. */
  recordBody(api: string, segments: readonly Segment[], isRedacted: boolean): void {
    this.body = {
      api,
      ...changesFrom(this.seat.thread.offsets, segments),
      ...(isRedacted && { redacted: true }),
    };
  }

  /** Without a response, as after a provider's error, no step is recorded. It never rejects, and acts only once. */
  finish(response?: SeenResponse): Promise<void> {
    return (this.finished ??= (async () => {
      try {
        if (response) await this.record(response);
      } catch (error) {
        this.context.onNotice(recordingFault(error));
      }
      this.release();
      await this.seat.session.save();
    })());
  }

  private async record(response: SeenResponse): Promise<void> {
    const { seat, context } = this;
    const { session, thread } = seat;
    const { usage, otherCalls = [], isComplete } = response;
    const model = response.model || this.model;
    const items = response.items.filter((item) => isComplete && isModelOutput(item));
    const output = await Promise.all(
      items
        .map((each) => seeItem(each, context.hash))
        .map(async (item) => ({ item, size: await keepText(item.text(), context) })),
    );
    const request = isComplete ? await this.storeBody() : undefined;

    await session.write(async () => {
      for (const call of isComplete ? otherCalls : [{ model, usage }]) {
        const name = call.model || model;
        if (call.usage)
          thread.log.write({
            type: 'discarded',
            model: name,
            usage: call.usage,
            price: context.priceOf(name),
          });
      }
      if (!isComplete) return;
      thread.log.write({ type: 'step', ...(model && { model }), usage, request, ...this.newPrice(model) });
      thread.addOutput(output, response.id);
    });
    if (!isComplete) return;
    const last = output.at(-1)?.item;
    if (last?.kind === 'assistant') session.noteAnswer(last.text());
    const summary = response.items.find(({ kind }) => kind === 'summary');
    if (summary) session.noteAnswer(summaryMark(seeItem(summary, context.hash)));
    await this.remember(response.id, last?.itemId);
  }

  /** Stores the keys by which the next request can find this thread. */
  private async remember(responseId?: string, lastItemId?: string): Promise<void> {
    const { seat, sessions } = this;
    if (responseId) await sessions?.remember('continues', responseId, seat);
    if (seat.session.isNamed || isSideThread(seat.thread)) return;
    if (responseId && lastItemId) await sessions?.remember('item', lastItemId, seat);
    await sessions?.remember('history', historyKey(seat.thread.history, this.canOpen), seat);
  }

  private async storeBody(): Promise<RecordedRequest | undefined> {
    if (!this.body) return undefined;
    const { added, offsets, ...rest } = this.body;
    try {
      const { record } = await ingest(this.context.store.payloads, [added]);
      this.seat.thread.offsets = offsets;
      return { ...rest, added: record.id };
    } catch (error) {
      this.context.onNotice(recordingFault(error));
      return undefined;
    }
  }

  /** A price stands in the log until it or the model changes. */
  private newPrice(model: string): Pick<EventOf<'step'>, 'price'> {
    const price = this.context.priceOf(model) ?? null;
    const { steps } = this.seat.thread.log.thread;
    const known =
      steps.at(-1)?.model === model ? steps.findLast((step) => step.price !== undefined)?.price : undefined;
    return JSON.stringify(known) === JSON.stringify(price) ? {} : { price };
  }
}
