// Spillway's own tools and pointers, as they look in another program's requests.

import { LONGEST_REPLY_TOKENS } from '../core/policy/block-filters';
import type { WindowPolicy } from '../core/policy/window-policy';
import { READER_NAMES, type ReaderName } from '../core/retrieval/reader-names';
import type { Block, Handle } from '../core/session/blocks';
import { storedHandlesIn, type LiveStore } from './store';

const NAMES = READER_NAMES.join('|');
/** Agents put their own prefix before an MCP tool's name, as in `mcp__spillway__read_handle`. */
const READER_TOOL = new RegExp(`(?:^|[\\W_])(${NAMES})$`);
/** A tool that runs scripts lists the tools that a script can call, and a script names those that it calls. */
const READER_IN_TEXT = new RegExp(`\\w__(${NAMES})\\b`, 'g');
/** Codex's, which newer releases put in a namespace. */
const SCRIPT_TOOL = /^(functions__)?exec$/;
const DEFERRED_LIST =
  /(?:deferred tools are now available via ToolSearch|Deferred tool namespaces:).*\n((?:.+\n?)+)/;
const SERVER_IN_LIST = /^- mcp__spillway(:|$)/m;
const READER_COMMAND = /\bspillway\S*\s+(read|grep|query)\s/;

/** A longer text is more than a pointer, and may be offloaded itself. */
const LONGEST_POINTER = 10_000;

/** The readers that a tool's definition puts within the model's reach. */
export function readersIn(tool: string, definition: string): ReaderName[] {
  const own = READER_TOOL.exec(tool);
  return namesIn(own ? [own] : SCRIPT_TOOL.test(tool) ? definition.matchAll(READER_IN_TEXT) : []);
}

/** The readers that an agent's own note says the model can load. Claude Code lists tools, and Codex their servers. */
export function deferredReadersIn(note: string): ReaderName[] {
  const list = DEFERRED_LIST.exec(note)?.[1] ?? '';
  return SERVER_IN_LIST.test(list) ? [...READER_NAMES] : namesIn(list.matchAll(READER_IN_TEXT));
}

const namesIn = (matches: Iterable<RegExpMatchArray>): ReaderName[] =>
  [...matches].map(([, name]) => name as ReaderName);

export const canOpenPointers = (readers: readonly string[]): boolean =>
  readers.includes('read_handle') || readers.includes('grep_handle');

/** Marks a reader's reply, so that it is never offloaded again. */
export function retrievalOf(
  { tool, argumentsText, tokens }: { tool: string; argumentsText: string; tokens: number },
  { store: { folder }, policy }: { store: LiveStore; policy: WindowPolicy },
): Block['retrieval'] {
  // A command or a script can call a reader and also print a whole log.
  if (tokens > Math.max(LONGEST_REPLY_TOKENS, policy.replyTokens)) return undefined;
  const [handle] = storedHandlesIn(argumentsText);
  const reader = READER_TOOL.exec(tool)?.[1] ?? argumentsText.match(READER_IN_TEXT)?.[0];
  // Other servers have a tool named `run_code` too.
  const isReader = reader && (handle || !reader.endsWith('run_code'));
  const isShellRead =
    (handle && READER_COMMAND.test(argumentsText)) ||
    (folder && argumentsText.includes(`${folder}/payloads`));
  return isReader || isShellRead ? { ...(handle && { handle }), ranges: [] } : undefined;
}

/** The stored handles that a short result presents. A hook, `spillway mcp` or `spillway exec` made it a pointer. */
export async function handlesPresentedIn(text: string, store: LiveStore): Promise<Handle[]> {
  if (text.length > LONGEST_POINTER) return [];
  const names = storedHandlesIn(text).filter((name) => text.includes(`[${name}] `));
  const found = await Promise.all(names.map((name) => store.handle(name)));
  return found.flatMap((handle) => (handle && !('isDeleted' in handle) ? handle : []));
}
