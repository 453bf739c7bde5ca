import { CHUNK_BYTES } from '../core/payload/chunks';
import { ContentPacker } from '../core/payload/content-pack';
import type { Contents } from '../core/payload/contents';
import { pause } from '../core/payload/pause';
import { chooseBudget } from '../core/session/choose-budget';
import { MAIN_THREAD, type EventOf, type Origin, type SessionEvent } from '../core/session/events';
import type { Revision } from '../core/session/session';
import type { Workshop } from './block-writer';
import { EventWriter } from './event-writer';
import { HarnessHandles } from './harness-handles';
import type { ImportOptions } from './input-file';
import { flatten } from './join-threads';
import type { TranscriptRun } from './read-transcripts';
import type { Response } from './transcript';

/** The fixed work of writing one entry, as a number of characters. It decides how often the import yields. */
const ENTRY_COST = 500;

/** Counts and stores a run's text, and returns its log. */
export async function importRun(
  run: TranscriptRun,
  contents: Contents,
  { signal, onProgress }: ImportOptions = {},
): Promise<SessionEvent[]> {
  const { start, events } = await new RunImport(contents, signal).update(run, onProgress);
  return [start, ...events];
}

/** The log of one run, which may be given again each time that its files grow. After a failure it cannot be used. */
export class RunImport {
  private readonly shop: Workshop;
  private readonly writer: EventWriter;
  private start?: EventOf<'start'>;

  /** The threads and blocks that were in `earlier`, a saved log of the same run, keep the ids that they have there. */
  constructor(
    private readonly contents: Contents,
    private readonly signal?: AbortSignal,
    earlier: readonly SessionEvent[] = [],
  ) {
    const [packer, handles] = [new ContentPacker(contents, signal), new HarnessHandles(contents, signal)];
    this.shop = { packer, handles, lastBlockId: 0 };
    this.writer = new EventWriter(this.shop);
    this.writer.remember(earlier);
  }

  /** The whole log. */
  get events(): SessionEvent[] {
    return this.start ? [this.start, ...this.writer.log.events] : [];
  }

  /** Counts and stores the text that is new, and returns how the log has changed since the last call. */
  async update(run: TranscriptRun, onProgress?: ImportOptions['onProgress']): Promise<Revision> {
    const { shop, writer, signal, start: before } = this;
    const { thread } = run.main;
    const named = thread.entries.find(
      (entry): entry is Response => entry.type === 'response' && !!entry.model,
    );
    const model = named?.model || thread.model || null;
    const hasNewBodies = shop.handles.useFiles(run.others.map(({ file }) => file));
    if (hasNewBodies || model !== before?.model) writer.clear();

    const total = flatten(run.main).reduce((sum, tree) => sum + tree.thread.entries.length, 0);
    let [done, sincePause] = [0, 0];
    await writer.write(run.main, model, (characters) => {
      signal?.throwIfAborted();
      done++;
      sincePause += characters + ENTRY_COST;
      if (sincePause < CHUNK_BYTES) return undefined;
      sincePause = 0;
      onProgress?.(done / total);
      return pause();
    });
    await shop.packer.finish();
    onProgress?.(1);

    const start = (this.start = await this.startOf(run, model));
    const unchanged = writer.log.settle();
    return { start, kept: 1 + unchanged, events: writer.log.events.slice(unchanged) };
  }

  private async startOf(run: TranscriptRun, model: string | null): Promise<EventOf<'start'>> {
    const { used } = this.shop.handles;
    const ignored = run.others
      .filter(({ file }) => !used.has(file))
      .map(({ file, reason }) => ({ name: file.name, reason }));
    const origin: Origin = {
      type: 'import',
      format: run.format,
      files: [...new Set(flatten(run.main).map(({ file }) => file))],
      ...(ignored.length > 0 && { ignored }),
    };
    const { thread } = run.main;
    const time = thread.entries.find((entry) => entry.time !== null)?.time ?? null;
    const peakOf = (figure: 'peakCounted' | 'peakReported'): number =>
      this.writer.threads.reduce((peak, { progress }) => Math.max(peak, progress[figure]), 0);
    return {
      type: 'start',
      thread: MAIN_THREAD,
      time,
      title: run.title,
      origin,
      encoding: this.contents.counter.encoding,
      budget: await chooseBudget({
        contextWindow: thread.contextWindow,
        models: [...new Set([...this.writer.main.models, thread.model])].filter(Boolean),
        time,
        peakReported: peakOf('peakReported'),
        peakCounted: peakOf('peakCounted'),
      }),
      model,
      policy: null,
    };
  }
}
