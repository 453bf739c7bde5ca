import { SUMMARISER_TITLE } from '../../../core/session/lineage';
import { parseJson } from '../../../core/text/json';
import { asObject, asString, type JsonObject } from '../../../wire/fields';
import { readParts, textOf } from '../../../wire/parts';
import type { Link, ThreadBuilder } from '../../thread-builder';
import type { Item } from '../../transcript';
import type { Conversation } from './conversation';
import { directiveOf } from './forks';
import { callIdOf, reportedIn, responsesIn } from './responses';
import { contentOf, isMessageLine, type Branches } from './tree';

const sessionOf = (line: JsonObject): string => asString(line.sessionId ?? line.session_id);

/** A conversation with the names that join it to its parent and its sub-agents. */
export class NamedThread {
  readonly thread: ThreadBuilder;
  isSubAgent = false;
  private first?: JsonObject;
  private directive?: string;
  private readonly sessions = new Set<string>();
  /** For each call that starts a sub-agent. They are guesses, so they come after the thread's other links. */
  private readonly tasks = new Map<Item, Link[]>();
  private scanned = 0;

  constructor(readonly conversation: Conversation) {
    this.thread = conversation.thread;
  }

  /** False if the lines alter what was built before. */
  add({ current, left }: Branches): boolean {
    const { thread } = this;
    thread.links.length -= [...this.tasks.values()].flat().length;
    if (!this.conversation.addLines(current)) return false;
    this.name(current);
    this.findTasks();
    for (const links of this.tasks.values()) thread.links.push(...links);
    if (left.length > 0) addAbandoned(thread, current, left);
    return true;
  }

  /** A sub-agent is known by its id, or else by the call that started it or that call's prompt. */
  private name(lines: JsonObject[]): void {
    const { thread } = this;
    const first = (this.first ??= lines.find(isMessageLine)) ?? {};
    thread.project ||= asString(lines.find(({ cwd }) => cwd)?.cwd);
    thread.keys.length = 0;
    this.isSubAgent = !!(first.isSidechain || first.parent_tool_use_id);
    if (!this.isSubAgent) {
      for (const line of lines) this.sessions.add(sessionOf(line));
      for (const session of this.sessions) thread.keys.push(session);
      return;
    }
    const agentId = asString(first.agentId ?? first.parent_tool_use_id);
    thread.parentKey = sessionOf(first);
    thread.keys.push(agentId);
    // A fork's first prompt was copied from its parent, so it cannot identify the fork.
    if (thread.copied === 0) thread.keys.push(`${sessionOf(first)}/${textOf(readParts(contentOf(first)))}`);
    this.directive ??= lines.map(directiveOf).find(Boolean);
    thread.title = agentId.startsWith('acompact') ? SUMMARISER_TITLE : (this.directive ?? '');
  }

  private findTasks(): void {
    const { entries, copied } = this.thread;
    for (const call of entries.slice(Math.max(this.scanned, copied))) {
      if (call.type !== 'item' || call.kind !== 'call' || !/^(Task|Agent)$/.test(call.call?.tool ?? ''))
        continue;
      const prompt = asString(asObject(parseJson(textOf(call))).prompt);
      const children = [call.call?.id ?? '', `${sessionOf(this.first ?? {})}/${prompt}`];
      this.tasks.set(
        call,
        children.map((child) => ({ child, call })),
      );
    }
    // The last response may yet get more calls.
    this.scanned = entries.findLastIndex(({ type }) => type === 'response');
  }
}

function addAbandoned(thread: ThreadBuilder, current: JsonObject[], left: JsonObject[]): void {
  const kept = responsesIn(current);
  for (const [key, lines] of responsesIn(left)) {
    const [first] = lines;
    if (kept.has(key) || first.forkedFrom) continue;
    const { own, others } = reportedIn(lines);
    const model = asString(asObject(first.message).model);
    thread.abandon(first.timestamp, { id: callIdOf(first, own), model, usage: own });
    for (const call of others) thread.abandon(first.timestamp, call);
  }
}
