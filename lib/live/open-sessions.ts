import { toUtf8 } from '../core/text/strings';
import { recordingFault, type LiveContext } from './context';
import type { FollowedThread } from './followed-thread';
import { LiveSession } from './live-session';
import type { SeenRequest } from './seen';

/** Past this many, the session that has been idle longest is closed. It is resumed from the store if it goes on. */
const MOST_OPEN = 64;

export interface Seat {
  session: LiveSession;
  thread: FollowedThread;
}

/** The sessions that this process holds, and the keys by which their threads are found, now or after a restart. */
export class OpenSessions {
  /** The least recently used first. */
  private readonly sessions = new Map<string, LiveSession>();
  /** Each thread's latest key of each kind. These work even when the store does not. */
  private readonly keys = new WeakMap<FollowedThread, Map<string, { key: string; isSaved: boolean }>>();

  private readonly usedAt = new WeakMap<LiveSession, number>();

  constructor(private readonly context: LiveContext) {}

  /** Those that can take another request. A conversation whose session is full goes on in a new one. */
  get all(): LiveSession[] {
    return [...this.sessions.values()].filter(({ isFull }) => !isFull);
  }

  holding(thread: FollowedThread): LiveSession | undefined {
    return [...this.sessions.values()].find(({ threads }) => threads.get(thread.id) === thread);
  }

  start(request: SeenRequest): LiveSession {
    const { holdout = 0, random = Math.random } = this.context;
    const session = LiveSession.start(request, random() < holdout, this.context);
    this.sessions.set(session.id, session);
    return session;
  }

  async touch(session: LiveSession): Promise<void> {
    this.sessions.delete(session.id);
    this.sessions.set(session.id, session);
    this.usedAt.set(session, this.context.clock.now() ?? 0);
    const isCrowded = this.sessions.size > MOST_OPEN;
    const idle = [...this.sessions.values()].find(
      (each) => each !== session && !each.isBusy && (isCrowded || each.isFull),
    );
    if (!idle) return;
    this.sessions.delete(idle.id);
    await idle.close();
  }

  async closeIdle(milliseconds: number): Promise<void> {
    const before = (this.context.clock.now() ?? 0) - milliseconds;
    for (const session of [...this.sessions.values()]) {
      if (session.isBusy || !session.isSaved || (this.usedAt.get(session) ?? 0) > before) continue;
      this.sessions.delete(session.id);
      await session.close();
    }
  }

  async find(kind: string, key: string): Promise<Seat | undefined> {
    for (const session of this.all.reverse()) {
      for (const thread of session.threads.values()) {
        if (this.keys.get(thread)?.get(kind)?.key === key) return { session, thread };
      }
    }
    try {
      const place = await this.context.store.place(placeName(kind, key, this.context.hash));
      if (!place) return undefined;
      const session =
        this.sessions.get(place.session) ?? (await LiveSession.resume(place.session, this.context));
      if (session) this.sessions.set(session.id, session);
      const thread = session?.threads.get(place.thread);
      return session && thread && !session.isFull ? { session, thread } : undefined;
    } catch (error) {
      this.context.onNotice(recordingFault(error));
      return undefined;
    }
  }

  async remember(kind: string, key: string, { session, thread }: Seat): Promise<void> {
    const keys = this.keys.get(thread) ?? new Map<string, { key: string; isSaved: boolean }>();
    if (keys.get(kind)?.key === key && keys.get(kind)!.isSaved) return;
    const kept = { key, isSaved: false };
    this.keys.set(thread, keys.set(kind, kept));
    await this.context.store
      .putPlace(placeName(kind, key, this.context.hash), { session: session.id, thread: thread.id })
      .then(
        () => (kept.isSaved = true),
        (error: unknown) => this.context.onNotice(recordingFault(error)),
      );
  }

  async close(): Promise<void> {
    const all = [...this.sessions.values()];
    this.sessions.clear();
    await Promise.all(all.map((session) => session.close()));
  }
}

/** The name under which the store keeps the thread that a key leads to. */
export const placeName = (kind: string, key: string, hash: (bytes: Uint8Array) => string): string =>
  hash(toUtf8(`${kind} ${key}`));
