import { RecentValues } from '../../core/payload/recent-values';
import type { PayloadRecord, PayloadStore, PayloadWriter } from '../../core/payload/store';
import { StorageError } from '../storage-error';
import type { Bundles, Member } from './bundles';
import { CLEARED, Commits, discardWrite } from './commits';
import { keysUnder, type Database, type StoredPayload } from './database';
import { writeLock, type Locks, type Release } from './locks';

const PLACES_KEPT = 50_000;
const WORKER_ID = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
let writes = 0;

type Place = StoredPayload | Member;

/** All payloads can be read through it; those committed through it are leased to its owner. */
export class BrowserPayloads implements PayloadStore {
  /** Where each payload's chunks are. Without this, reading one would load a record that lists them all. */
  private readonly places = new RecentValues<string | Member>(PLACES_KEPT);
  private readonly commits: Commits;

  constructor(
    private readonly database: Database,
    private readonly bundles: Bundles,
    private readonly locks: Locks,
    ownerId: string,
  ) {
    this.commits = new Commits(database, bundles, ownerId);
  }

  private readonly find = batched((ids: string[]) =>
    this.database.read(['payloads'], async (tx): Promise<(Place | undefined)[]> => {
      const members = await this.bundles.membersIn(tx);
      return Promise.all(ids.map((id) => members.get(id) ?? tx.objectStore('payloads').get(id)));
    }),
  );

  private readonly load = batched((keys: [write: string, index: number][]) =>
    this.database.read(['chunks'], (tx) => Promise.all(keys.map((key) => tx.objectStore('chunks').get(key)))),
  );

  async begin(): Promise<Write> {
    return new Write(this.database, this.locks, this.commits);
  }

  async record(id: string): Promise<PayloadRecord | undefined> {
    const place = await this.find(id);
    if (place) this.places.set(id, 'write' in place ? place.write : place);
    return place?.record;
  }

  async chunk(id: string, index: number): Promise<Uint8Array | undefined> {
    const known = await this.knownChunk(id, index);
    // If the payload was stored again, the remembered place is stale, so read its record and retry.
    return known ?? ((await this.record(id)) && this.knownChunk(id, index));
  }

  private async knownChunk(id: string, index: number): Promise<Uint8Array | undefined> {
    const place = this.places.get(id);
    if (typeof place === 'string') return this.load([place, index]);
    return place && index === 0 ? this.bundles.bytesOf(place) : undefined;
  }
}

/** Answers all the questions that are asked in one turn with one call of `answer`, and so with one transaction. */
function batched<Question, Answer>(
  answer: (questions: Question[]) => Promise<Answer[]>,
): (question: Question) => Promise<Answer> {
  let next: { questions: Question[]; answers: Promise<Answer[]> } | undefined;
  return async (question) => {
    if (!next) {
      const questions: Question[] = [];
      next = { questions, answers: Promise.resolve().then(() => ((next = undefined), answer(questions))) };
    }
    const place = next.questions.push(question) - 1;
    return (await next.answers)[place];
  };
}

/**
 * Writes one payload's chunks under an id of its own, as its hash is not yet known. The first chunk is stored with the
 * commit, so a payload of one chunk, as nearly all are, needs one transaction and no lock.
 */
class Write implements PayloadWriter {
  private readonly id = `${WORKER_ID}-${(writes++).toString(36)}`;
  private first?: Uint8Array;
  private chunkCount = 0;
  /** Set while chunks are stored that no record names. The lock keeps a sweep off them. */
  private release?: Release;

  constructor(
    private readonly database: Database,
    private readonly locks: Locks,
    private readonly commits: Commits,
  ) {}

  async append(chunk: Uint8Array): Promise<void> {
    // IndexedDB would store the whole buffer behind a view.
    const bytes = chunk.length === chunk.buffer.byteLength ? chunk : new Uint8Array(chunk);
    const index = this.chunkCount;
    if (index === 0) {
      this.first = bytes;
      this.chunkCount++;
      return;
    }
    if (index === 1) {
      this.release = await this.locks.acquire(writeLock(this.id));
      await this.database.write(['writes'], (tx) => tx.objectStore('writes').put(Date.now(), this.id));
    }
    await this.database.write(['chunks'], (tx) => {
      const putting = tx.objectStore('chunks').put(bytes, [this.id, index]);
      // Without this, the transaction would commit only when the thread is next idle.
      tx.commit();
      return putting;
    });
    this.chunkCount++;
  }

  /** The chunks written so far, so that a failed write can continue in memory. */
  async appended(): Promise<Uint8Array[]> {
    if (this.chunkCount < 2) return this.first ? [this.first] : [];
    const stored = await this.database.read(['chunks'], (tx) =>
      tx.objectStore('chunks').getAll(keysUnder(this.id)),
    );
    if (stored.length !== this.chunkCount - 1) throw new StorageError(CLEARED);
    return [this.first!, ...stored];
  }

  async commit(record: PayloadRecord): Promise<void> {
    await this.commits.add({ record, write: this.id, first: this.first, hasStoredChunks: !!this.release });
    this.release?.();
  }

  async abort(): Promise<void> {
    if (!this.release) return;
    await this.database.write(['chunks', 'writes'], (tx) => discardWrite(tx, this.id)).finally(this.release);
  }
}
