// The cost of sessions, cut into parts that add up to it.

import type { CostSplit, Place, SessionSpend } from '../spending';
import type { OverheadItem } from '../summary';

export const GROUPS = {
  overhead: 'Fixed overhead',
  results: 'Tool results',
  conversation: 'Conversation',
  output: 'Output',
};
export type Group = keyof typeof GROUPS;

/** These are paid on the same tokens as the groups, so they are shown beside them. */
export const OVERLAPS = { cacheExpiry: 'Cache expiry', compactions: 'Compactions' };
type Overlap = keyof typeof OVERLAPS;

const OVERHEAD_NAMES: Record<OverheadItem['kind'], string> = {
  system: 'System prompt',
  tools: 'Tool definitions',
  mcp: 'MCP tool definitions',
  instructions: 'Instruction files',
  skills: 'List of skills',
  notes: 'The agent’s own notes',
  unseen: 'System prompt and tools, not in the file',
};

/** A step to open, and what to select in it. */
export interface Target extends Place {
  tool?: string;
  isOverhead?: boolean;
}

export interface Part {
  /** The causes that it counts towards, from the widest to its own. Each is a key and a name. */
  causes: [key: string, name: string][];
  group: Group | Overlap;
  costUsd: number;
  target?: Target;
}

export const causeKey = (kind: 'tool' | 'command', name: string): string => `${kind}:${name}`;

export function costliestStep(
  { calls, summary }: SessionSpend,
  costOf: (call: { costUsd: number; costs: CostSplit }) => number = ({ costUsd }) => costUsd,
): Place | undefined {
  let most: SessionSpend['calls'][number] | undefined;
  for (const each of calls) if (!each.call.kind && (!most || costOf(each) > costOf(most))) most = each;
  return most && { session: summary.id, thread: most.thread, step: most.call.step };
}

export function partsOf(session: SessionSpend): Part[] {
  const { overhead, results, costs, costUsd } = session;
  const names = { ...GROUPS, ...OVERLAPS };
  const part = (group: Part['group'], cost: number, target?: Target, ...within: Part['causes']): Part => ({
    causes: [[group, names[group]], ...within],
    group,
    costUsd: cost,
    target,
  });
  const explained = [
    ...overhead.items.map(({ kind, name, costUsd }) => {
      const label = name ? `MCP server ${name}` : OVERHEAD_NAMES[kind];
      const target = overhead.place && { ...overhead.place, isOverhead: true };
      return part('overhead', costUsd, target, [`overhead:${label}`, label]);
    }),
    ...results.map(({ tool, command, costUsd, place }) => {
      const within: Part['causes'] = [[causeKey('tool', tool), tool]];
      if (command) within.push([causeKey('command', command), command]);
      else within.push([`other:${tool}`, tool]);
      return part('results', costUsd, place && { ...place, tool }, ...within);
    }),
    part(
      'output',
      costs.output,
      costliestStep(session, (call) => call.costs.output),
    ),
  ];
  const rest = explained.reduce((left, each) => left - each.costUsd, costUsd);
  return [
    ...explained,
    part('conversation', Math.max(0, rest), costliestStep(session)),
    ...(['cacheExpiry', 'compactions'] as const)
      .filter((name) => session[name].count > 0)
      .map((name) => part(name, session[name].costUsd, session[name].place)),
  ];
}

/** One cause, over all sessions. */
export interface Tile {
  key: string;
  name: string;
  group: Part['group'];
  costUsd: number;
  /** Where it cost most. */
  target?: Target;
}

/** Costliest first. */
export function tilesOf(sessions: readonly SessionSpend[]): Tile[] {
  const tiles = new Map<string, Tile>();
  for (const { causes, group, costUsd, target } of sessions
    .flatMap(partsOf)
    .sort((a, b) => b.costUsd - a.costUsd)) {
    const [key, name] = causes.at(-1)!;
    const tile = tiles.get(key);
    if (tile) tile.costUsd += costUsd;
    else if (costUsd > 0) tiles.set(key, { key, name, group, costUsd, target });
  }
  return [...tiles.values()].sort((a, b) => b.costUsd - a.costUsd);
}
