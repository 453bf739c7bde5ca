import { StorageError } from '../storage-error';
import { bundleOf, FEWEST_BUNDLED, type Bundles } from './bundles';
import { keysUnder, type Database, type StoredPayload, type Transaction } from './database';

export const CLEARED = 'Part of this payload was cleared from storage while it was being saved. Try again.';

interface Commit extends StoredPayload {
  /** The first chunk, which is stored with the record. */
  first?: Uint8Array;
  hasStoredChunks?: boolean;
}

/** Commits one owner's payloads. Those that arrive during a transaction are batched into the next one. */
export class Commits {
  private previous: Promise<unknown> = Promise.resolve();
  private next?: { commits: Map<string, Commit>; done: Promise<void> };

  constructor(
    private readonly database: Database,
    private readonly bundles: Bundles,
    private readonly ownerId: string,
  ) {}

  add(commit: Commit): Promise<void> {
    // A large payload gets its own transaction, so that its failure does not undo the others.
    if (commit.hasStoredChunks) return this.publishAll([commit]);
    if (!this.next) {
      const commits = new Map<string, Commit>();
      const done = this.previous.then(() => {
        this.next = undefined;
        return this.publishTogether([...commits.values()]);
      });
      this.next = { commits, done };
      this.previous = done.catch(() => undefined);
    }
    this.next.commits.set(commit.record.id, commit);
    return this.next.done;
  }

  private async publishTogether(commits: Commit[]): Promise<void> {
    if (commits.length < FEWEST_BUNDLED) return this.publishAll(commits);
    const records = commits.map(({ record }) => record);
    const texts = commits.flatMap(({ first }) => first ?? []);
    await this.publishAll([await bundleOf(records, texts)]);
    // The new copy may have mended a damaged one.
    this.bundles.dropCache();
  }

  private async publishAll(commits: Commit[]): Promise<void> {
    await this.database.write(['payloads', 'chunks', 'leases', 'writes'], (tx) =>
      Promise.all(commits.map((commit) => this.publish(tx, commit))),
    );
  }

  private async publish(tx: Transaction, { first, hasStoredChunks, ...stored }: Commit): Promise<void> {
    const { record, write } = stored;
    if (hasStoredChunks && !(await tx.objectStore('writes').getKey(write))) throw new StorageError(CLEARED);
    const old = await tx.objectStore('payloads').get(record.id);
    // The new copy replaces the old one, which repairs it if it was damaged.
    if (old) await discardWrite(tx, old.write);
    await Promise.all([
      first && tx.objectStore('chunks').put(first, [write, 0]),
      tx.objectStore('payloads').put(stored, record.id),
      tx.objectStore('leases').put(Date.now(), [this.ownerId, record.id]),
      hasStoredChunks && tx.objectStore('writes').delete(write),
    ]);
  }
}

export async function discardWrite(tx: Transaction, writeId: string): Promise<void> {
  await Promise.all([
    tx.objectStore('chunks').delete(keysUnder(writeId)),
    tx.objectStore('writes').delete(writeId),
  ]);
}
