import { SUMMARISER_TITLE } from '../../core/session/lineage';
import { isObject, parseJson } from '../../core/text/json';
import { Tally } from '../file-counts';
import type { Importer } from '../importer';
import { asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, textOf } from '../../wire/parts';
import type { ThreadBuilder } from '../thread-builder';
import { Conversation } from './claude-code/conversation';
import { directiveOf, markCopies } from './claude-code/forks';
import { RequestRecords } from './claude-code/requests';
import { callIdOf, reportedIn, responsesIn, withDistinctIds } from './claude-code/responses';
import { contentOf, looksLikeIFlow, isMessageLine, threadsOf } from './claude-code/tree';

const TREE_TYPES = new Set<unknown>(['user', 'assistant', 'system', 'attachment', 'progress']);
/** Lines that never reach the model. */
const BOOKKEEPING = new Set<unknown>([
  'summary',
  'custom-title',
  'ai-title',
  'last-prompt',
  'tag',
  'agent-name',
  'agent-color',
  'agent-setting',
  'file-history-snapshot',
  'attribution-snapshot',
  'queue-operation',
  'permission-mode',
  'mode',
  'pr-link',
  'worktree-state',
  'content-replacement',
  'result',
  'stream_event',
  'rate_limit_event',
  'api-request-route',
  'atis-latch',
  'isolation-latch',
  'tools-used',
  'cost-state',
  'file-history-delta',
  'bridge-session',
]);

/** A sub-agent is known by its id, or else by the call that started it or that call's prompt. */
function nameThread(thread: ThreadBuilder, lines: JsonObject[], title: string): void {
  const first = lines.find(isMessageLine) ?? {};
  const session = asString(first.sessionId ?? first.session_id);
  thread.project = asString(lines.find(({ cwd }) => cwd)?.cwd);
  if (first.isSidechain || first.parent_tool_use_id) {
    const agentId = asString(first.agentId ?? first.parent_tool_use_id);
    thread.parentKey = session;
    thread.keys.push(agentId);
    // A fork's first prompt was copied from its parent, so it cannot identify the fork.
    if (thread.copied === 0) thread.keys.push(`${session}/${textOf(readParts(contentOf(first)))}`);
    thread.title = agentId.startsWith('acompact')
      ? SUMMARISER_TITLE
      : (lines.map(directiveOf).find(Boolean) ?? '');
  } else {
    thread.keys.push(...new Set(lines.map((line) => asString(line.sessionId ?? line.session_id))));
    thread.title = title;
  }
  for (const call of thread.entries.slice(thread.copied)) {
    if (call.type !== 'item' || call.kind !== 'call' || !/^(Task|Agent)$/.test(call.call?.tool ?? ''))
      continue;
    const prompt = asString(asObject(parseJson(textOf(call))).prompt);
    thread.links.push({ child: call.call?.id ?? '', call }, { child: `${session}/${prompt}`, call });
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

function tallyFile(lines: readonly JsonObject[]): Tally {
  const tally = new Tally();
  for (const response of responsesIn(lines).values()) {
    const { own, others } = reportedIn(response);
    tally.response(response, own);
    for (const call of others) tally.response(call, call.usage);
  }
  for (const line of lines) {
    if (line.subtype === 'compact_boundary') tally.compaction(line.uuid);
    for (const block of isMessageLine(line) ? contentOf(line) : []) {
      if (block.type === 'tool_use') tally.call(block.id);
      if (block.type === 'tool_result') tally.result(block.tool_use_id, readParts(block.content));
    }
  }
  return tally;
}

const isOwnLine = (line: JsonObject): boolean =>
  line.type === 'file-history-snapshot' ||
  (line.type === 'summary' && !!line.leafUuid) ||
  (isMessageLine(line) && isObject(line.message) && !!(line.uuid ?? line.sessionId ?? line.session_id));

export const claudeCode: Importer = {
  format: 'claude-code',
  name: 'Claude Code',
  detect: (records) => records.some(isOwnLine) && !looksLikeIFlow(records),
  relate: markCopies,
  read(given, unknown) {
    const records = withDistinctIds(given);
    const others = records.filter(({ type }) => !TREE_TYPES.has(type));
    const requests = new RequestRecords();
    for (const line of others) if (!requests.add(line) && !BOOKKEEPING.has(line.type)) unknown(line.type);
    const lastOf = (field: string): string => asString(others.findLast((line) => line[field])?.[field]);
    const title = lastOf('customTitle') || lastOf('aiTitle');
    const previews = new Map(
      others
        .flatMap((line) => asObjects(line.replacements))
        .map((each) => [asId(each.toolUseId), asString(each.replacement)]),
    );
    // A line of any type may be another line's parent.
    const branches = threadsOf(records.filter((line) => TREE_TYPES.has(line.type) || line.uuid));
    const threads = branches.map(({ current, left }) => {
      const { thread } = new Conversation(current, previews, requests, unknown);
      nameThread(thread, current, title);
      if (left.length > 0) addAbandoned(thread, current, left);
      return thread;
    });
    return { threads, counts: tallyFile(records).counts };
  },
};
