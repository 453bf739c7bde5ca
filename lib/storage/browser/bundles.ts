// IndexedDB takes about as long over a short record as over a long one, and a long session has thousands of short
// payloads. So those that arrive together are stored as one bundle, which is leased, referred to and swept as a whole.
import { sha256 } from 'hash-wasm';
import { RecentValues } from '../../core/payload/recent-values';
import type { PayloadRecord } from '../../core/payload/store';
import { concatBytes } from '../../core/text/strings';
import type { Database, Reading, StoredPayload } from './database';

export const FEWEST_BUNDLED = 16;
const PREFIX = 'bundle/';
const BUNDLES_CACHED = 8;

export interface Member {
  record: PayloadRecord;
  /** The bundle's key in the store `payloads`. */
  bundle: string;
  start: number;
}

/** Its key depends only on its members, so a file that is opened twice is stored once. */
export async function bundleOf(
  members: PayloadRecord[],
  texts: Uint8Array[],
): Promise<StoredPayload & { first: Uint8Array }> {
  const id = PREFIX + (await sha256(members.map((member) => member.id).join()));
  const first = concatBytes(texts);
  const record: PayloadRecord = { id, bytes: first.length, lines: 0, charset: 'binary', chunks: [] };
  return { record, write: id, members, first };
}

/** Says which bundle holds a payload. The database has no index for that, so each worker keeps its own. */
export class Bundles {
  private readonly members = new Map<string, Member>();
  private readonly known = new Set<string>();
  private cached = new RecentValues<{ reading: Promise<Uint8Array | undefined> }>(BUNDLES_CACHED);

  constructor(private readonly database: Database) {}

  /** The bundled payloads, as a transaction on `payloads` sees them. Only bundles that are new are loaded. */
  async membersIn(tx: Reading): Promise<ReadonlyMap<string, Member>> {
    const payloads = tx.objectStore('payloads');
    const keys = await payloads.getAllKeys(IDBKeyRange.bound(PREFIX, `${PREFIX}~`));
    if (keys.filter((key) => this.known.has(key)).length < this.known.size) this.forget();
    const unknown = keys.filter((key) => !this.known.has(key));
    const loaded = await Promise.all(unknown.map((key) => payloads.get(key)));
    unknown.forEach((bundle, index) => {
      let start = 0;
      for (const record of loaded[index]?.members ?? []) {
        this.members.set(record.id, { record, bundle, start });
        start += record.bytes;
      }
      this.known.add(bundle);
    });
    return this.members;
  }

  async bytesOf({ record, bundle, start }: Member): Promise<Uint8Array | undefined> {
    const { reading } = this.cached.get(bundle) ?? {
      reading: this.database.read(['chunks'], (tx) => tx.objectStore('chunks').get([bundle, 0])),
    };
    this.cached.set(bundle, { reading });
    const bytes = await reading.catch((error: unknown) => (this.dropCache(), Promise.reject(error)));
    return bytes?.slice(start, start + record.bytes);
  }

  dropCache(): void {
    this.cached = new RecentValues(BUNDLES_CACHED);
  }

  private forget(): void {
    this.members.clear();
    this.known.clear();
    this.dropCache();
  }
}
