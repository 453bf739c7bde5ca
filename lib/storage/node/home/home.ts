// The store on disk, which every Spillway program of one user shares. See docs/stored-formats.md.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '../../../core/payload/pause';
import type { Handle } from '../../../core/session/blocks';
import type { DeletedHandle, LiveStore, Place, Replacement, SentForm, SessionLog } from '../../../live/store';
import { StorageError } from '../../storage-error';
import { isClaimed } from './claims';
import { removeFrom, type Removal } from './deletion';
import { WHOLE, handleFileSchema, placeFileSchema, replacementFileSchema, scopeFileSchema } from './entries';
import { isFileName, namesIn, readJson } from './files';
import { HomeFolder } from './folder';
import { homePath } from './home-path';
import { Leases } from './leases';
import { HomeLog, idOf, logIn, readLog, type LogPart } from './logs';
import { HomePayloads } from './payloads';
import { storedSession, type StoredSession } from './summaries';

/** A long list gives other work a turn this often. */
const BUSY_MS = 20;

/** Creates nothing. It rejects only if the folder holds a store that this release must not touch. */
export async function openHome(folder?: string): Promise<HomeStore> {
  const home = new HomeFolder(homePath(folder));
  try {
    home.checkFormat();
  } catch (error) {
    // A folder that is out of reach must not stop an agent. Each use of it reports the cause.
    if (error instanceof StorageError) throw error;
  }
  return new HomeStore(home);
}

export class HomeStore implements LiveStore {
  readonly folder: string;
  readonly payloads: HomePayloads;
  private readonly leases: Leases;

  constructor(private readonly home: HomeFolder) {
    this.folder = home.root;
    this.leases = new Leases(home);
    this.payloads = new HomePayloads(home, this.leases);
  }

  /** The session that started last comes first. */
  list(): Promise<StoredSession[]> {
    return this.home.reading(async () => {
      const folder = this.home.path('sessions');
      const sessions: StoredSession[] = [];
      let pausedAt = performance.now();
      for (const name of namesIn(folder).filter(isFileName)) {
        const session = storedSession(this.home, idOf(join(folder, name), name));
        if (session) sessions.push(session);
        if (performance.now() - pausedAt < BUSY_MS) continue;
        await pause();
        pausedAt = performance.now();
      }
      return sessions.sort((a, b) => b.startedAt - a.startedAt || a.id.localeCompare(b.id));
    });
  }

  /** The events after a cursor, or all of them. Undefined if there is no such session. */
  read(id: string, cursor?: number): Promise<(LogPart & { isRunning: boolean }) | undefined> {
    return this.home.reading(() => {
      // Asked first, so that a session which is said to have ended has no events still to come.
      const isRunning = isClaimed(this.home.path('sessions', id));
      const part = readLog(this.home, id, cursor);
      return part && { ...part, isRunning };
    });
  }

  /**
   * Deletes those of the sessions that are not running, and all that only they needed. With `strayBefore`, it also
   * deletes what belongs to no session and was stored before that time.
   */
  async remove(ids: readonly string[], { strayBefore }: { strayBefore?: number } = {}): Promise<Removal> {
    const hasStore = await this.home.reading(() => this.home.checkFormat());
    if (!hasStore && !ids.some((id) => existsSync(logIn(this.home.path('sessions', id)))))
      return { removed: [], running: [], freedBytes: 0 };
    return this.home.writing(() => {
      // The cache of `spend` may hold these sessions' titles.
      rmSync(this.home.path('spend'), { recursive: true, force: true });
      return removeFrom(this.home, [...new Set(ids)], strayBefore);
    });
  }

  newLog(session: string): SessionLog {
    return this.logOf(session);
  }

  async resumeLog(session: string): ReturnType<LiveStore['resumeLog']> {
    const log = this.logOf(session);
    const events = await log.resume();
    return events && { log, events };
  }

  replacement(key: string): Promise<SentForm | 'deleted' | undefined> {
    return this.home.reading(() => {
      const entry = readJson(this.home.path('replacements', key), replacementFileSchema);
      return typeof entry === 'string' ? entry : (entry?.replacement as Replacement | undefined);
    });
  }

  putReplacement(key: string, replacement: SentForm, session: string): Promise<void> {
    return this.home.writing(async () => {
      if (replacement === WHOLE)
        return this.home.put(this.home.path('replacements', key), JSON.stringify(WHOLE));
      this.leases.take(`session ${session}`);
      return this.home.putSynced(
        this.home.path('replacements', key),
        JSON.stringify({ session, replacement }),
      );
    });
  }

  handle(name: string): Promise<Handle | DeletedHandle | undefined> {
    return this.home.reading(() => readJson(this.home.path('handles', name), handleFileSchema));
  }

  putHandle(handle: Handle): Promise<void> {
    return this.home.writing(async () => {
      const payload = handle.content.type === 'stored' ? handle.content.payload : undefined;
      this.leases.take(`handle ${handle.name}`);
      if (payload) await this.payloads.sync(payload);
      await this.home.putSynced(this.home.path('handles', handle.name), JSON.stringify(handle));
      if (payload) this.leases.release([`payload ${payload}`]);
    });
  }

  place(key: string): Promise<Place | undefined> {
    return this.home.reading(() => readJson(this.home.path('places', key), placeFileSchema));
  }

  putPlace(key: string, place: Place): Promise<void> {
    return this.home.writing(() => {
      this.leases.take(`session ${place.session}`);
      this.home.put(this.home.path('places', key), JSON.stringify(place));
    });
  }

  scope(scope: string): Promise<string[]> {
    const folder = this.home.path('scopes', scope);
    return this.home.reading(() =>
      namesIn(folder)
        .flatMap((name) => readJson(join(folder, name), scopeFileSchema) ?? [])
        .sort((a, b) => a.addedAt - b.addedAt)
        .map(({ handle }) => handle),
    );
  }

  addToScope(scope: string, handle: string): Promise<void> {
    return this.home.writing(() => {
      const path = this.home.path('scopes', scope, handle);
      // Finer than `Date.now()`, so that handles which are added in one millisecond keep their order.
      const addedAt = performance.timeOrigin + performance.now();
      if (!existsSync(path)) this.home.put(path, JSON.stringify({ handle, addedAt }));
    });
  }

  /** Closing a log leaves its summary ready for the next list. */
  private logOf(session: string): HomeLog {
    return new HomeLog(this.home, this.leases, session, () => void storedSession(this.home, session));
  }
}
