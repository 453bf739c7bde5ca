// Whether a session is saved, only in memory or in use in another tab, and how to rescue an unsaved one.
import type { SessionEvent } from '../../../core/session/events';
import { Session } from '../../../core/session/session';
import { writeSessionFile } from '../../../core/session/session-file';
import { payloadsOf } from '../../../core/session/session-store';
import { InputError } from '../../../core/text/errors';
import { availableLocks } from '../../../storage/browser/locks';
import { logFingerprint, type StorageStatus } from '../protocol';
import { annotationsOf } from './annotations';
import { blobOf } from './blobs';
import { rememberSession, savedSession, storage, whileStopped } from './host';
import { summaryOf } from './saved-sessions';

/** Takes a lock for the worker's whole life, and returns its name. The page learns of a crash when it frees. */
export async function holdWorkerLock(): Promise<string | undefined> {
  const [name, locks] = [`spillway/worker/${Math.random()}`, availableLocks()];
  await locks.acquire(name);
  return locks.areShared ? name : undefined;
}

/** A session's status, and any events that other tabs added after those `seen`. Without `seen`, none are sent. */
export async function storageStatus(
  id: string,
  seen?: { count: number; ends: string },
): Promise<StorageStatus> {
  const stores = await storage();
  const warning = stores.warningOf(id);
  if (warning) return { state: 'unsaved', warning, events: [] };
  // Check the lock before counting events, or a tab that has just finished could have its last ones missed.
  const state = (await stores.isHeldElsewhere(id)) ? 'elsewhere' : 'saved';
  const count = await stores.saved.eventCount(id);
  const session = seen && count && count !== seen.count ? await savedSession(id) : undefined;
  // This worker's own jobs tell the page what they write.
  if (stores.isHeldHere(id) || stores.faultOf(id)) return { state: 'saved', events: [] };
  if (!seen || !session) return { state: count ? state : 'gone', events: [] };
  if (logFingerprint(session.events, seen.count) !== seen.ends) return { state: 'replaced', events: [] };
  rememberSession(id, session);
  return { state, events: session.events.slice(seen.count) };
}

/** Those of the sessions that are only in memory, and why. */
export async function unsavedAmong(ids: string[]): Promise<{ id: string; fault: string }[]> {
  const stores = await storage();
  return ids.map((id) => ({ id, fault: stores.faultOf(id) ?? '' })).filter(({ fault }) => fault);
}

/** The log, with each text that storage has lost marked as missing. */
async function withLostTextsMarked(id: string, events: SessionEvent[]): Promise<SessionEvent[]> {
  const store = (await storage()).payloads(id);
  const lost = new Set<string>();
  for (const payload of payloadsOf(events)) {
    if (!(await store.record(payload).catch(() => undefined))) lost.add(payload);
  }
  return JSON.parse(JSON.stringify(events), (key, value) =>
    key === 'content' && value?.type === 'stored' && lost.has(value.payload) ? { type: 'missing' } : value,
  );
}

/** Exports what is left of a session. The page passes the log in, as its copy may be the only one. */
export async function exportRemains(id: string, events: SessionEvent[]): Promise<Blob> {
  const { annotations } = await annotationsOf(id);
  return blobOf(
    writeSessionFile(await withLostTextsMarked(id, events), (await storage()).payloads(id), annotations),
  );
}

export async function saveAgain(id: string): Promise<void> {
  const stores = await storage();
  await whileStopped(id, 'This session is running. Save it when it has stopped.', async () => {
    if (await stores.hasDiverged(id)) {
      throw new InputError(
        'Another tab has gone on with this session, so it was not overwritten. Export this one.',
      );
    }
    const session = Session.from(await withLostTextsMarked(id, (await savedSession(id)).events));
    await stores.replace(id, session.events, summaryOf(session));
    rememberSession(id, session);
  });
  const fault = stores.faultOf(id);
  if (fault) throw new InputError(`It is still not saved. ${fault}`);
  await stores.sweep();
}
