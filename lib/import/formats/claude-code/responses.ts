import type { Usage } from '../../../core/session/events';
import { asId, asObject, type JsonObject } from '../../../wire/fields';
import { anthropicUsage } from '../../../wire/usage';
import { iterationsOf, type Iterations } from '../../../wire/anthropic';
import { agentOf, isMessageLine, isModelLine, isPrompt, responseIdOf } from './tree';

/** A response, as far as it is known. */
interface Named {
  /** Empty if its own id will do. */
  name: string;
  /** Input tokens, or 0 if no line reports them. */
  input: number;
  /** The number of prompts before it in its thread. */
  turn: number;
}

/** Consecutive model lines that share a response id. */
interface LineGroup extends Omit<Named, 'name'> {
  id: string;
  index: number;
  /** Those that have no name yet. */
  lines: JsonObject[];
  name?: string;
  /** The response before it that had the same id. */
  last?: Named;
}

/**
 * Some gateways give every response the same id. The lines of one real response report the same input tokens and have
 * no prompt between them, though results may come between. Lines that break that rule get a new id.
 */
export class DistinctIds {
  private readonly threads = new Map<string, { turn: number; open?: LineGroup }>();
  private readonly latest = new Map<string, Named>();
  /** A resumed session can write its history out again, so a line is known by its uuid. */
  private readonly names = new Map<unknown, string>();
  private groups = 0;

  /** Takes the file's next records. Undefined if they show that an earlier line needed another id. */
  rename(records: readonly JsonObject[]): JsonObject[] | undefined {
    const { latest, names } = this;
    for (const group of this.group(records)) {
      const keys = group.lines
        .splice(0)
        .map((line) => line.uuid ?? line)
        .filter((key) => !names.has(key));
      if (group.name === undefined && keys.length === 0) continue;
      if (group.name === undefined) group.last = latest.get(group.id);
      const { id, last, input, turn } = group;
      const goesOn = last && (last.input && input ? last.input === input : last.turn === turn);
      const name = goesOn ? last.name : last ? `${id} ${group.index}` : '';
      if ((group.name ??= name) !== name) return undefined;
      latest.set(id, { name, turn, input: input || (goesOn ? last.input : 0) });
      for (const key of keys) names.set(key, name);
    }
    return records.map((line) => {
      const id = isModelLine(line) && names.get(line.uuid ?? line);
      return id ? { ...line, message: { ...asObject(line.message), id } } : line;
    });
  }

  /** Returns the groups that these records begin or add to. */
  private group(records: readonly JsonObject[]): Set<LineGroup> {
    const groups = new Set<LineGroup>();
    for (const line of records.filter(isMessageLine)) {
      const thread = this.threads.get(agentOf(line)) ?? { turn: 0 };
      this.threads.set(agentOf(line), thread);
      const { id: given, usage } = asObject(line.message);
      const id = isModelLine(line) ? asId(given) : '';
      if (isPrompt(line)) thread.turn++;
      if (!id) {
        thread.open = undefined;
        continue;
      }
      if (thread.open?.id !== id)
        thread.open = { id, index: this.groups++, lines: [], input: 0, turn: thread.turn };
      groups.add(thread.open);
      thread.open.lines.push(line);
      thread.open.input = Math.max(thread.open.input, anthropicUsage(usage)?.input ?? 0);
    }
    return groups;
  }
}

/** A provider's ids are longer than this. A gateway's may be one word, or a number that each session starts again. */
const SHORT_ID = 20;

/** What a response is known by in every file that repeats it. `line` is its first. */
export function callIdOf(line: JsonObject, usage: Usage | undefined): string | undefined {
  const [id] = asId(asObject(line.message).id).split(' ');
  const request = id.length > SHORT_ID ? '' : asId(line.requestId ?? line.timestamp ?? line.uuid);
  return id ? `${id}${request}:${usage?.input ?? 0}` : undefined;
}

/** The lines of each response, by its id. */
export function responsesIn(lines: readonly JsonObject[]): Map<unknown, JsonObject[]> {
  const responses = new Map<unknown, JsonObject[]>();
  for (const line of lines.filter(isModelLine)) {
    const id = responseIdOf(line);
    if (!responses.get(id)?.push(line)) responses.set(id, [line]);
  }
  return responses;
}

/** A response's lines each repeat its usage, and the one with the most output has all of it. */
export function reportedIn(lines: readonly JsonObject[]): Iterations {
  let fullest: JsonObject = {};
  let most = -1;
  for (const line of lines) {
    const message = asObject(line.message);
    const output = anthropicUsage(message.usage)?.output ?? -1;
    if (output < most) continue;
    fullest = message;
    most = output;
  }
  return iterationsOf({ usage: fullest.usage, model: fullest.model });
}
