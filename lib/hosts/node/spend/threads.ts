import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Summaries } from '../../../analysis/spend/summary';
import { messageOf } from '../../../core/text/errors';
import type { GroupResult } from './read-group';
import type { FileOnDisk } from './walk';

/** More would be held up by the disk, and each takes memory. */
const MOST_THREADS = 4;
/** A thread takes as long to start and warm up as it then takes to read this much. */
const BYTES_FOR_A_THREAD = 30e6;
const GROUPS_AHEAD = 2;
/** A transcript's lines are all alive until it is summarised. With room for them, they are never copied. */
const YOUNG_HEAP_MB = 96;

/** Reads groups of files, each in whichever thread is free. They start at once, to load while the groups are made. */
export class Threads {
  private readonly workers: Worker[];

  constructor(
    private readonly script: URL,
    bytes: number,
  ) {
    const count = Math.min(availableParallelism(), MOST_THREADS, Math.ceil((bytes + 1) / BYTES_FOR_A_THREAD));
    this.workers = Array.from({ length: count }, () => this.start());
  }

  async read<Group extends readonly FileOnDisk[]>(
    groups: readonly Group[],
    onResult: (group: Group, result: GroupResult) => void,
    signal?: AbortSignal,
  ): Promise<void> {
    const waiting = groups.toReversed();
    const serve = (at: number): Promise<void> =>
      new Promise((resolve, reject) => {
        const [worker, sent]: [Worker, Group[]] = [this.workers[at], []];
        function feed(): void {
          // Near the end, a group is better left for whichever thread is free first.
          while (waiting.length > 0 && sent.length < (waiting.length > MOST_THREADS ? GROUPS_AHEAD : 1)) {
            sent.push(waiting.pop()!);
            worker.postMessage(sent.at(-1));
          }
          if (sent.length === 0) resolve();
        }
        worker.on('message', (result: GroupResult) => {
          onResult(sent.shift()!, result);
          feed();
        });
        worker.on('error', (error: NodeJS.ErrnoException) => {
          if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY' || sent.length === 0) return reject(error);
          onResult(sent[0], failure(sent[0], error));
          waiting.push(...sent.slice(1));
          this.workers[at] = this.start();
          resolve(serve(at));
        });
        feed();
      });
    signal?.throwIfAborted();
    const stopped = new Promise((_, reject) =>
      signal?.addEventListener('abort', () => reject(signal.reason)),
    );
    await Promise.race([Promise.all(this.workers.map((_, at) => serve(at))), stopped]);
  }

  async stop(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.removeAllListeners('message').terminate()));
  }

  private start(): Worker {
    return new Worker(this.script, {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
  }
}

function failure(files: readonly FileOnDisk[], error: Error): GroupResult {
  const reason = `It could not be read: ${messageOf(error)}.`;
  const found: Summaries = { summaries: [], skipped: files.map(({ name }) => ({ path: name, reason })) };
  return { json: Buffer.from(JSON.stringify(found)), canBeKept: false };
}
