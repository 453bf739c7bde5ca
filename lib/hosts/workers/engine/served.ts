import { InputError, messageOf } from '../../../core/text/errors';
import { formatList } from '../../../core/text/format';
import { FollowedFiles, type ReadBytes } from '../../../import/followed-files';
import { servedFilesPath, type ServedFiles } from '../../../import/input-file';
import { flatten } from '../../../import/join-threads';
import { likelyRuns, type TranscriptRun } from '../../../import/read-transcripts';
import { SERVED_JOB, type ServedChoice, type UpdateListener } from '../protocol';
import { FollowedLog } from './followed-log';
import { job, storage } from './host';
import { isSaved } from './log-reader';

const WATCH_INTERVAL_MS = 700;
/** A file is briefly absent while its writer replaces it, and so is the server while another command takes its port. */
const MISSED_POLLS = 3;

const NOT_SERVED =
  '`spillway open` no longer serves this file. Run it again, or open the saved copy from the start page.';
const KEPT = 'What was read is still saved.';
const REPLACED = `The file no longer holds this conversation, so the page has stopped following it. ${KEPT} Reload the page to open what the file holds now.`;

class NotServedError extends InputError {}
class UnreadableError extends InputError {}

/** Opens what `spillway open` serves and, if it is watching, adds whatever its files gain. */
export async function openServed(
  owner: string,
  choice: ServedChoice,
  onUpdate: UpdateListener,
): Promise<void> {
  const stores = await storage();
  // While the owner is held, a sweep spares its texts, which a later step may name again.
  await job(SERVED_JOB, (signal) =>
    stores.hold(owner, () => new Watch(owner, choice, onUpdate, signal).run()),
  ).finally(() => void stores.sweep().catch(() => undefined));
}

/** Follows one conversation among the served files. */
class Watch {
  private readonly path: string;
  private readonly log: FollowedLog;
  private files?: FollowedFiles;
  private key?: string;
  /** The id that the recorded agent gave the run. It stays the same if the run continues in another file. */
  private recordedId?: string;
  /** The files that the shown log came from, the main one first. */
  private names: string[] = [];
  private told = '';

  constructor(
    owner: string,
    { token, run }: ServedChoice,
    private readonly onUpdate: UpdateListener,
    private readonly signal: AbortSignal,
  ) {
    this.path = servedFilesPath(token);
    this.key = run;
    this.log = new FollowedLog(owner, onUpdate, signal);
  }

  async run(): Promise<void> {
    let served: ServedFiles | undefined;
    let [seen, missed] = ['', 0];
    for (;;) {
      try {
        served = (await (await this.fetch('')).json()) as ServedFiles;
        if (served.fault) throw new UnreadableError(served.fault);
        const versions = JSON.stringify(served.files);
        if (versions !== seen) await this.refresh(served);
        [seen, missed] = [versions, 0];
      } catch (error) {
        const isPassing = error instanceof NotServedError || error instanceof UnreadableError;
        if (!isPassing || !served || (!served.watch && !seen)) throw error;
        if (++missed > MISSED_POLLS) {
          if (error instanceof NotServedError) throw error;
          seen = '';
          await this.stall(error.message);
        }
      }
      if (!served.watch && this.log.id) return;
      await new Promise((resolve) => setTimeout(resolve, WATCH_INTERVAL_MS));
    }
  }

  private async refresh(served: ServedFiles): Promise<void> {
    const files = (this.files ??= new FollowedFiles(this.readBytes, served.watch));
    const isListed = (name: string): boolean => served.files.some((file) => file.name === name);
    const gone = this.names.filter((name) => !isListed(name));
    const [main] = this.names;
    // The run may go on under another name.
    if (gone.includes(main)) files.rewritten.add(main);
    await files.update(served.files, (name) => !!this.log.id && name !== main);
    try {
      const isNew = !this.log.id;
      const isShown = await this.show(files, served);
      if (isShown === undefined) return;
      if (!isShown) return await this.tell(REPLACED, true);
      files.rewritten.clear();
      if (isNew) await this.onUpdate({ type: 'served', isWatching: served.watch, thread: served.thread });
      const lost = gone.filter((name) => this.names.includes(name));
      await this.tell(lost.length > 0 ? `${deleted(lost)} ${KEPT}` : '', false);
    } catch (error) {
      if (!served.watch || this.signal.aborted) throw error;
      // The file may be empty still, or caught in the middle of being rewritten. It is read again at its next change.
      await this.stall(gone.includes(main) ? deleted([main]) : messageOf(error));
    }
  }

  /** False if that would lose part of what is shown. Undefined if the user has yet to choose a run. */
  private async show(files: FollowedFiles, served: ServedFiles): Promise<boolean | undefined> {
    if (await isSaved(files.inputs)) return this.log.showSessionFile(files.inputs[0]);
    const run = await this.chooseFrom(await files.runs({ signal: this.signal }), served.run);
    if (!run) return undefined;
    const names = [...new Set(flatten(run.main).map(({ file }) => file.name))];
    // An agent that rewinds drops steps from its conversation, but they are still in a file that has only grown.
    const hasOnlyGrown = this.names.every((name) => !files.rewritten.has(name));
    if (!(await this.log.showRun(run, hasOnlyGrown))) return false;
    this.names = names;
    return true;
  }

  /** The run is chosen once. From then on it is found by its key, whatever other files come and go. */
  private async chooseFrom(runs: TranscriptRun[], number?: number): Promise<TranscriptRun | undefined> {
    const keys = keysOf(runs);
    if (this.key === undefined && number === undefined && likelyRuns(runs).length > 1) {
      await this.onUpdate({ type: 'several' });
      return undefined;
    }
    const key = this.key ?? keys.at((number ?? 1) - 1);
    const run =
      runs[keys.indexOf(key ?? '')] ??
      runs.find(({ main }) => main.thread.keys.includes(this.recordedId ?? ''));
    if (!run) throw new InputError('The run that was chosen is not in the files.');
    [this.key, this.recordedId] = [key, run.main.thread.keys.find(Boolean)];
    return run;
  }

  private stall(cause: string): Promise<void> {
    if (!this.log.id) return this.tell(`Waiting for the agent to write. ${cause}`, false);
    return this.tell(`${cause} ${KEPT} The page will follow the file again once it can be read.`, true);
  }

  private async tell(news: string, isStalled: boolean): Promise<void> {
    const unsaved = (await storage()).warningOf(this.log.id ?? '');
    const message = [news, unsaved].filter(Boolean).join(' ');
    if (message === this.told) return;
    this.told = message;
    await this.onUpdate({ type: 'warning', message: message || undefined, isUnsaved: !!unsaved, isStalled });
  }

  private readonly readBytes: ReadBytes = async ({ number }, from = 0, to) => {
    const range = from > 0 || to !== undefined ? `?from=${from}${to === undefined ? '' : `&to=${to}`}` : '';
    const response = await this.fetch(number + range);
    return new Uint8Array(await response.arrayBuffer().catch(() => this.notServed()));
  };

  private async fetch(file: string): Promise<Response> {
    const { signal } = this;
    const response = await fetch(this.path + file, { signal, cache: 'no-store' }).catch(() =>
      this.notServed(),
    );
    if (response.status === 500) throw new UnreadableError(await response.text());
    return response.ok ? response : this.notServed();
  }

  private notServed(): never {
    this.signal.throwIfAborted();
    throw new NotServedError(NOT_SERVED);
  }
}

const deleted = (names: string[]): string =>
  `${formatList(names)} ${names.length === 1 ? 'was' : 'were'} deleted or moved.`;

/** A key for each run: its number within its file, and the file's name. */
export function keysOf(runs: TranscriptRun[]): string[] {
  const counts = new Map<string, number>();
  return runs.map(({ main: { file } }) => {
    counts.set(file.name, (counts.get(file.name) ?? 0) + 1);
    return `${counts.get(file.name)}-${file.name}`;
  });
}
