import type { VectorKey, VectorStore } from '../../core/retrieval/search/embeddings';
import type { SessionEvent } from '../../core/session/events';
import type { Revision } from '../../core/session/session';
import type { SessionStore, SessionSummary } from '../../core/session/session-store';
import { Bundles } from './bundles';
import { Database } from './database';
import { availableLocks, ownerLock, pinLock, withLock, workLock, type Release } from './locks';
import { BrowserPayloads } from './payloads';
import { appendEvents, countEvents, cutBack, deleteSession, listSessions, loadEvents } from './sessions';
import { endLeases, sweep } from './sweep';

/**
 * Sessions and payloads in IndexedDB, shared by every tab and worker. An owner is whatever writes payloads:
 * a session, or a page such as the digest lab. Failures are `StorageError`s.
 */
export interface BrowserStorage extends SessionStore {
  /** Payloads committed here are kept while the owner's lock is held, and afterwards if a saved log names them. */
  payloads(ownerId: string): BrowserPayloads;
  readonly vectors: VectorStore;
  /** Runs `work` under the owner's exclusive lock, after waiting for it. It is not re-entrant. */
  hold<Result>(ownerId: string, work: () => Promise<Result>): Promise<Result>;
  replace(
    sessionId: string,
    events: readonly SessionEvent[],
    summary: SessionSummary,
    reviser?: string,
  ): Promise<void>;
  /** Changes the end of a log. It does nothing, and gives false, unless `reviser` was the last to write the log. */
  revise(sessionId: string, revision: Revision, summary: SessionSummary, reviser: string): Promise<boolean>;
  /** The length of a saved log, without loading it. */
  eventCount(sessionId: string): Promise<number | undefined>;
  isHeld(ownerId: string): Promise<boolean>;
  /** Protects payloads from sweeps, until the lock is released or the tab closes. */
  pin(payloads: string[]): Promise<Release>;
  /** Frees the payloads that no saved session or held owner refers to, and the chunks of dead writes. */
  sweep(): Promise<void>;
}

export function browserStorage(): BrowserStorage {
  const database = new Database();
  const bundles = new Bundles(database);
  const locks = availableLocks();

  return {
    payloads: (ownerId) => new BrowserPayloads(database, bundles, locks, ownerId),
    vectors: new BrowserVectors(database, bundles),
    hold: (ownerId, work) =>
      withLock(locks, ownerLock(ownerId), () => withLock(locks, workLock(ownerId), work)),
    isHeld: async (ownerId) => (await locks.heldNames()).includes(workLock(ownerId)),
    pin: (payloads) => locks.acquire(pinLock(payloads)),
    sweep: () => sweep(database, locks),

    append: (id, events, summary) =>
      database.write(['sessions', 'pages', 'references', 'payloads'], (tx) =>
        appendEvents(tx, bundles, id, events, summary),
      ),

    replace: (id, events, summary, reviser) =>
      database.write(['sessions', 'pages', 'references', 'payloads'], async (tx) => {
        await deleteSession(tx, id);
        await appendEvents(tx, bundles, id, events, summary, reviser);
      }),

    revise: (id, revision, summary, reviser) =>
      database.write(['sessions', 'pages', 'references', 'payloads'], async (tx) => {
        if (!(await cutBack(tx, id, revision, reviser))) return false;
        await appendEvents(tx, bundles, id, revision.events, summary, reviser);
        return true;
      }),

    eventCount: (id) => database.read(['sessions', 'pages'], (tx) => countEvents(tx, id)),

    load: (id) => database.read(['sessions', 'pages'], (tx) => loadEvents(tx, id)),

    list: () => listSessions(database),

    async remove(id) {
      await database.write(['sessions', 'pages', 'references'], (tx) => deleteSession(tx, id));
      await endLeases(database, locks, id);
      await sweep(database, locks);
    },
  };
}

class BrowserVectors implements VectorStore {
  constructor(
    private readonly database: Database,
    private readonly bundles: Bundles,
  ) {}

  get(keys: VectorKey[]): Promise<(Float32Array | undefined)[]> {
    return this.database.read(['vectors'], (tx) =>
      Promise.all(keys.map((key) => tx.objectStore('vectors').get(key))),
    );
  }

  async put(entries: [VectorKey, Float32Array][]): Promise<void> {
    await this.database.write(['payloads', 'vectors'], async (tx) => {
      const members = await this.bundles.membersIn(tx);
      await Promise.all(
        entries.map(async ([key, vector]) => {
          // Skip it if its payload has been deleted, since no sweep would ever find this vector.
          if (members.has(key[0]) || (await tx.objectStore('payloads').getKey(key[0])))
            await tx.objectStore('vectors').put(vector, key);
        }),
      );
    });
  }
}
