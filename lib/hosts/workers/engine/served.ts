import type { SessionEvent } from '../../../core/session/events';
import { beginningOf, holdsAllOf } from '../../../core/session/same-conversation';
import { InputError, messageOf } from '../../../core/text/errors';
import { servedFilesPath, type InputFile, type ServedFiles } from '../../../import/input-file';
import { likelyRuns, readTranscripts, type TranscriptRun } from '../../../import/read-transcripts';
import { SERVED_JOB, type ServedChoice, type UpdateListener } from '../protocol';
import { adoptAnnotations } from './annotations';
import { job, storage } from './host';
import { isSaved, LogReader } from './log-reader';
import { choiceOf } from './opening';
import { publishLog } from './saved-sessions';

const WATCH_INTERVAL_MS = 700;
/** When the command that holds the port stops, another takes a moment to take its place. */
const MISSED_POLLS = 3;

const NOT_SERVED =
  '`spillway open` no longer serves this file. Run it again, or open the saved copy from the start page.';
const REPLACED =
  'The file no longer holds this conversation, so the page has stopped following it. What you see is still saved. ' +
  'Reload the page to open what the file holds now.';

/** Opens what `spillway open` serves and, if it is watching, does so again whenever a file changes. */
export function openServed(owner: string, choice: ServedChoice, onUpdate: UpdateListener): Promise<void> {
  return job(SERVED_JOB, async (signal) => {
    const session = new ServedSession(owner, choice, onUpdate, signal);
    let [seen, missed] = ['', 0];
    for (;;) {
      const served = await session.listing().catch((error: unknown) => {
        if (!seen || signal.aborted || ++missed > MISSED_POLLS) throw error;
      });
      if (served) missed = 0;
      if (served && JSON.stringify(served.files) !== seen) {
        seen = JSON.stringify(served.files);
        await session.refresh(served).catch((error: unknown) => {
          if (!served.watch || signal.aborted) throw error;
          // The file may be empty still, or caught in the middle of being rewritten. It is read again at its next change.
          const state = session.isOpen
            ? 'The newest change could not be read.'
            : 'Waiting for the agent to write.';
          return onUpdate({ type: 'warning', message: `${state} ${messageOf(error)}` });
        });
      }
      if (served && !served.watch && session.isOpen) return;
      await new Promise((resolve) => setTimeout(resolve, WATCH_INTERVAL_MS));
    }
  });
}

/** One conversation among the served files, and the saved session that follows it. */
class ServedSession {
  private readonly path: string;
  private readonly reader: LogReader;
  private run?: string;
  /** The id that the recorded agent gave the run. It stays the same if the run continues in another file. */
  private recordedId?: string;
  /** What was last shown, and the files that it came from. */
  private shown?: { id: string; events: SessionEvent[]; files: InputFile[] };

  constructor(
    private readonly owner: string,
    { token, run }: ServedChoice,
    private readonly onUpdate: UpdateListener,
    private readonly signal: AbortSignal,
  ) {
    this.path = servedFilesPath(token);
    this.run = run;
    this.reader = new LogReader(owner, onUpdate, signal);
  }

  get isOpen(): boolean {
    return !!this.shown;
  }

  async listing(): Promise<ServedFiles> {
    return (await this.fetch('')).json();
  }

  async refresh(served: ServedFiles): Promise<void> {
    const files = await Promise.all(
      served.files.map(async ({ name, number, isContext }) => ({
        name,
        isContext,
        blob: await (await this.fetch(number)).blob(),
      })),
    );
    let read = (): Promise<SessionEvent[]> => this.reader.fromSessionFile(files[0]);
    if (!(await isSaved(files))) {
      const run = await this.chooseFrom(await readTranscripts(files, { signal: this.signal }), served.run);
      if (!run) return;
      read = () => this.reader.fromRun(run);
    }
    // Locks are taken for each import, not for the whole watch, so that a second tab can watch too.
    const stores = await storage();
    await stores.hold(this.owner, async () => {
      const events = await read();
      const id = this.shown?.id ?? (await sessionIdFor(events));
      await adoptAnnotations(id, this.reader.annotations);
      await stores.hold(id, () => this.show({ id, events, files }, served));
    });
  }

  /** The run is chosen once. From then on it is found by its key, whatever other files come and go. */
  private async chooseFrom(runs: TranscriptRun[], number?: number): Promise<TranscriptRun | undefined> {
    const keys = keysOf(runs);
    if (this.run === undefined && number === undefined && likelyRuns(runs).length > 1) {
      const listed = runs.map((run, index) => ({ ...choiceOf(run), key: keys[index] }));
      await this.onUpdate({ type: 'runs', runs: listed });
      return undefined;
    }
    const key = this.run ?? keys.at((number ?? 1) - 1);
    const run =
      runs[keys.indexOf(key ?? '')] ??
      runs.find(({ main }) => main.thread.keys.includes(this.recordedId ?? ''));
    if (!run) throw new InputError('The run that was chosen is not in the files.');
    [this.run, this.recordedId] = [key, run.main.thread.keys.find(Boolean)];
    return run;
  }

  private async show(next: NonNullable<typeof this.shown>, { watch, thread }: ServedFiles): Promise<void> {
    const { id, events, files } = next;
    const { shown, onUpdate } = this;
    const saved = (await (await storage()).load(id)) ?? [];
    // Overwrite the saved session only if nothing is lost. An agent that rewinds drops steps from its conversation, but
    // they are still in its file as long as that has only grown.
    const isKept =
      holdsAllOf(events, saved) ||
      (!!shown && holdsAllOf(shown.events, saved) && (await onlyGrew(shown.events, shown.files, files)));
    if (!isKept) return onUpdate({ type: 'warning', message: REPLACED });

    if (!shown) await onUpdate({ type: 'named', id });
    const editedBudget = saved.filter((event) => event.type === 'budget').slice(-1);
    await publishLog(id, [...events, ...editedBudget], onUpdate);
    if (!shown) await onUpdate({ type: 'served', isWatching: watch, thread });
    this.shown = next;
  }

  private async fetch(file: number | ''): Promise<Response> {
    const { signal } = this;
    const response = await fetch(this.path + file, { signal, cache: 'no-store' }).catch(() => undefined);
    signal.throwIfAborted();
    if (response?.ok) return response;
    throw new InputError(NOT_SERVED);
  }
}

/** A key for each run: its number within its file, and the file's name. */
function keysOf(runs: TranscriptRun[]): string[] {
  const counts = new Map<string, number>();
  return runs.map(({ main: { file } }) => {
    counts.set(file.name, (counts.get(file.name) ?? 0) + 1);
    return `${counts.get(file.name)}-${file.name}`;
  });
}

/** The session that an earlier `open` saved of this conversation, or else a new one. */
async function sessionIdFor(events: SessionEvent[]): Promise<string> {
  const stores = await storage();
  const beginning = `open-${(await beginningOf(events)).slice(0, 10)}`;
  const taken = (await stores.list().catch(() => []))
    .map(({ id }) => id)
    .filter((id) => id.startsWith(beginning));
  for (const id of taken) {
    const saved = await stores.load(id).catch(() => undefined);
    if (saved && holdsAllOf(events, saved)) return id;
  }
  for (let count = 1; ; count++) if (!taken.includes(`${beginning}-${count}`)) return `${beginning}-${count}`;
}

/** Whether the files that an import came from still begin with the bytes that they had. */
async function onlyGrew([start]: SessionEvent[], before: InputFile[], now: InputFile[]): Promise<boolean> {
  if (start.type !== 'start' || start.origin.type !== 'import') return false;
  for (const { name } of start.origin.files) {
    const [old, grown] = [before, now].map((files) => files.find((file) => file.name === name)?.blob);
    if (!old || !grown || (await hashOf(old)) !== (await hashOf(grown.slice(0, old.size)))) return false;
  }
  return true;
}

const hashOf = async (blob: Blob): Promise<string> =>
  new Uint8Array(await crypto.subtle.digest('SHA-256', await blob.arrayBuffer())).join();
