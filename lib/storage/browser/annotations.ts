import type { DBSchema, IDBPObjectStore } from 'idb';
import type { Annotation } from '../../core/session/annotations';
import { FORMAT_VERSION } from '../../core/session/defaults';
import { messageOf } from '../../core/text/errors';
import { StorageError } from '../storage-error';
import { connector, keysUnder, newerVersion } from './database';

const DATABASE_NAME = 'spillway-notes';

/** Every tab listens here for the id of a session whose annotations have changed. */
export const ANNOTATIONS_CHANNEL = DATABASE_NAME;

interface Schema extends DBSchema {
  /** A wording that was edited or deleted leaves a null, so that opening an older file does not bring it back. */
  notes: { key: [session: string, id: string]; value: Annotation | null };
}
type Store<Mode extends IDBTransactionMode> = IDBPObjectStore<Schema, ['notes'], 'notes', Mode>;

/** Annotations have a database of their own, since their session may be running, or not in the browser at all. */
export class BrowserAnnotations {
  private readonly connect = connector<Schema>(
    DATABASE_NAME,
    FORMAT_VERSION,
    (created) => created.createObjectStore('notes'),
    async (error) =>
      error instanceof Error && error.name === 'VersionError'
        ? new StorageError(await newerVersion(DATABASE_NAME, 'notes', FORMAT_VERSION))
        : error,
  );

  async list(session: string): Promise<Annotation[]> {
    const stored = await this.transact('readonly', (store) => store.getAll(keysUnder(session)));
    return stored.filter((annotation) => annotation !== null);
  }

  /** Adds those that the session has never had, and withdraws one wording, all or nothing. */
  change(session: string, added: readonly Annotation[], withdrawn?: string): Promise<void> {
    return this.transact('readwrite', async (store) => {
      const known = new Set((await store.getAllKeys(keysUnder(session))).map(([, id]) => id));
      await Promise.all([
        ...added.filter(({ id }) => !known.has(id)).map((one) => store.put(one, [session, one.id])),
        withdrawn !== undefined && store.put(null, [session, withdrawn]),
      ]);
    });
  }

  removeAll(session: string): Promise<void> {
    return this.transact('readwrite', (store) => store.delete(keysUnder(session)));
  }

  private async transact<Mode extends IDBTransactionMode, Result>(
    mode: Mode,
    work: (store: Store<Mode>) => Promise<Result>,
  ): Promise<Result> {
    try {
      const tx = (await this.connect()).transaction('notes', mode);
      return (await Promise.all([work(tx.store), tx.done]))[0];
    } catch (cause) {
      if (cause instanceof StorageError) throw cause;
      const message = `The browser's storage failed (${messageOf(cause)}). Check that site data is allowed and the disk has room.`;
      throw new StorageError(message, { cause });
    }
  }
}
