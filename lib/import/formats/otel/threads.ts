import { asTime } from '../../../wire/fields';
import { followRequest, identityOf } from '../../snapshots';
import { ThreadBuilder } from '../../thread-builder';
import type { Item } from '../../transcript';
import { isSequel, readModelCalls, readToolRuns, type ModelCall, type ToolRun } from './calls';
import { groupCalls, scopeOf, type Conversation } from './conversations';
import { addMessage } from './messages';
import { joinSpans, type Span } from './spans';

/** A tool span, and the call that it ran for. */
interface Origin {
  span: Span;
  thread: ThreadBuilder;
  call: Item;
}

/** A tool belongs to the last model call that began before it in the same scope. */
function toolsByCall(spans: readonly Span[], calls: ModelCall[], runs: ToolRun[]): Map<Span, ToolRun[]> {
  const tools = new Map(calls.map(({ span }): [Span, ToolRun[]] => [span, []]));
  const runOf = new Map(runs.map((run) => [run.span, run]));
  const latest = new Map<Conversation['scope'], ToolRun[]>();
  for (const span of spans) {
    const [list, run] = [tools.get(span), runOf.get(span)];
    if (list) latest.set(scopeOf(span), list);
    if (run) latest.get(scopeOf(span))?.push(run);
  }
  return tools;
}

/** Pairs each tool span with its call, and adds its result unless the next request holds that (`isResent`). */
function addToolRuns(
  thread: ThreadBuilder,
  reply: readonly Item[],
  runs: ToolRun[],
  isResent: boolean,
): Origin[] {
  const open = reply.filter(({ kind }) => kind === 'call');
  return runs.flatMap(({ span, id, tool, input, output }) => {
    const place = open.findIndex(({ call }) => (id && call?.id ? call.id === id : call?.tool === tool));
    // Where no reply was recorded, the tool's span is the only sign of its call.
    if (place < 0 && (reply.length > 0 || isResent)) return [];
    const call = place < 0 ? thread.call(id, tool, input) : open.splice(place, 1)[0];
    if (output && !isResent) thread.at(span.end).result(call.call?.id ?? id, output, { failed: span.failed });
    return { span, thread, call };
  });
}

function readConversation(
  { calls }: Conversation,
  tools: Map<Span, ToolRun[]>,
  origins: Origin[],
): ThreadBuilder {
  const thread = new ThreadBuilder();
  calls.forEach(({ span, request, reply, model, usage }, index) => {
    for (const item of request) item.time = asTime(span.start);
    thread.at(span.start);
    if (index > 0 && isSequel(calls[index])) {
      const known = new Set(thread.window.map(identityOf));
      for (const item of request.filter((each) => !known.has(identityOf(each)))) {
        if (item.call) thread.result(item.call.id, item, { failed: item.failed });
      }
    } else if (request.length > 0) followRequest(thread, request);
    const sent = thread.window.length;
    addMessage(thread.at(span.end), reply, { model, usage });
    const isResent = Boolean(calls.at(index + 1)?.request.length);
    origins.push(...addToolRuns(thread, thread.window.slice(sent), tools.get(span) ?? [], isResent));
  });
  return thread;
}

/** A sub-agent runs inside a tool's span or, where the trace does not nest them, at least during it. */
function originOf({ scope, calls }: Conversation, origins: Origin[]): Origin | undefined {
  const [first, last] = [calls[0].span, calls[calls.length - 1].span];
  const isDuring = ({ span }: Origin): boolean =>
    span.trace === first.trace && span.start < first.start && last.end <= span.end;
  return origins.find(({ span }) => span === scope) ?? origins.findLast(isDuring);
}

/** A scope's longest conversation is its main thread. The rest are other agents, or calls on the side. */
export function readThreads(spans: readonly Span[], calls: ModelCall[], runs: ToolRun[]): ThreadBuilder[] {
  const tools = toolsByCall(spans, calls, runs);
  const origins: Origin[] = [];
  const read = groupCalls(calls).map((conversation) => ({
    ...conversation,
    thread: readConversation(conversation, tools, origins),
  }));
  const mains = new Map<Conversation['scope'], ThreadBuilder>();
  const parents = new Map(read.map((conversation) => [conversation.thread, originOf(conversation, origins)]));
  for (const { scope, thread } of read.toSorted((a, b) => b.calls.length - a.calls.length)) {
    if (!mains.has(scope) && !parents.get(thread)) mains.set(scope, thread);
  }
  for (const { scope, thread } of read) {
    const origin = parents.get(thread);
    const parent = origin?.thread ?? mains.get(typeof scope === 'string' ? scope : scopeOf(scope));
    if (parent !== thread) parent?.links.push({ child: thread, call: origin?.call });
  }
  return read.map(({ thread }) => thread);
}

/** The threads of another tracer's records, once they have been restated as spans. */
export function threadsOf(restated: readonly Span[]): ThreadBuilder[] {
  const spans = joinSpans(restated);
  return readThreads(spans, readModelCalls(spans), readToolRuns(spans));
}
