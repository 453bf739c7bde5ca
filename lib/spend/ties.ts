// Tells from a file's name and first lines which other files must be read with it.

import { zstdStart } from '../core/payload/zstd';
import { baseName, folderOf, pathSegments } from '../core/text/paths';
import { copyString, fromUtf8 } from '../core/text/strings';
import { rolloutIds } from '../import/formats/codex/lines';
import { isSavedOutput } from '../import/saved-output';
import type { Ties } from './groups';

/** The second is for a file that opens with a very long line. */
const HEAD_BYTES = [1 << 15, 1 << 20];
const SESSION_ID = /"sessionId":\s*"([\w-]+)"|"id":\s*"(ses_\w+)"/;
const OPENCODE_PARENT = /"parentID":\s*"(ses_\w+)"/;
const CLAUDE_LINE = /"isSidechain":\s*(true|false)/;
/** What differs between the names of two files that hold one session: SQLite's, Droid's or Cline's. */
const PAIRED_END = /(-wal|\.settings\.json|\.jsonl|(ui_messages|api_conversation_history)\.json)$/;

function looseTies(name: string, is: string[], needs: string[]): Ties {
  const pair = pathSegments(name).join('/').replace(PAIRED_END, '');
  // Cursor names a session's file and its folder alike.
  const [session, folder] = pathSegments(name).slice(-3);
  const starter = folder === 'subagents' ? [`${folderOf(folderOf(name))}/${session}`] : [];
  return { is: [...is, pair], needs: [...needs, pair, ...starter], goesByFolder: true };
}

function tiesIn(name: string, head: string): Ties | undefined {
  const rollout = head.includes('"session_meta"') && rolloutIds(head.trimStart().split('\n', 1)[0]);
  if (rollout) {
    const { id, parentId, baseId } = rollout;
    const named = /_([\da-f-]{36})\.jsonl/.exec(name)?.[1];
    return { is: named ? [id, named] : [id], needs: [parentId, baseId].filter(Boolean) };
  }
  const session = SESSION_ID.exec(head)?.slice(1).find(Boolean);
  if (!session) return undefined;
  const isSubAgent = CLAUDE_LINE.exec(head)?.[1];
  if (isSubAgent === 'true') return { is: [], needs: [session] };
  if (isSubAgent) return { is: [session, baseName(name).replace(/\.jsonl$/, '')], needs: [] };
  // Gemini CLI and Qwen Code keep a sub-agent's file in a folder with its parent's id for a name.
  const parent = OPENCODE_PARENT.exec(head)?.[1] ?? pathSegments(name).at(-2) ?? '';
  return looseTies(name, parent === session ? [] : [session], [parent]);
}

export async function tiesOf(name: string, readStart: (bytes: number) => Promise<Uint8Array>): Promise<Ties> {
  if (isSavedOutput(name)) return { is: [], needs: pathSegments(name).slice(-4, -2) };
  for (const size of HEAD_BYTES) {
    const start = await readStart(size).catch(() => new Uint8Array());
    const ties = tiesIn(name, textOf(name, start, size));
    if (ties) return { ...ties, is: ties.is.map(copyString), needs: ties.needs.map(copyString) };
    if (start.length < size || !/\.(jsonl|zst)$/.test(name)) break;
  }
  return looseTies(name, [], []);
}

/** Empty for a damaged archive, whose fault is named when it is read. */
function textOf(name: string, start: Uint8Array, size: number): string {
  try {
    return fromUtf8(name.endsWith('.zst') ? zstdStart(start, size) : start);
  } catch {
    return '';
  }
}
