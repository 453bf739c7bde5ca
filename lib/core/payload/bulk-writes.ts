import { CHUNK_BYTES } from './chunks';
import type { PayloadRecord, PayloadStore, PayloadWriter } from './store';

const MOST_PENDING = 256;

/**
 * For writing thousands of small payloads. Inside `work`, a commit returns at once, and the store gets them in groups
 * that depend only on the payloads. They are certain to be stored only when this resolves, and it always waits for that.
 */
export async function inBulk(
  store: PayloadStore,
  work: (store: PayloadStore) => Promise<void>,
): Promise<void> {
  const pending: [PayloadWriter, PayloadRecord][] = [];
  let pendingBytes = 0;
  let writing: Promise<PromiseSettledResult<void>[]> = Promise.resolve([]);

  /** Starts to write the next group, once the one before it is stored. */
  async function flush(): Promise<void> {
    const failure = (await writing).find((outcome) => outcome.status === 'rejected');
    pendingBytes = 0;
    writing = Promise.allSettled(
      pending.splice(0).map(([writer, record]) =>
        writer.commit(record).catch(async (error: unknown) => {
          await writer.abort().catch(() => undefined);
          throw error;
        }),
      ),
    );
    if (failure) throw failure.reason;
  }

  async function commit(writer: PayloadWriter, record: PayloadRecord): Promise<void> {
    pending.push([writer, record]);
    pendingBytes += record.bytes;
    if (pending.length === MOST_PENDING || pendingBytes > CHUNK_BYTES) await flush();
  }

  await work({
    hashing: store.hashing?.bind(store),
    record: (id) => store.record(id),
    chunk: (id, index) => store.chunk(id, index),
    async begin() {
      const writer = await store.begin();
      return {
        append: (chunk) => writer.append(chunk),
        commit: (record) => commit(writer, record),
        abort: () => writer.abort(),
      };
    },
  }).finally(() => flush().finally(flush));
}
