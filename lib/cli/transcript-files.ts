import { createReadStream, openAsBlob } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { InputFile } from '../import/input-file';
import { isSessionBlob } from '../session/session-file';
import { checkLimit, LIMITS } from '../text/limits';
import { openInput, STANDARD_STREAM } from './input';
import { cannot } from './system-errors';

export interface FoundFile {
  /** As a browser would name it: a base name, or a path within a folder. */
  name: string;
  path: string;
}

/** Enough of a Claude Code file to reach a line that names its session. */
const HEAD_BYTES = 1 << 20;
const SUB_AGENT_FILE = /(^|\.)agent-.+\.jsonl$/;

/** The file itself, or all that a folder holds. */
export async function findFiles(path: string): Promise<FoundFile[]> {
  if (path === STANDARD_STREAM) return [{ name: 'stdin', path }];
  const stats = await stat(path).catch(cannot(`read ${path}`));
  const name = basename(resolve(path));
  return stats.isDirectory() ? filesInFolder({ name, path }) : [{ name, path }];
}

/** Hidden files, packages and links are left out: none is a transcript that the user meant. */
async function filesInFolder(folder: FoundFile): Promise<FoundFile[]> {
  const entries = await readdir(folder.path, { withFileTypes: true }).catch(cannot(`read ${folder.path}`));
  const files: FoundFile[][] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const found = { name: `${folder.name}/${entry.name}`, path: join(folder.path, entry.name) };
    if (entry.isFile()) files.push([found]);
    else if (entry.isDirectory()) files.push(await filesInFolder(found));
  }
  return files.flat();
}

/**
 * What Claude Code wrote beside a session's transcript: the `subagents` and `tool-results` folders under
 * the session's name and, in older releases, `agent-*.jsonl` files that share its session id.
 */
export async function findCompanions(path: string): Promise<FoundFile[]> {
  if (!path.endsWith('.jsonl') || SUB_AGENT_FILE.test(basename(path))) return [];
  const session = await sessionIdOf(path);
  if (!session) return [];

  const folder = dirname(path);
  const found: FoundFile[][] = [];
  for (const own of new Set([parse(path).name, session])) {
    for (const kind of ['subagents', 'tool-results']) {
      const inside = { name: `${own}/${kind}`, path: join(folder, own, kind) };
      found.push(await filesInFolder(inside).catch(() => []));
    }
  }
  for (const name of (await readdir(folder).catch(() => [])).sort()) {
    const sibling = { name, path: join(folder, name) };
    if (SUB_AGENT_FILE.test(name) && (await sessionIdOf(sibling.path)) === session) found.push([sibling]);
  }
  return found.flat();
}

async function sessionIdOf(path: string): Promise<string | undefined> {
  const head = await text(createReadStream(path, { end: HEAD_BYTES })).catch(() => '');
  return /"sessionId":\s*"([\w-]+)"/.exec(head)?.[1];
}

/** Copies them into memory, since an agent may be writing to one while it is imported. */
export async function readFiles(files: FoundFile[]): Promise<InputFile[]> {
  checkLimit('files', files.length, 'The selection');
  let [expected, copied] = [0, 0];
  for (const { name, path } of files.filter((file) => file.path !== STANDARD_STREAM)) {
    expected += (await stat(path).catch(cannot(`read ${path}`))).size;
    if (expected <= LIMITS.transcriptBytes.most) continue;
    // A saved session has a higher limit, and is read as a stream.
    const blob = await openAsBlob(path).catch(cannot(`read ${path}`));
    if (files.length === 1 && (await isSessionBlob(blob))) return [{ name, blob }];
    checkLimit('transcriptBytes', expected, name);
  }

  const read: InputFile[] = [];
  for (const { name, path } of files) {
    const parts: Blob[] = [];
    for await (const bytes of (await openInput(path)).bytes) {
      checkLimit('transcriptBytes', (copied += bytes.length), name);
      parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    }
    read.push({ name, blob: new Blob(parts) });
  }
  return read;
}
