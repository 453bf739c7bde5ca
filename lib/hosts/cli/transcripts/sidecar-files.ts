import { stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { filesInFolder, type FoundFile } from './find-files';

/** A file's name, and that of a file beside it which holds more of the same session. */
const SIDECARS: [RegExp, string][] = [
  // SQLite's newest changes.
  [/^.+\.(db|sqlite3?)$/, '$&-wal'],
  // Droid.
  [/^(.+)\.jsonl$/, '$1.settings.json'],
  // Cline and Roo Code.
  [/^api_conversation_history\.json$/, 'ui_messages.json'],
  [/^ui_messages\.json$/, 'api_conversation_history.json'],
];

/** What an agent keeps beside a file that the user named. */
export async function sidecarsOf(path: string): Promise<FoundFile[]> {
  const [folder, own] = [dirname(resolve(path)), basename(path)];
  const found: FoundFile[] = [];
  for (const [pattern, replacement] of SIDECARS.filter(([pattern]) => pattern.test(own))) {
    const name = own.replace(pattern, replacement);
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats?.isFile()) found.push({ name, path: join(folder, name) });
  }
  const [, session] = /^(.+)\.jsonl$/.exec(own) ?? [];
  // The sub-agents of Cursor, and of Qwen Code.
  const places = [
    ...(basename(folder) === session ? [join(folder, 'subagents')] : []),
    ...(session && basename(folder) === 'chats' ? [join(folder, '..', 'subagents', session)] : []),
  ];
  for (const place of places) {
    const files = await filesInFolder({ name: `${session}/subagents`, path: place }).catch(() => []);
    found.push(...files.filter(({ name }) => name.endsWith('.jsonl')));
  }
  return found;
}
