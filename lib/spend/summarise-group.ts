// Reads one group of files with the importers. Whatever goes wrong with a file, the others still count.

import { likenessOf } from '../analysis/spend/catalogue';
import type { Summaries } from '../analysis/spend/summary';
import { isSessionBlob } from '../core/session/session-file-gzip';
import { InputError, messageOf } from '../core/text/errors';
import { formatInteger, plural } from '../core/text/format';
import { claudeCode } from '../import/formats/claude-code';
import { relayedCalls } from '../import/formats/claude-code/progress';
import { codex } from '../import/formats/codex';
import type { InputFile } from '../import/input-file';
import { flatten, joinThreads, type ThreadInFile, type ThreadTree } from '../import/join-threads';
import { parseFile, relateFiles, type ParsedFile } from '../import/read-file';
import { isSavedOutput } from '../import/saved-output';
import { ThreadReader } from '../import/thread-reader';
import { unpack } from '../import/unpack';
import { responsesOf, summariseRun } from './summarise-run';

export interface GroupFile extends Omit<InputFile, 'blob'> {
  /** A host that has a quicker way to parse the file may return the result. */
  open(): Promise<Blob | ParsedFile>;
}

/** These belong to a session but are no transcripts: Claude Code's notes on its sub-agents, and SQLite's own files. */
const SIDE_FILE = /[\\/]subagents[\\/].*(\.meta\.json|journal\.jsonl)$|\.(db|sqlite3?)-(wal|shm)$/;
/** SQLite keeps a database's newest changes in a file whose name ends in this. */
const DATABASE_LOG = '-wal';

class GroupReader {
  readonly found: Summaries = { summaries: [], skipped: [] };
  private readonly parsed: ParsedFile[] = [];
  /** The given file that each came from, and a path for it, which may lead into an archive. */
  private readonly origins = new Map<InputFile, { given: string; path: string }>();

  constructor(
    private readonly files: readonly GroupFile[],
    private readonly signal?: AbortSignal,
  ) {}

  async read(): Promise<void> {
    for (const file of this.files) await this.attempt(file.name, () => this.open(file));
    const related = relateFiles(this.parsed);
    const threads: ThreadInFile[] = [];
    const files = new Map<ThreadInFile['file'], ParsedFile>();
    for (const file of related.filter(({ source }) => !source.isContext)) {
      await this.attempt(this.pathOf(file), () => {
        for (const each of new ThreadReader().read(file)) {
          threads.push(each);
          files.set(each.file, file);
        }
      });
    }
    await this.addSuperseded(related, threads);

    const mains = joinThreads(threads);
    const fileOf = (tree: ThreadTree): ParsedFile => files.get(tree.file)!;
    const runs = new Map<ParsedFile, number>();
    for (const main of mains) {
      const own = flatten(main).map(fileOf);
      runs.set(own[0], (runs.get(own[0]) ?? 0) + 1);
      const id = this.pathOf(own[0]) + (runs.get(own[0]) === 1 ? '' : `#${runs.get(own[0])}`);
      const names = this.namesFor(own);
      const opened = mains.filter((other) => names.has(this.origins.get(fileOf(other).source)!.given));
      const relayed =
        own[0].importer === claudeCode && runs.get(own[0]) === 1 ? relayedCalls(own[0].records) : [];
      const source = { files: [...names], run: opened.indexOf(main) + 1 };
      await this.attempt(id, async () =>
        this.found.summaries.push(await summariseRun(main, { id, source }, relayed)),
      );
    }
  }

  private async attempt(path: string, work: () => unknown): Promise<void> {
    this.signal?.throwIfAborted();
    try {
      await work();
    } catch (error) {
      this.signal?.throwIfAborted();
      const reason =
        error instanceof InputError
          ? error.message
          : `It could not be read: ${messageOf(error).replace(/\.?$/, '.')}`;
      this.found.skipped.push({
        path,
        reason: reason.startsWith(`${path} `) ? `It${reason.slice(path.length)}` : reason,
      });
    }
  }

  private async open({ open, ...file }: GroupFile): Promise<void> {
    const { name } = file;
    if (isSavedOutput(name) || SIDE_FILE.test(name)) return;
    const opened = await open();
    if (!(opened instanceof Blob)) return this.keep(opened, name, name);
    if (await isSessionBlob(opened)) {
      const { summariseSaved } = await import('./summarise-logs');
      return void this.found.summaries.push(await summariseSaved({ name, blob: opened }));
    }
    const log = await this.files.find((other) => other.name === name + DATABASE_LOG)?.open();
    const beside = log instanceof Blob ? [{ name: name + DATABASE_LOG, blob: log }] : [];
    const { files, damaged } = await unpack([{ ...file, blob: opened }, ...beside], this.signal);
    for (const { fault } of damaged) await this.attempt(name, () => Promise.reject(fault));
    for (const inside of files.filter((each) => !isSavedOutput(each.name) && !SIDE_FILE.test(each.name))) {
      const path = name.startsWith(inside.name) ? name : `${name}/${inside.name}`;
      await this.attempt(path, async () => {
        const parsed = await parseFile(inside, () => this.signal?.throwIfAborted(), 0, this.signal);
        if (!parsed) throw new InputError('It is not a transcript in a format that Spillway reads.');
        this.keep(parsed, name, path);
      });
    }
  }

  private keep(file: ParsedFile, given: string, path: string): void {
    this.parsed.push(file);
    this.origins.set(file.source, { given, path });
    const [first, ...more] = file.skipped;
    if (!first) return;
    const others = more.length > 0 ? `, and ${plural(more.length, 'other line')} could not be read` : '';
    const reason = `Line ${formatInteger(first.line)} is ${first.reason}${others}. The rest of the file is counted.`;
    this.found.skipped.push({ path, reason });
  }

  private pathOf({ name, source }: ParsedFile): string {
    return name === source.name ? this.origins.get(source)!.path : name;
  }

  /** The files to open for a run. If an importer joined several into one, that takes all of the group. */
  private namesFor(own: readonly ParsedFile[]): Set<string> {
    const lengths = new Map(this.parsed.map(({ source, records }) => [source, records.length]));
    const isJoined = own.some(({ source, records }) => records.length !== lengths.get(source));
    const given = new Set(own.map(({ source }) => this.origins.get(source)!.given));
    const isNeeded = ({ name, isContext }: GroupFile): boolean =>
      !isContext && (isJoined || given.has(name.replace(/-wal$/, '')) || isSavedOutput(name));
    return new Set(this.files.filter(isNeeded).map(({ name }) => name));
  }

  /** After a revert, a Codex thread goes on in a new file. The old file's later calls were still paid for. */
  private async addSuperseded(
    related: readonly ParsedFile[],
    threads: readonly ThreadInFile[],
  ): Promise<void> {
    const sources = new Set(related.map(({ source }) => source));
    for (const file of this.parsed) {
      if (file.importer !== codex || sources.has(file.source)) continue;
      await this.attempt(this.pathOf(file), () => {
        const [{ thread: old }] = new ThreadReader().read(file);
        const heir = threads.find(({ thread }) => thread.keys[0] === old.keys[0])?.thread;
        if (!heir) return;
        const known = new Set([...responsesOf(heir), ...heir.abandoned].map((call) => likenessOf(call)));
        const calls = [...responsesOf(old), ...old.abandoned];
        for (const call of calls) if (!known.has(likenessOf(call))) heir.abandoned.push(call);
      });
    }
  }
}

export async function summariseGroup(files: readonly GroupFile[], signal?: AbortSignal): Promise<Summaries> {
  const reader = new GroupReader(files, signal);
  try {
    await reader.read();
  } catch (error) {
    signal?.throwIfAborted();
    return { summaries: [], skipped: files.map(({ name }) => ({ path: name, reason: messageOf(error) })) };
  }
  return reader.found;
}
