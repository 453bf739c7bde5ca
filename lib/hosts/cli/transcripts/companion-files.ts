import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { zstdStart } from '../../../core/payload/zstd';
import { rolloutIds, type RolloutIds } from '../../../import/formats/codex/lines';
import { filesInFolder, type FoundFile } from './find-files';

/** Enough of a file to reach the line that names its session. */
const HEAD_BYTES = 1 << 20;
const SUB_AGENT_FILE = /(^|\.)agent-.+\.jsonl$/;
const ROLLOUT_FILE = /\.jsonl(\.zst)?$/;
/** Codex files a rollout under the day on which it began, and moves it when the user archives it. */
const CODEX_FOLDER = /^(?<home>.*[\\/])(?:(?<live>[^\\/]+)[\\/]\d{4}[\\/]\d\d[\\/]\d\d|archived_sessions)$/;
const DAY_MS = 86_400_000;

/** Headers already read, by path and time of change, because `--watch` looks for files many times. */
const rollouts = new Map<string, RolloutIds>();

/**
 * What Claude Code wrote beside a session's transcript: the `subagents` and `tool-results` folders under
 * the session's name and, in older releases, `agent-*.jsonl` files that share its session id. To ask about many
 * transcripts, pass them all one `siblingIds`, so that each such file is read once.
 */
export async function claudeCompanions(
  path: string,
  siblingIds = new Map<string, string>(),
): Promise<FoundFile[]> {
  if (!path.endsWith('.jsonl') || SUB_AGENT_FILE.test(basename(path))) return [];
  // The file may have been renamed, or may start with the lines of a session that it resumed.
  const sessions = new Set([parse(path).name, await sessionIdOf(path)].filter(Boolean));

  const folder = dirname(path);
  const found: FoundFile[][] = [];
  for (const own of sessions) {
    for (const kind of ['subagents', 'tool-results']) {
      const inside = { name: `${own}/${kind}`, path: join(folder, own, kind) };
      found.push(await filesInFolder(inside).catch(() => []));
    }
  }
  for (const name of (await readdir(folder).catch(() => [])).sort()) {
    if (!SUB_AGENT_FILE.test(name)) continue;
    const sibling = { name, path: join(folder, name) };
    const id = siblingIds.get(sibling.path) ?? (await sessionIdOf(sibling.path));
    siblingIds.set(sibling.path, id);
    if (sessions.has(id)) found.push([sibling]);
  }
  return found.flat();
}

async function sessionIdOf(path: string): Promise<string> {
  return /"sessionId":\s*"([\w-]+)"/.exec(await headOf(path))?.[1] ?? '';
}

/**
 * The other rollouts that belong with these: their sub-agents', and theirs in turn; those in which a thread goes on
 * after a revert; and, as context, the earlier ones whose lines any of them only refers to.
 */
export async function codexCompanions(files: FoundFile[]): Promise<FoundFile[]> {
  const given = await rolloutsAt(files.map(({ path }) => resolve(path)));
  const near = await rolloutsNear(new Set(given.map(({ path }) => dirname(path))));
  // A sub-agent begins after its parent, but the names are in local time.
  const firstDay = given.reduce((first, { path }) => Math.min(first, dayOf(path) || 0), Infinity) - DAY_MS;
  const later = await rolloutsAt(near.filter((path) => !(dayOf(path) < firstDay)));

  // A set's loop also visits what is added on the way.
  const family = new Set(given.map(({ id }) => id));
  for (const parent of family) {
    for (const { id, parentId } of later) if (parentId === parent) family.add(id);
  }
  // A thread has one rollout with no base, so a second is a copy, such as a backup.
  const begun = new Set(given.flatMap(({ id, baseId }) => (baseId ? [] : id)));
  const kin = later.filter(({ id, baseId }) => family.has(id) && (baseId || !begun.has(id)));
  const found = new Map([...given, ...kin].map((rollout) => [rollout.path, rollout]));
  for (const { baseId } of found.values()) {
    const named = baseId ? near.filter((path) => basename(path).includes(`${baseId}.jsonl`)) : [];
    for (const base of await rolloutsAt(named)) found.set(base.path, base);
  }
  return [...found.values()].map(({ path, id }) => ({
    name: basename(path),
    path,
    isContext: !family.has(id),
  }));
}

async function rolloutsAt(paths: string[]): Promise<(RolloutIds & { path: string })[]> {
  const found = [];
  for (const path of paths) {
    const ids = await rolloutIdsOf(path);
    if (ids) found.push({ ...ids, path });
  }
  return found;
}

/** In one of Codex's own folders, these are all its rollouts. In any other, they are just that folder's files. */
async function rolloutsNear(folders: Set<string>): Promise<string[]> {
  const places = new Map<string, { recursive: boolean }>();
  for (const folder of folders) {
    const { home, live = 'sessions' } = CODEX_FOLDER.exec(folder)?.groups ?? {};
    if (!home) places.set(folder, { recursive: false });
    else for (const name of [live, 'archived_sessions']) places.set(join(home, name), { recursive: true });
  }
  const paths: string[][] = [];
  for (const [place, options] of places) {
    const names = await readdir(place, options).catch(() => []);
    paths.push(names.sort().map((name) => join(place, name)));
  }
  return paths.flat();
}

/** NaN for a file that has been renamed. */
const dayOf = (path: string): number => Date.parse(/^rollout-([\d-]{10})T/.exec(basename(path))?.[1] ?? '');

async function rolloutIdsOf(path: string): Promise<RolloutIds | undefined> {
  if (!ROLLOUT_FILE.test(path)) return undefined;
  const key = `${path} ${(await stat(path).catch(() => undefined))?.ctimeMs}`;
  const ids = rollouts.get(key) ?? rolloutIds((await headOf(path)).trimStart().split('\n', 1)[0]);
  if (ids) rollouts.set(key, ids);
  return ids;
}

/** Empty for what cannot be read: the import names the fault, if the file is one that the user gave. */
async function headOf(path: string): Promise<string> {
  try {
    // Reading a pipe would use it up.
    if (!(await stat(path)).isFile()) return '';
    const head = await buffer(createReadStream(path, { end: HEAD_BYTES }));
    return new TextDecoder().decode(path.endsWith('.zst') ? zstdStart(head, HEAD_BYTES) : head);
  } catch {
    return '';
  }
}
