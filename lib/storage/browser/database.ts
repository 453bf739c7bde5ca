import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction, type StoreNames } from 'idb';
import type { PayloadRecord } from '../../core/payload/store';
import type { VectorKey } from '../../core/retrieval/search/embeddings';
import { FORMAT_VERSION } from '../../core/session/defaults';
import type { SavedSession } from '../../core/session/session-store';
import { messageOf } from '../../core/text/errors';
import { NoDatabaseError, StorageError } from '../storage-error';

const DATABASE_NAME = 'spillway';

export interface StoredPayload {
  record: PayloadRecord;
  /** The first part of its chunks' keys. */
  write: string;
  /** Only in a bundle: the payloads whose bytes it holds, in order. */
  members?: PayloadRecord[];
}

/** docs/stored-formats.md describes each store. */
interface Schema extends DBSchema {
  sessions: { key: string; value: SavedSession & { pages: number; events?: number; reviser?: string } };
  pages: { key: [session: string, page: number]; value: string };
  references: { key: [session: string, payload: string]; value: true };
  payloads: { key: string; value: StoredPayload };
  chunks: { key: [write: string, index: number]; value: Uint8Array };
  vectors: { key: VectorKey; value: Float32Array };
  /** In `leases` and `writes`, the value is the time at which the entry was made. */
  leases: { key: [owner: string, payload: string]; value: number };
  writes: { key: string; value: number };
}

type StoreName = StoreNames<Schema>;
const STORES: StoreName[] = [
  'sessions',
  'pages',
  'references',
  'payloads',
  'chunks',
  'vectors',
  'leases',
  'writes',
];

export type Transaction<Mode extends IDBTransactionMode = 'readwrite'> = IDBPTransaction<
  Schema,
  StoreName[],
  Mode
>;

export type Reading = Transaction<'readonly'> | Transaction;

/** Every compound key that starts with `first`. An array sorts after any string or number. */
export const keysUnder = (first: string): IDBKeyRange => IDBKeyRange.bound([first], [first, []]);

/** Gives a function that connects on first use, and again after a failure or a lost connection. */
export function connector<Stores>(
  name: string,
  version: number,
  upgrade: (created: IDBPDatabase<Stores>) => void,
  faultOf: (error: unknown) => Promise<unknown>,
): () => Promise<IDBPDatabase<Stores>> {
  let opened: Promise<IDBPDatabase<Stores>> | undefined;
  const forget = (): void => void (opened = undefined);
  // A newer release in another tab is waiting to upgrade, or the user is clearing the site's data.
  function blocking(): void {
    void opened?.then((connection) => connection.close());
    forget();
  }
  const open = async (): Promise<IDBPDatabase<Stores>> =>
    openDB<Stores>(name, version, { upgrade, blocking, terminated: forget });
  return () =>
    (opened ??= open().catch(async (error: unknown) => {
      forget();
      throw await faultOf(error);
    }));
}

/** All or nothing. It resolves on commit, since a full quota can abort after every request has succeeded. */
export async function transact<Tx extends Pick<Transaction, 'done' | 'error' | 'abort'>, Result>(
  begin: () => Promise<Tx>,
  work: (tx: Tx) => Promise<Result>,
  faultOf: (cause: unknown) => StorageError,
): Promise<Result> {
  let tx: Tx | undefined;
  try {
    tx = await begin();
    const [result] = await Promise.all([work(tx), tx.done]);
    return result;
  } catch (error) {
    // Pending requests fail with a bare AbortError; the transaction knows why.
    const cause = tx?.error ?? error;
    try {
      tx?.abort();
    } catch {
      // It had already ended.
    }
    throw faultOf(cause);
  }
}

/** Runs transactions to their end, and puts their failures into words. */
export class Database {
  readonly connect = connector<Schema>(
    DATABASE_NAME,
    FORMAT_VERSION,
    (created) => STORES.forEach((name) => created.createObjectStore(name)),
    async (cause) => new NoDatabaseError(await whyUnopened(cause), { cause }),
  );

  read<Result>(stores: StoreName[], work: (tx: Transaction<'readonly'>) => Promise<Result>): Promise<Result> {
    return transact(async () => (await this.connect()).transaction(stores, 'readonly'), work, explain);
  }

  write<Result>(stores: StoreName[], work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return transact(async () => (await this.connect()).transaction(stores, 'readwrite'), work, explain);
  }
}

const nameOf = (error: unknown): string => (error instanceof Error ? error.name : '');

const FULL = "The browser's storage is full. Delete saved sessions in Settings, or free some disk space.";

function explain(cause: unknown): StorageError {
  if (cause instanceof StorageError) return cause;
  const message =
    nameOf(cause) === 'QuotaExceededError'
      ? FULL
      : `The browser's storage failed (${messageOf(cause)}). Export any session that you want to keep, then reload the page.`;
  return new StorageError(message, { cause });
}

async function whyUnopened(error: unknown): Promise<string> {
  if (nameOf(error) === 'QuotaExceededError') return FULL;
  if (nameOf(error) === 'VersionError') return newerVersion(DATABASE_NAME, 'saved sessions', FORMAT_VERSION);
  return `The browser refused access to its storage (${messageOf(error)}), so nothing can be saved. Allow site data for this page, or leave private browsing.`;
}

export async function newerVersion(database: string, contents: string, known: number): Promise<string> {
  const newer = await openDB(database);
  newer.close();
  return `This browser's ${contents} have format version ${newer.version}, and this release of Spillway reads up to version ${known}. They were left untouched: update Spillway to open them.`;
}
