// A saved log is JSON Lines, cut into pages: few records to load, and little to rewrite on an append.
import type { SessionEvent } from '../../core/session/events';
import type { Revision } from '../../core/session/session';
import { payloadsOf, type SavedSession, type SessionSummary } from '../../core/session/session-store';
import { toUtf8 } from '../../core/text/strings';
import { StorageError } from '../storage-error';
import { FEWEST_BUNDLED, type Bundles } from './bundles';
import { keysUnder, type Database, type Reading, type Transaction } from './database';

const PAGE_LENGTH = 1 << 15;

const linesOf = (events: readonly SessionEvent[]): string[] =>
  events.map((event) => `${JSON.stringify(event)}\n`);

const sizeOf = (lines: readonly string[]): number => toUtf8(lines.join('')).length;

export async function appendEvents(
  tx: Transaction,
  bundles: Bundles,
  id: string,
  events: readonly SessionEvent[],
  summary: SessionSummary,
  reviser?: string,
): Promise<void> {
  const saved = await tx.objectStore('sessions').get(id);
  if (!saved && events[0]?.type !== 'start') {
    throw new StorageError(
      "It was deleted in another tab, or the browser's storage was cleared. Long texts from before then may be lost.",
    );
  }
  const payloadBytes = await addReferences(tx, id, await holdersOf(tx, bundles, payloadsOf(events)));

  const count = (saved ? (saved.events ?? (await countEvents(tx, id))!) : 0) + events.length;
  const pages = tx.objectStore('pages');
  const lines = linesOf(events);
  const lastPage = saved ? saved.pages - 1 : 0;
  const written = paginate((await pages.get([id, lastPage])) ?? '', lines);
  await Promise.all(written.map((page, index) => pages.put(page, [id, lastPage + index])));

  const bytes = (saved?.bytes ?? 0) + payloadBytes + sizeOf(lines);
  const size = { bytes, pages: lastPage + written.length, events: count };
  await tx.objectStore('sessions').put({ id, savedAt: Date.now(), summary, ...size, reviser }, id);
}

/** Cuts a log back to its first `kept` events, and gives it a new start. False if `reviser` was not its last writer. */
export async function cutBack(
  tx: Transaction,
  id: string,
  { start, kept }: Revision,
  reviser: string,
): Promise<boolean> {
  const saved = await tx.objectStore('sessions').get(id);
  if (saved?.reviser !== reviser) return false;
  const pages = tx.objectStore('pages');
  let { bytes, events = 0, pages: count } = saved;
  while (events > kept) {
    const lines = (await pages.get([id, count - 1]))?.split(/(?<=\n)/);
    if (!lines) return false;
    const cut = lines.splice(kept - events);
    [events, bytes] = [events - cut.length, bytes - sizeOf(cut)];
    await (lines.length > 0 ? pages.put(lines.join(''), [id, count - 1]) : pages.delete([id, --count]));
  }
  const first = (await pages.get([id, 0])) ?? '';
  const [old, [line]] = [first.slice(0, first.indexOf('\n') + 1), linesOf([start])];
  await pages.put(line + first.slice(old.length), [id, 0]);
  bytes += sizeOf([line]) - sizeOf([old]);
  await tx.objectStore('sessions').put({ ...saved, bytes, events, pages: count }, id);
  return true;
}

function paginate(openPage: string, lines: readonly string[]): string[] {
  const pages = [openPage];
  for (const line of lines) {
    if (pages[pages.length - 1].length < PAGE_LENGTH) pages[pages.length - 1] += line;
    else pages.push(line);
  }
  return pages;
}

/** The keys under which these payloads are stored. A bundle is kept for a few of them only if they are nowhere else. */
async function holdersOf(tx: Transaction, bundles: Bundles, ids: string[]): Promise<string[]> {
  const members = ids.length > 0 ? await bundles.membersIn(tx) : undefined;
  const holders = await Promise.all(
    ids.map(async (id) => {
      const bundle = members?.get(id)?.bundle;
      if (!bundle) return id;
      return (ids.length < FEWEST_BUNDLED && (await tx.objectStore('payloads').getKey(id))) || bundle;
    }),
  );
  return [...new Set(holders)];
}

/** Returns the size of the payloads that the session did not refer to before. */
async function addReferences(tx: Transaction, sessionId: string, payloadIds: string[]): Promise<number> {
  const references = tx.objectStore('references');
  const sizes = await Promise.all(
    payloadIds.map(async (id) => {
      if (await references.get([sessionId, id])) return 0;
      const payload = await tx.objectStore('payloads').get(id);
      if (!payload) {
        throw new StorageError(
          `Payload ${id.slice(0, 12)} was not saved, or has been cleared from the browser's storage. Run or import it again to get that text back.`,
        );
      }
      await references.put(true, [sessionId, id]);
      return payload.record.bytes;
    }),
  );
  return sizes.reduce((total, size) => total + size, 0);
}

export async function deleteSession(tx: Transaction, id: string): Promise<void> {
  await Promise.all([
    tx.objectStore('sessions').delete(id),
    tx.objectStore('pages').delete(keysUnder(id)),
    tx.objectStore('references').delete(keysUnder(id)),
  ]);
}

export async function listSessions(database: Database): Promise<SavedSession[]> {
  const sessions = await database.read(['sessions'], (tx) => tx.objectStore('sessions').getAll());
  return sessions
    .map(({ pages, events, reviser, ...session }) => session)
    .sort((a, b) => b.savedAt - a.savedAt);
}

export async function countEvents(tx: Reading, id: string): Promise<number | undefined> {
  const saved = await tx.objectStore('sessions').get(id);
  return saved && (saved.events ?? (await loadEvents(tx, id))?.length);
}

export async function loadEvents(tx: Reading, id: string): Promise<SessionEvent[] | undefined> {
  const saved = await tx.objectStore('sessions').get(id);
  if (!saved) return undefined;
  const pages = await tx.objectStore('pages').getAll(keysUnder(id));
  if (pages.length < saved.pages) throw damagedLog("A page of this session's log is missing");
  return pages.flatMap((page, index): SessionEvent[] => {
    try {
      return JSON.parse(`[${page.slice(0, -1).replaceAll('\n', ',')}]`);
    } catch {
      throw damagedLog(`Page ${index + 1} of this session's log is damaged`);
    }
  });
}

const damagedLog = (fault: string): StorageError =>
  new StorageError(
    `${fault} in storage. It was left untouched. Drop in a copy that you exported, or run or import it again.`,
  );
