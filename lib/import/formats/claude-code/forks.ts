// A fork's file starts with a copy of its parent's lines, usage included.

import type { Relate } from '../../importer';
import { asId, asObject, asString, type JsonObject } from '../../../wire/fields';
import { agentOf, contentOf, isModelLine, isPrompt } from './tree';

const FORK_NOTE = /^\s*<fork-boilerplate>[^]*?<\/fork-boilerplate>/;

/** The sub-agent that a line reports on. */
export const startedAgentOf = (line: JsonObject): string =>
  asString(asObject(line.toolUseResult ?? line.data).agentId);

/** What a forked sub-agent was told to do, if this is the line that tells it. */
export function directiveOf(line: JsonObject): string | undefined {
  const texts =
    line.type === 'user' && line.isSidechain ? contentOf(line).map(({ text }) => asString(text)) : [];
  return texts.find((text) => FORK_NOTE.test(text))?.replace(FORK_NOTE, '');
}

function identityOf(line: JsonObject): string {
  const id = isModelLine(line) && asId(asObject(line.message).id);
  return id && line.uuid ? `${asId(line.uuid)} ${id}` : '';
}

/** Returns the set if the value is new to it. */
function addTo(sets: Map<string, Set<string>>, key: string, value: string): Set<string> | undefined {
  if (!key || sets.get(key)?.has(value)) return undefined;
  const set = (sets.get(key) ?? new Set<string>()).add(value);
  sets.set(key, set);
  return set;
}

/**
 * Claude Code marks the copy in a forked session with `forkedFrom`. This gives the same mark to each response
 * that a sub-agent shares with a main thread, or with the sub-agent that started it.
 */
export function copyMarker(): Relate {
  const [holders, starters] = [new Map<string, Set<string>>(), new Map<string, Set<string>>()];
  const known = new WeakMap<JsonObject[], { marked: JsonObject[]; agents: Set<string> }>();
  const copies = new WeakMap<JsonObject, JsonObject>();

  function marked(line: JsonObject): JsonObject {
    const agent = agentOf(line);
    const others = agent
      ? [...(holders.get(identityOf(line)) ?? [])].filter((holder) => holder !== agent)
      : [];
    if (!others.some((holder) => holder === '' || starters.get(agent)?.has(holder))) return line;
    if (!copies.has(line)) copies.set(line, { ...line, forkedFrom: {} });
    return copies.get(line)!;
  }

  return (files) => {
    if (!files.some(({ records }) => records.some(agentOf))) return [...files];
    // The sub-agents whose earlier lines may turn out to be copies.
    const doubted = new Set<string>();
    for (const { records } of files) {
      const file = known.get(records) ?? { marked: [], agents: new Set() };
      known.set(records, file);
      for (const line of records.slice(file.marked.length)) {
        const agent = agentOf(line);
        if (agent) file.agents.add(agent);
        for (const holder of addTo(holders, identityOf(line), agent) ?? [])
          if (holder !== agent) doubted.add(holder);
        if (addTo(starters, startedAgentOf(line), agent)) doubted.add(startedAgentOf(line));
      }
    }
    return files.map((given) => {
      const file = known.get(given.records)!;
      if ([...file.agents].some((agent) => doubted.has(agent))) file.marked = [];
      for (const line of given.records.slice(file.marked.length)) file.marked.push(marked(line));
      return { ...given, records: file.marked };
    });
  };
}

/** Whether a line shows that some of its thread was copied. */
export const isForkSign = (line: JsonObject): boolean => !!line.forkedFrom || directiveOf(line) !== undefined;

/** How many of a thread's first lines were copied from its parent. */
export function countCopied(lines: readonly JsonObject[]): number {
  const directive = lines.findIndex((line) => directiveOf(line) !== undefined);
  const last = lines.findLastIndex(({ forkedFrom }) => forkedFrom);
  if (last < 0 || directive > last) return Math.max(directive, 0);
  // The results of the last copied response are the parent's too.
  const own = lines.findIndex((line, place) => place > last && (isPrompt(line) || isModelLine(line)));
  return own < 0 ? lines.length : own;
}
