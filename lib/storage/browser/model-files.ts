// Model files have a database of their own, so nothing that sweeps, counts or exports sessions can touch them.
// It is IndexedDB because a page served over plain HTTP has neither OPFS nor the Cache API.
import type { DBSchema, IDBPTransaction } from 'idb';
import type { ModelFacts } from '../../agent/models/browser/catalogue';
import { messageOf } from '../../core/text/errors';
import { StorageError } from '../storage-error';
import { connector, keysUnder, newerVersion, transact } from './database';

const DATABASE_NAME = 'spillway-models';
const VERSION = 1;

export interface ModelFile extends ModelFacts {
  /** How many of its bytes are stored. */
  received: number;
  /** It is whole, and has its checksum. */
  isReady: boolean;
  /** The only `ModelWriter` that may change it. */
  writer: number;
}

interface Schema extends DBSchema {
  files: { key: string; value: ModelFile };
  parts: { key: [id: string, offset: number]; value: Blob };
}

type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, ('files' | 'parts')[], Mode>;

const connect = connector<Schema>(
  DATABASE_NAME,
  VERSION,
  (created) => (['files', 'parts'] as const).forEach((name) => created.createObjectStore(name)),
  async (error) =>
    error instanceof Error && error.name === 'VersionError'
      ? new StorageError(await newerVersion(DATABASE_NAME, 'model files', VERSION))
      : error,
);

export const MAKE_ROOM = 'Delete models or saved sessions in Settings, or free some disk space.';

function explain(cause: unknown): StorageError {
  if (cause instanceof StorageError) return cause;
  const message =
    cause instanceof Error && cause.name === 'QuotaExceededError'
      ? `The browser's storage is full. ${MAKE_ROOM}`
      : `The browser's storage for models failed (${messageOf(cause)}). Check that the disk has room, that site data is allowed for this page, and that this is not a private window.`;
  return new StorageError(message, { cause });
}

const using = <Mode extends IDBTransactionMode, Result>(
  mode: Mode,
  work: (tx: Transaction<Mode>) => Promise<Result>,
): Promise<Result> =>
  transact(async () => (await connect()).transaction(['files', 'parts'], mode), work, explain);

/** The parts stay on disk: joining blobs copies nothing. */
const joinParts = async (tx: Transaction<'readonly'> | Transaction<'readwrite'>, id: string): Promise<Blob> =>
  new Blob(await tx.objectStore('parts').getAll(keysUnder(id)));

async function erase(tx: Transaction<'readwrite'>, id: string): Promise<void> {
  await Promise.all([tx.objectStore('files').delete(id), tx.objectStore('parts').delete(keysUnder(id))]);
}

export const listModelFiles = (): Promise<ModelFile[]> =>
  using('readonly', (tx) => tx.objectStore('files').getAll());

/** A model's GGUF file, if all of it is in this browser. */
export const openModelFile = (id: string): Promise<Blob | undefined> =>
  using('readonly', async (tx) =>
    (await tx.objectStore('files').get(id))?.isReady ? joinParts(tx, id) : undefined,
  );

export const deleteModelFile = (id: string): Promise<void> => using('readwrite', (tx) => erase(tx, id));

/**
 * Stores one file, part by part. The last writer to begin has the file, and each change checks that in its own
 * transaction. So two tabs cannot mix their bytes, even where there are no Web Locks.
 */
export class ModelWriter {
  private constructor(
    private readonly id: string,
    private readonly token: number,
    public received: number,
  ) {}

  /** Carries on from what is stored. Gives nothing if the file is ready. */
  static begin({ id, kind, name, bytes, sha256 }: ModelFacts): Promise<ModelWriter | undefined> {
    return using('readwrite', async (tx) => {
      const stored = await tx.objectStore('files').get(id);
      if (stored?.isReady) return undefined;
      const [writer, received] = [Math.random(), stored?.received ?? 0];
      await tx
        .objectStore('files')
        .put({ id, kind, name, bytes, sha256, received, isReady: false, writer }, id);
      return new ModelWriter(id, writer, received);
    });
  }

  /** Adds a part at the end or, with an offset of 0, starts the file again. */
  async write(offset: number, part: Blob): Promise<void> {
    const received = offset + part.size;
    await this.change(async (tx, file) => {
      if (offset === 0) await erase(tx, this.id);
      await tx.objectStore('parts').put(part, [this.id, offset]);
      await tx.objectStore('files').put({ ...file, received }, this.id);
    });
    this.received = received;
  }

  contents(): Promise<Blob> {
    return this.change((tx) => joinParts(tx, this.id));
  }

  async finish(): Promise<void> {
    await this.change((tx, file) => tx.objectStore('files').put({ ...file, isReady: true }, this.id));
  }

  discard(): Promise<void> {
    return this.change((tx) => erase(tx, this.id));
  }

  private change<Result>(
    work: (tx: Transaction<'readwrite'>, file: ModelFile) => Promise<Result>,
  ): Promise<Result> {
    return using('readwrite', async (tx) => {
      const file = await tx.objectStore('files').get(this.id);
      if (!file) throw new StorageError('It was deleted in another tab, or the browser cleared its storage.');
      if (file.writer !== this.token) throw new StorageError('Another tab has taken over, and carries on.');
      return work(tx, file);
    });
  }
}
