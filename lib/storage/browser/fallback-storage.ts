import type { PayloadStore } from '../../core/payload/store';
import type { VectorStore } from '../../core/retrieval/search/embeddings';
import type { SessionEvent } from '../../core/session/events';
import type { Revision } from '../../core/session/session';
import {
  payloadsOf,
  type SavedSession,
  type SessionStore,
  type SessionSummary,
} from '../../core/session/session-store';
import { InputError } from '../../core/text/errors';
import { NoDatabaseError, StorageError } from '../storage-error';
import type { Release } from './locks';
import type { BrowserStorage } from './storage';
import { UnsavedPayloads } from './unsaved-payloads';

interface UnsavedLog {
  events: SessionEvent[];
  summary: SessionSummary;
  changedAt: number;
  fault: string;
  /** Locks that keep a sweep from deleting those of its payloads that did reach the database. */
  pins: Release[];
}

function withoutDatabase(error: unknown): undefined {
  if (!(error instanceof NoDatabaseError)) throw error;
}

/**
 * IndexedDB, with this worker's memory as a fallback. After a save fails, the session continues in memory until it can
 * be saved whole, so the log in the database never has a gap.
 */
export class FallbackStorage implements SessionStore {
  private readonly logs = new Map<string, UnsavedLog>();
  private readonly holds: string[] = [];

  /** Errors are ignored, since vectors can be computed again. */
  readonly vectors: VectorStore = {
    get: (keys) => this.saved.vectors.get(keys).catch(() => keys.map(() => undefined)),
    put: (entries) => this.saved.vectors.put(entries).catch(() => undefined),
  };

  constructor(
    readonly saved: BrowserStorage,
    private readonly unsavedPayloads = new UnsavedPayloads(),
  ) {}

  payloads(owner: string): PayloadStore {
    return this.unsavedPayloads.over(this.saved.payloads(owner), owner);
  }

  /** Why a session is only in memory, if it is. */
  faultOf(id: string): string | undefined {
    return this.logs.get(id)?.fault;
  }

  warningOf(id: string): string | undefined {
    const fault = this.faultOf(id);
    return (
      fault &&
      `This session is not saved, and lasts only until this tab is closed or reloaded. Export it to keep it. ${fault}`
    );
  }

  /** `earlier` gives the log so far, in case the database has lost it. */
  async append(
    id: string,
    events: readonly SessionEvent[],
    summary: SessionSummary,
    earlier?: () => SessionEvent[],
  ): Promise<void> {
    const fault =
      this.faultOf(id) ?? (await this.attempt(id, events, () => this.saved.append(id, events, summary)));
    if (!fault) return;
    const before = this.logs.get(id)?.events ?? earlier?.() ?? (await this.saved.load(id));
    if (!before) throw new StorageError(fault);
    await this.keep(id, before.concat(events), summary, fault, this.logs.has(id) ? events : undefined);
  }

  async replace(
    id: string,
    events: readonly SessionEvent[],
    summary: SessionSummary,
    reviser?: string,
  ): Promise<void> {
    const fault = await this.attempt(id, events, () => this.saved.replace(id, events, summary, reviser));
    if (fault) await this.keep(id, [...events], summary, fault);
    else this.forget(id);
  }

  /** False if the revision was not saved. The whole log must then be replaced. */
  async revise(id: string, revision: Revision, summary: SessionSummary, reviser: string): Promise<boolean> {
    let isSaved = false;
    if (this.faultOf(id)) return false;
    await this.attempt(id, revision.events, async () => {
      isSaved = await this.saved.revise(id, revision, summary, reviser);
    });
    return isSaved;
  }

  /** Whether the database has events of an unsaved session that this worker has not. */
  async hasDiverged(id: string): Promise<boolean> {
    const [ours, theirs = []] = [this.logs.get(id)?.events, await this.saved.load(id).catch(withoutDatabase)];
    return !!ours && JSON.stringify(ours.slice(0, theirs.length)) !== JSON.stringify(theirs);
  }

  async load(id: string): Promise<SessionEvent[] | undefined> {
    return this.logs.get(id)?.events.slice() ?? this.saved.load(id).catch(withoutDatabase);
  }

  async list(): Promise<SavedSession[]> {
    const unsaved = [...this.logs].map(([id, { summary, changedAt }]) => ({
      id,
      savedAt: changedAt,
      bytes: 0,
      summary: { ...summary, detail: `⚠ not saved · ${summary.detail}` },
    }));
    const listing = this.saved.list();
    const saved = (await (unsaved.length > 0 ? listing.catch(withoutDatabase) : listing)) ?? [];
    return [...unsaved, ...saved.filter(({ id }) => !this.logs.has(id))].sort(
      (a, b) => b.savedAt - a.savedAt,
    );
  }

  async remove(id: string): Promise<void> {
    if (await this.isHeldElsewhere(id)) {
      throw new InputError(
        'Another tab is running this session, so it was not deleted. Stop it there first.',
      );
    }
    // A run that has just been stopped still has its last events to write.
    await this.hold(id, async () => this.forget(id));
    await this.saved.remove(id).catch(withoutDatabase);
    this.freeMemory();
  }

  async hold<Result>(owner: string, work: () => Promise<Result>): Promise<Result> {
    this.holds.push(owner);
    try {
      return await this.saved.hold(owner, work);
    } finally {
      this.holds.splice(this.holds.indexOf(owner), 1);
    }
  }

  isHeld(owner: string): Promise<boolean> {
    return this.saved.isHeld(owner);
  }

  isHeldHere(owner: string): boolean {
    return this.holds.includes(owner);
  }

  async isHeldElsewhere(owner: string): Promise<boolean> {
    return !this.isHeldHere(owner) && (await this.isHeld(owner)) && !this.isHeldHere(owner);
  }

  async sweep(): Promise<void> {
    this.freeMemory();
    await this.saved.sweep().catch(withoutDatabase);
  }

  private async keep(
    id: string,
    events: SessionEvent[],
    summary: SessionSummary,
    fault: string,
    added: readonly SessionEvent[] = events,
  ): Promise<void> {
    const [pins, payloads] = [this.logs.get(id)?.pins ?? [], payloadsOf(added)];
    this.logs.set(id, { events, summary, changedAt: Date.now(), fault, pins });
    if (payloads.length > 0) pins.push(await this.saved.pin(payloads));
  }

  private forget(id: string): void {
    this.logs.get(id)?.pins.forEach((release) => release());
    this.logs.delete(id);
  }

  private freeMemory(): void {
    const named = new Set([...this.logs.values()].flatMap(({ events }) => payloadsOf(events)));
    this.unsavedPayloads.keepOnly(
      (id, owners) => named.has(id) || owners.some((owner) => this.isHeldHere(owner)),
    );
  }

  /** Returns why the save failed, if it did. */
  private async attempt(
    id: string,
    events: readonly SessionEvent[],
    save: () => Promise<void>,
  ): Promise<string | undefined> {
    try {
      await this.unsavedPayloads.copyTo(this.saved.payloads(id), payloadsOf(events));
      await save();
    } catch (error) {
      if (error instanceof StorageError) return error.message;
      throw error;
    }
  }
}
