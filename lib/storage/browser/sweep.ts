import { discardWrite } from './commits';
import { keysUnder, type Database, type Transaction } from './database';
import { ownerLock, pinnedPayloads, writeLock, type Locks } from './locks';

/** Where other tabs' locks cannot be seen, only age tells that a lease or a write was abandoned. */
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/**
 * Deletes what nothing refers to. A lease (an owner's claim on a payload) or an unfinished write is removed only under
 * its own lock, and a payload only in the transaction that finds it unused, so other tabs are safe.
 */
export async function sweep(database: Database, locks: Locks): Promise<void> {
  const isAbandoned = (madeAt: number): boolean =>
    locks.areShared || Date.now() - madeAt > ABANDONED_AFTER_MS;
  const [leases, writes] = await database.read(['leases', 'writes'], (tx) =>
    Promise.all([tx.objectStore('leases').getAllKeys(), tx.objectStore('writes').getAllKeys()]),
  );

  for (const owner of new Set(leases.map(([owner]) => owner))) {
    await endLeases(database, locks, owner, isAbandoned);
  }
  for (const write of writes) {
    await locks.ifFree(writeLock(write), () =>
      database.write(['chunks', 'writes'], async (tx) => {
        const startedAt = await tx.objectStore('writes').get(write);
        if (startedAt !== undefined && isAbandoned(startedAt)) await discardWrite(tx, write);
      }),
    );
  }
  const pinned = new Set(await pinnedPayloads(locks));
  await database.write(['references', 'leases', 'payloads', 'chunks', 'vectors'], (tx) =>
    deleteUnusedPayloads(tx, pinned),
  );
}

/** Ends all of an owner's leases, unless it is held or one of them fails `isAbandoned`. */
export function endLeases(
  database: Database,
  locks: Locks,
  ownerId: string,
  isAbandoned: (madeAt: number) => boolean = () => true,
): Promise<void> {
  return locks.ifFree(ownerLock(ownerId), () =>
    database.write(['leases'], async (tx) => {
      const leases = tx.objectStore('leases');
      if ((await leases.getAll(keysUnder(ownerId))).every(isAbandoned))
        await leases.delete(keysUnder(ownerId));
    }),
  );
}

async function deleteUnusedPayloads(tx: Transaction, pinned: Set<string>): Promise<void> {
  const payloads = tx.objectStore('payloads');
  const [ids, references, leases] = await Promise.all([
    payloads.getAllKeys(),
    tx.objectStore('references').getAllKeys(),
    tx.objectStore('leases').getAllKeys(),
  ]);
  const used = new Set([...references, ...leases].map(([, payload]) => payload));
  const unused = await Promise.all(ids.filter((id) => !used.has(id)).map((id) => payloads.get(id)));
  // Deleting a range is slow, so it is done only where there is more than one key to delete.
  const vectors = unused.length > 0 ? await tx.objectStore('vectors').getAllKeys() : [];
  const embedded = new Set(vectors.map(([payload]) => payload));
  await Promise.all(
    unused.flatMap((payload) => {
      const { record, write, members = [record] } = payload!;
      if (members.some(({ id }) => pinned.has(id))) return [];
      return [
        tx.objectStore('chunks').delete(record.chunks.length > 1 ? keysUnder(write) : [write, 0]),
        ...members
          .filter(({ id }) => embedded.has(id))
          .map(({ id }) => tx.objectStore('vectors').delete(keysUnder(id))),
        payloads.delete(record.id),
      ];
    }),
  );
}
