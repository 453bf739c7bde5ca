import { isObject } from '../../core/text/json';
import type { NoteUnknown } from '../../wire/api';
import { asId, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts } from '../../wire/parts';
import { Tally } from '../file-counts';
import { growingImporter, type Reading, type RecordReader } from '../importer';
import { Conversation } from './claude-code/conversation';
import { copyMarker } from './claude-code/forks';
import { NamedThread } from './claude-code/named-thread';
import { RequestRecords } from './claude-code/requests';
import { DistinctIds, reportedIn, responsesIn } from './claude-code/responses';
import { contentOf, Forest, isMessageLine, looksLikeIFlow, type Tree } from './claude-code/tree';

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

class SessionReader implements RecordReader {
  private readonly ids = new DistinctIds();
  private readonly forest = new Forest();
  private readonly threads = new Map<Tree, NamedThread>();
  private readonly requests = new RequestRecords();
  private readonly previews = new Map<string, string>();
  private readonly titles = { customTitle: '', aiTitle: '' };
  private readonly tally = new Tally();
  /** The lines of every response in the file, abandoned or not. */
  private readonly responses = new Map<unknown, { number: number; lines: JsonObject[] }>();

  constructor(private readonly unknown: NoteUnknown) {}

  add(given: readonly JsonObject[]): Reading | undefined {
    const { threads, titles } = this;
    const records = this.ids.rename(given);
    if (!records?.every((line) => TREE_TYPES.has(line.type) || this.takeNote(line))) return undefined;
    // A line of any type may be another line's parent.
    const grown = this.forest.add(records.filter((line) => TREE_TYPES.has(line.type) || line.uuid));
    if (!grown) return undefined;
    for (const tree of grown) {
      const thread =
        threads.get(tree) ?? new NamedThread(new Conversation(this.previews, this.requests, this.unknown));
      threads.set(tree, thread);
      const branches = tree.sort();
      if (!branches || !thread.add(branches)) return undefined;
    }
    for (const { thread, isSubAgent } of threads.values()) {
      if (!isSubAgent) thread.title = titles.customTitle || titles.aiTitle;
    }
    this.count(records);
    return { threads: [...threads.values()].map(({ thread }) => thread), counts: this.tally.counts };
  }

  /** Takes a line that is no part of a thread. False if it is about a request that was read before. */
  private takeNote(line: JsonObject): boolean {
    if (!this.requests.add(line) && !BOOKKEEPING.has(line.type)) this.unknown(line.type);
    if (line.customTitle) this.titles.customTitle = asString(line.customTitle);
    if (line.aiTitle) this.titles.aiTitle = asString(line.aiTitle);
    for (const { toolUseId, replacement } of asObjects(line.replacements)) {
      const id = asId(toolUseId);
      if (this.previews.get(id) === asString(replacement)) continue;
      if ([...this.threads.values()].some(({ conversation }) => conversation.hasSent(id))) return false;
      this.previews.set(id, asString(replacement));
    }
    return !this.requests.isLate;
  }

  private count(lines: readonly JsonObject[]): void {
    const { tally, responses } = this;
    for (const [id, more] of responsesIn(lines)) {
      const response = responses.get(id) ?? { number: responses.size, lines: [] };
      responses.set(id, response);
      const { own, others } = reportedIn((response.lines = response.lines.concat(more)));
      tally.response(response, own);
      others.forEach(({ usage }, index) => tally.response(`${response.number} ${index}`, usage));
    }
    for (const line of lines) {
      if (line.subtype === 'compact_boundary') tally.compaction(line.uuid);
      for (const block of isMessageLine(line) ? contentOf(line) : []) {
        if (block.type === 'tool_use') tally.call(block.id);
        if (block.type === 'tool_result') tally.result(block.tool_use_id, readParts(block.content));
      }
    }
  }
}

const isOwnLine = (line: JsonObject): boolean =>
  line.type === 'file-history-snapshot' ||
  (line.type === 'summary' && !!line.leafUuid) ||
  (isMessageLine(line) && isObject(line.message) && !!(line.uuid ?? line.sessionId ?? line.session_id));

export const claudeCode = growingImporter(
  {
    format: 'claude-code',
    name: 'Claude Code',
    detect: (records) => records.some(isOwnLine) && !looksLikeIFlow(records),
  },
  { relater: copyMarker, reader: (unknown) => new SessionReader(unknown) },
);
