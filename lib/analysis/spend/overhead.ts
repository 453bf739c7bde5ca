// Says what the fixed start of every request is made of, as far as its text shows.

import { parseJson } from '../../core/text/json';
import { asObjects, asString } from '../../wire/fields';
import { isHarnessNote } from '../../wire/parts';
import { append, sumOf } from '../lists';
import { mcpServerOf } from '../mcp-server';
import { estimatedTokens, textIn, tokensOfText, type Piece } from './history';
import type { OverheadItem, SessionSummary } from './summary';

/** Claude Code lists the tools that it has not loaded yet by name, one to a line. */
const DEFERRED_TOOL = /^mcp__\S+$/gm;
const INSTRUCTIONS = /^# AGENTS\.md |<user_instructions>|^Contents of .*\.md\b/m;
const SKILLS = /<skills_instructions>|following skills are available/;
const OPENING_CHARACTERS = 2000;

interface McpTool {
  server: string;
  tool: string;
  tokens: number;
}

export const isNote = (piece: Piece): boolean =>
  piece.kind === 'user' && (!!piece.note || (piece.texts.length > 0 && piece.texts.every(isHarnessNote)));

function mcpToolsIn(piece: Piece): McpTool[] {
  const text = piece.kind === 'tools' || isNote(piece) ? textIn(piece) : '';
  if (!text.includes('mcp_')) return [];
  const sizes: [tool: string, characters: number][] =
    piece.kind === 'tools'
      ? asObjects(parseJson(text)).map((tool) => [asString(tool.name), JSON.stringify(tool).length])
      : (text.match(DEFERRED_TOOL) ?? []).map((name) => [name, name.length + 1]);
  const ratio = estimatedTokens(piece) / tokensOfText(text.length);
  return sizes.flatMap(([tool, characters]) => {
    const server = mcpServerOf(tool);
    return server ? { server, tool, tokens: tokensOfText(characters) * ratio } : [];
  });
}

function kindOf(piece: Piece): OverheadItem['kind'] {
  if (piece.kind === 'tools' || piece.note === 'deferred_tools_delta') return 'tools';
  const opening = textIn(piece).slice(0, OPENING_CHARACTERS);
  if (piece.note === 'skill_listing' || SKILLS.test(opening)) return 'skills';
  if (piece.kind === 'system') return 'system';
  return piece.note === 'nested_memory' || INSTRUCTIONS.test(opening) ? 'instructions' : 'notes';
}

export function overheadItems(
  stays: readonly { piece: Piece; tokens: number }[],
  unseen: number,
): OverheadItem[] {
  const items = new Map<string, OverheadItem>();
  function add(kind: OverheadItem['kind'], tokens: number, name?: string): void {
    const key = `${kind} ${name}`;
    items.set(key, { kind, ...(name && { name }), tokens: tokens + (items.get(key)?.tokens ?? 0) });
  }
  for (const { piece, tokens } of stays) {
    const tools = mcpToolsIn(piece);
    for (const tool of tools) add('mcp', tool.tokens, tool.server);
    add(kindOf(piece), tokens - sumOf(tools, (tool) => tool.tokens));
  }
  add('unseen', unseen);
  return [...items.values()]
    .map((item) => ({ ...item, tokens: Math.round(item.tokens) }))
    .filter(({ tokens }) => tokens > 0);
}

/** A tool that is offered more than once counts at its largest. */
export function mcpServersIn(stays: readonly { piece: Piece }[]): SessionSummary['mcpServers'] {
  const tools = new Map<string, McpTool>();
  for (const each of stays.flatMap(({ piece }) => mcpToolsIn(piece))) {
    if (each.tokens > (tools.get(each.tool)?.tokens ?? 0)) tools.set(each.tool, each);
  }
  const servers = new Map<string, number[]>();
  for (const { server, tokens } of tools.values()) append(servers, server, tokens);
  return [...servers].map(([name, sizes]) => ({
    name,
    tools: sizes.length,
    tokens: Math.round(sumOf(sizes, (size) => size)),
  }));
}

export function toolSizesIn(
  opening: readonly { piece: Piece; tokens: number }[],
): Pick<SessionSummary, 'toolSizes'> {
  const toolSizes = opening.flatMap(({ piece, tokens }) => {
    const text = piece.kind === 'tools' ? textIn(piece) : '[]';
    return asObjects(parseJson(text))
      .map((tool): [string, number] => [
        asString(tool.name),
        Math.round((tokens * JSON.stringify(tool).length) / text.length),
      ])
      .filter(([name]) => name && !mcpServerOf(name));
  });
  return toolSizes.length > 0 ? { toolSizes } : {};
}
