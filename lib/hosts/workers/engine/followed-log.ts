import type { SessionEvent } from '../../../core/session/events';
import { beginningOf, hasSameIds, holdsAllOf } from '../../../core/session/same-conversation';
import { Session, type Revision } from '../../../core/session/session';
import { RunImport } from '../../../import/import-run';
import type { TranscriptRun } from '../../../import/read-transcripts';
import type { DroppedFile, UpdateListener } from '../protocol';
import { adoptAnnotations } from './annotations';
import { contentsOf, rememberLog, storage } from './host';
import { LogReader } from './log-reader';
import { sendLog, summaryOf } from './saved-sessions';

/**
 * The saved session that a served file becomes, and the page's copy of it. Its methods give false, and change neither,
 * if something that was shown would be lost.
 */
export class FollowedLog {
  /** Set once there is something to show. */
  id?: string;
  private readonly reader: LogReader;
  private session?: Session;
  /** It has written what `session` holds, and no more. */
  private import?: RunImport;
  /** The limit that the user set for the window. It is kept right after the start, out of the way of revisions. */
  private budget: SessionEvent[] = [];

  constructor(
    private readonly owner: string,
    private readonly onUpdate: UpdateListener,
    private readonly signal: AbortSignal,
  ) {
    this.reader = new LogReader(owner, onUpdate, signal);
  }

  async showSessionFile(file: DroppedFile): Promise<boolean> {
    const events = await this.reader.fromSessionFile(file);
    const { id, saved } = this.id ? await savedAs(this.id) : await savedAlike(events);
    if (!holdsAllOf(events, saved)) return false;
    await adoptAnnotations(id, this.reader.annotations);
    await this.replace(id, [...events, ...budgetIn(saved)]);
    return true;
  }

  async showRun(run: TranscriptRun, hasOnlyGrown: boolean): Promise<boolean> {
    const { id, session, import: before } = this;
    const contents = await contentsOf(this.owner);
    let current = before ?? new RunImport(contents, this.signal, session?.events);
    this.import = undefined;
    const revision = await current.update(run, id ? undefined : this.reader.onCounted);
    if (session && !hasOnlyGrown && !holdsAllOf(current.events, session.events)) return false;

    if (!id || !before || !(await this.revise(id, revision))) {
      const { id: chosen, saved } = id ? await savedAs(id) : await savedAlike(current.events);
      // An earlier `open` saved this conversation, and links and notes go by its ids.
      if (!id && !hasSameIds(current.events, saved)) {
        current = new RunImport(contents, this.signal, saved);
        await current.update(run, this.reader.onCounted);
      }
      this.budget = budgetIn(saved);
      await this.replace(chosen, current.events.toSpliced(1, 0, ...this.budget));
    }
    this.import = current;
    return true;
  }

  /** False if the saved log cannot be revised, as when another tab has written it. */
  private async revise(id: string, { kept, ...rest }: Revision): Promise<boolean> {
    const revision = { ...rest, kept: kept + this.budget.length };
    const session = (this.session = this.session!.revise(revision));
    const stores = await storage();
    if (!(await stores.hold(id, () => stores.revise(id, revision, summaryOf(session), this.owner))))
      return false;
    rememberLog(id, session.events);
    await this.onUpdate({ type: 'revised', revision });
    return true;
  }

  private async replace(id: string, events: SessionEvent[]): Promise<void> {
    const session = Session.from(events);
    const stores = await storage();
    // The lock is taken for each change, and not for the whole watch, so that a second tab can watch too.
    await stores.hold(id, () => stores.replace(id, events, summaryOf(session), this.owner));
    if (!this.id) await this.onUpdate({ type: 'named', id });
    [this.id, this.session] = [id, session];
    rememberLog(id, session.events);
    await sendLog(events, this.onUpdate);
  }
}

const budgetIn = (saved: SessionEvent[]): SessionEvent[] =>
  saved.filter(({ type }) => type === 'budget').slice(-1);

interface Saved {
  id: string;
  saved: SessionEvent[];
}

const savedAs = async (id: string): Promise<Saved> => ({
  id,
  saved: (await (await storage()).load(id).catch(() => undefined)) ?? [],
});

/** The session that an earlier `open` saved of this conversation, or else a new one. */
async function savedAlike(events: SessionEvent[]): Promise<Saved> {
  const beginning = `open-${(await beginningOf(events)).slice(0, 10)}`;
  const taken = (await (await storage()).list().catch(() => []))
    .map(({ id }) => id)
    .filter((id) => id.startsWith(beginning));
  for (const id of taken) {
    const { saved } = await savedAs(id);
    if (saved.length > 0 && holdsAllOf(events, saved)) return { id, saved };
  }
  let count = 1;
  while (taken.includes(`${beginning}-${count}`)) count++;
  return { id: `${beginning}-${count}`, saved: [] };
}
