// Tells conversations, sub-agents and side calls apart. A wrong answer here misplaces a step in the record. The request
// stays the same, because a result that turns up in a new thread is sent as the store says it was before.

import { isModelOutput, isPreamble } from '../core/session/categories';
import type { Comparable } from './align';
import type { FollowedThread } from './followed-thread';
import { isSideThread, type LiveSession } from './live-session';
import { bestMatches, hasSameTools, type Match } from './matching';
import type { OpenSessions } from './open-sessions';
import { canOpenPointers } from './readers-in-requests';
import { hasTools, historyOf, promptOf, readersOf, type SeenItem, type SeenRequest } from './seen';

/** What is known of a request's place before anything is created for it. */
export interface Placement {
  session?: LiveSession;
  /** The thread that the agent's own name for the conversation leads to. */
  named?: FollowedThread;
  /** The threads that the request's history fits best. */
  matches: Match[];
  isSideCall: boolean;
}

/** With no name to go by, a conversation is found after a restart by how it began and what the model last wrote. */
export function historyKey(history: readonly Comparable[], canOpen: boolean): string {
  return `${canOpen} ${history.at(0)?.identity} ${history.findLast(isModelOutput)?.identity}`;
}

export async function locate(request: SeenRequest, sessions: OpenSessions): Promise<Placement> {
  const { hints, continues } = request;
  const continued = continues && (await sessions.find('continues', continues));
  if (continued) {
    const { session, thread } = continued;
    return { session, matches: [{ thread, shared: 0 }], isSideCall: !!hints.isSideCall };
  }
  return hints.conversation ? locateByName(request, sessions) : locateByHistory(request, sessions);
}

async function locateByName({ hints, items }: SeenRequest, sessions: OpenSessions): Promise<Placement> {
  // Agents that name their conversations always offer tools, except when they ask for a title or a summary.
  const isSideCall = !!hints.isSideCall || (!hasTools(items) && !!hints.agent) || interrupts(items);
  const own = await sessions.find('conversation', hints.conversation!);
  const parent = !own && hints.parent ? await sessions.find('conversation', hints.parent) : undefined;
  const session = (own ?? parent)?.session;
  if (!session || (!own && !isSideCall)) return { session, matches: [], isSideCall };

  session.isNamed = true;
  const named = own?.thread;
  // An agent that names only its session gives that name to its sub-agents too.
  const mayFit = (thread: FollowedThread): boolean =>
    isSideCall || isSideThread(thread)
      ? isSideCall && isSideThread(thread)
      : thread === named || (named === session.main && !thread.isNamed);
  const candidates = [...session.threads.values()].filter(mayFit);
  return { session, named, matches: bestMatches(candidates, items, named), isSideCall };
}

async function locateByHistory(request: SeenRequest, sessions: OpenSessions): Promise<Placement> {
  const { items, hints } = request;
  const history = historyOf(items);
  const isSideCall = !!hints.isSideCall || interrupts(items);
  const unnamed = (): LiveSession[] => sessions.all.filter(({ isNamed }) => !isNamed);
  const match = (): Match[] =>
    bestMatches(
      unnamed().flatMap(({ threads }) => [...threads.values()].filter((thread) => !isSideThread(thread))),
      items,
    );

  let matches = match();
  const isCertain = matches.some(
    ({ thread, shared }) => shared === thread.history.length && hasSameTools(thread, items),
  );
  if (!isCertain && history.some(isModelOutput)) {
    const { isReference, itemId = '' } = history.findLast(isModelOutput)!;
    const key = historyKey(history, canOpenPointers(readersOf(items)));
    if (await (isReference ? sessions.find('item', itemId) : sessions.find('history', key)))
      matches = match();
  }
  if (matches.length > 0) return { session: sessions.holding(matches[0].thread), matches, isSideCall };

  const recent = unnamed().reverse();
  const compacted = recent.find((session) => hasCompacted(session, session.main, request));
  if (compacted) return { session: compacted, matches: [{ thread: compacted.main, shared: 0 }], isSideCall };
  if (history.some(isModelOutput)) return { matches, isSideCall };
  const parent = recent.find((session) => session.callGiving(request) !== undefined);
  const subject = parent ? undefined : recent.find((session) => isAbout(session, request));
  return { session: parent ?? subject, matches, isSideCall: isSideCall || !!subject };
}

/** After a compaction, the same agent sends a shorter history that holds a summary which its model has just written. */
export function hasCompacted(session: LiveSession, thread: FollowedThread, { items }: SeenRequest): boolean {
  const history = historyOf(items);
  if (history.length >= thread.history.length || thread.log.thread.steps.length < 2) return false;
  const known = new Set(thread.entries.map(({ identity }) => identity));
  const preamble = items.filter(isPreamble);
  const isSameAgent = preamble.filter(({ identity }) => known.has(identity)).length * 2 >= preamble.length;
  const isSummary = (item: SeenItem): boolean =>
    item.kind === 'summary'
      ? session.isNamed || session.quotesAnAnswer(summaryMark(item))
      : !item.call && session.quotesAnAnswer(item.text());
  return isSameAgent && history.some((item) => !known.has(item.identity) && isSummary(item));
}

/** Stands for the text of a summary that the provider wrote, which may be encrypted. */
export const summaryMark = ({ identity, itemId }: SeenItem): string => `The summary ${itemId ?? identity}.`;

/** An agent puts its tools away and asks something in place of the next step, as it does for a summary. */
function interrupts(items: readonly SeenItem[]): boolean {
  if (hasTools(items) || !items.some(({ kind }) => kind === 'result')) return false;
  const [before, last] = historyOf(items).slice(-2);
  return last?.kind === 'user' && !isModelOutput(before);
}

/** A request with no tools that quotes an agent's task, as one for a title does. */
function isAbout({ main }: LiveSession, request: SeenRequest): boolean {
  const task = main.log.session.start.title.replace(/…$/, '');
  if (hasTools(request.items) || !hasTools(main.entries) || task.length < 12) return false;
  return !!promptOf(request)?.text().replace(/\s+/g, ' ').includes(task);
}
