import type { NoteUnknown } from '../../../wire/api';
import { asId, asList, asObject, asObjects, asString, type JsonObject } from '../../../wire/fields';
import { readParts, textOf, type Parts } from '../../../wire/parts';
import { ThreadBuilder } from '../../thread-builder';
import { newItem, type Item, type Response } from '../../transcript';
import { addAssistantBlocks, addUserBlocks } from '../../../wire/anthropic';
import { addOtherCalls } from '../anthropic-usage';
import { countCopied, isForkSign, startedAgentOf } from './forks';
import { SentRequests, type RequestRecords } from './requests';
import { callIdOf, reportedIn, responsesIn } from './responses';
import { contentOf, isModelLine, responseIdOf } from './tree';

const SYSTEM_NOTICES = new Set<unknown>([
  undefined,
  'init',
  'informational',
  'api_error',
  'stop_hook_summary',
  'turn_duration',
  'away_summary',
]);
const CLEARED = '[Old tool result content cleared]';

/** Where the text is, in the attachments whose text reaches the model. */
const TEXT_OF = new Map<unknown, (attachment: JsonObject) => unknown>([
  ['queued_command', ({ prompt }) => prompt],
  ['hook_additional_context', ({ content }) => content],
  [
    'hook_success',
    ({ hookEvent, content }) =>
      hookEvent === 'SessionStart' || hookEvent === 'UserPromptSubmit' ? content : '',
  ],
  ['hook_blocking_error', ({ blockingError }) => asObject(blockingError).blockingError],
  ['deferred_tools_delta', ({ addedLines }) => addedLines],
  ['skill_listing', ({ content }) => content],
  ['invoked_skills', ({ skills }) => asObjects(skills).map(({ content }) => content)],
  ['nested_memory', ({ content }) => asObject(content).content],
  ['file', ({ content }) => asObject(asObject(content).file).content],
  ['edited_text_file', ({ snippet }) => snippet],
]);

/** These show the model nothing, unless they record what they showed. */
const UNSENT_ATTACHMENTS = new Set<unknown>(['prompt_snapshot', 'session_context', 'deferred_tools_record']);

/** What an `attachment` line showed the model, or undefined if we cannot tell. Newer versions record it. */
function attachmentParts(line: JsonObject): Parts | undefined {
  if (Array.isArray(line.rendered))
    return readParts(asObjects(line.rendered).flatMap(({ content }) => content));
  const attachment = asObject(line.attachment);
  if (UNSENT_ATTACHMENTS.has(attachment.type)) return readParts([]);
  const text = TEXT_OF.get(attachment.type);
  return text && readParts(text(attachment));
}

function snapshotOf(line: JsonObject): JsonObject | undefined {
  const attachment = asObject(line.attachment);
  return attachment.type === 'prompt_snapshot' ? attachment : undefined;
}

/** Empty for what the user typed, which is an attachment if the agent was busy at the time. */
function noteTypeOf(line: JsonObject): string {
  const type = asString(asObject(line.attachment).type);
  return line.isMeta ? 'meta' : type === 'queued_command' ? '' : type;
}

/** The lines that a compaction kept word for word, which it lists or gives as a range. */
function preservedLines(boundary: JsonObject, lines: JsonObject[]): JsonObject[] {
  const metadata = asObject(boundary.compactMetadata);
  const listed = new Set(asList(asObject(metadata.preservedMessages).uuids));
  if (listed.size > 0) return lines.filter(({ uuid }) => listed.has(uuid));
  const { headUuid, tailUuid } = asObject(metadata.preservedSegment);
  if (!headUuid) return [];
  // If the first or last line of the range was damaged, use the nearest line that is left.
  const head = lines.findIndex(({ uuid, parentUuid }) => uuid === headUuid || parentUuid === headUuid);
  const tail = lines.findIndex((line) => line.uuid === tailUuid || line === boundary);
  return head < 0 ? [] : lines.slice(head, tail + 1);
}

/** Builds one thread from the lines of its current branch. */
export class Conversation {
  readonly thread = new ThreadBuilder();
  /** What each line put in the window. */
  private readonly added = new Map<JsonObject, readonly Item[]>();
  readonly lines: JsonObject[] = [];
  /** The responses in the lines that are being added. */
  private responses = new Map<unknown, JsonObject[]>();
  private readonly answered = new Set<unknown>();
  private last?: { id: unknown; lines: JsonObject[]; response: Response };
  /** The lines so far end within a fork's copy or a compaction. */
  private isCutOff = false;
  private readonly sent: SentRequests;
  /** The system text and tools, for a request that was not recorded. */
  private snapshot?: JsonObject;
  private boundary?: JsonObject;
  /** Lines between a boundary and its summary. They belong to the new window. */
  private sinceBoundary: JsonObject[] = [];

  constructor(
    /** The previews that were sent in place of results which the file has in full, by call id. */
    private readonly previews: Map<string, string>,
    requests: RequestRecords,
    private readonly unknown: NoteUnknown,
  ) {
    this.sent = new SentRequests(this.thread, requests);
  }

  /** Takes the branch's next lines. False if they alter what was built before, which is then of no more use. */
  addLines(lines: JsonObject[]): boolean {
    const isFirst = this.lines.length === 0;
    if (!isFirst && (this.isCutOff || lines.some(isForkSign))) return false;
    for (const line of lines) this.lines.push(line);
    const tools = this.snapshot && !this.snapshot.tools && lines.find((line) => snapshotOf(line)?.tools);
    if (tools) {
      if (this.sent.goesBy(this.snapshot)) return false;
      this.snapshot = { ...snapshotOf(tools), ...this.snapshot };
    }
    this.responses = responsesIn(lines);
    for (const [id, more] of this.responses) {
      if (this.answered.has(id) && !this.continueResponse(id, more)) return false;
    }
    const copied = isFirst ? countCopied(lines) : 0;
    for (const line of lines) {
      this.add(line);
      if (line === lines[copied - 1]) this.thread.fork();
    }
    this.isCutOff = copied === lines.length || !!this.boundary;
    this.compact();
    return true;
  }

  /** Whether the model has been sent this call's result. */
  hasSent(callId: string): boolean {
    const { entries, copied } = this.thread;
    const place = entries.findLastIndex(
      (entry) => entry.type === 'item' && entry.kind === 'result' && entry.call?.id === callId,
    );
    return (
      place >= 0 &&
      place <
        Math.max(
          copied,
          entries.findLastIndex(({ type }) => type === 'response'),
        )
    );
  }

  private add(line: JsonObject): void {
    const { thread } = this;
    thread.at(line.timestamp);
    if (line.isCompactSummary) return this.compact(line);
    if (isModelLine(line)) return this.addResponse(line);
    const size = thread.window.length;
    if (line.type === 'user') addUserBlocks(thread, contentOf(line));
    else if (line.type === 'system') this.addSystem(line);
    else if (line.type === 'attachment') {
      if (snapshotOf(line)) this.takeSnapshot(line);
      const parts = attachmentParts(line);
      if (parts) thread.user(parts);
      else this.unknown(`attachment: ${asString(asObject(line.attachment).type)}`);
    }
    const added = thread.window.slice(size);
    this.added.set(line, added);
    const note = noteTypeOf(line);
    if (note) for (const item of added) item.note = note;
    if (this.boundary) this.sinceBoundary.push(line);
    this.linkAgent(line);
  }

  private addResponse(line: JsonObject): void {
    const { thread } = this;
    const id = responseIdOf(line);
    if (this.answered.has(id)) return;
    this.answered.add(id);
    const lines = this.responses.get(id)!;
    this.compact();
    this.sendPreviews();
    this.sent.follow(line, this.snapshot);
    const iterations = reportedIn(lines);
    const model = asString(asObject(line.message).model);
    const response = thread.response({ id: callIdOf(line, iterations.own), model, usage: iterations.own });
    this.last = { id, lines, response };
    addOtherCalls(thread, iterations);
    const size = thread.window.length;
    addAssistantBlocks(thread, lines.flatMap(contentOf), this.unknown);
    this.added.set(line, thread.window.slice(size));
  }

  /** Claude Code writes a response one block at a time, and may run a call before it has written the next. */
  private continueResponse(id: unknown, more: JsonObject[]): boolean {
    const { thread, last } = this;
    if (!last || last.id !== id) return false;
    const [first] = last.lines;
    const blocks = more.flatMap(contentOf);
    const isOneText = blocks[0]?.type === 'text' && last.lines.flatMap(contentOf).at(-1)?.type === 'text';
    const before = reportedIn(last.lines);
    last.lines = last.lines.concat(more);
    const { own, others } = reportedIn(last.lines);
    if (isOneText || before.others.length + others.length > 0) return false;
    const items = thread.continueResponse(() => addAssistantBlocks(thread, blocks, this.unknown));
    if (!items) return false;
    Object.assign(last.response, { id: callIdOf(first, own), usage: own });
    this.added.set(first, [...this.added.get(first)!, ...items]);
    return true;
  }

  /** A snapshot is written before the first request with no tools, and again after it with them. */
  private takeSnapshot(line: JsonObject): void {
    const later = this.lines.slice(this.lines.lastIndexOf(line)).find((each) => snapshotOf(each)?.tools);
    this.snapshot = { ...(later && snapshotOf(later)), ...snapshotOf(line) };
  }

  private addSystem(line: JsonObject): void {
    if (line.subtype === 'compact_boundary') this.boundary = line;
    else if (line.subtype === 'local_command') this.thread.user(asString(line.content));
    else if (line.subtype === 'microcompact_boundary') {
      const ids = new Set(asList(asObject(line.microcompactMetadata).compactedToolIds));
      const cleared = this.results().filter((item) => ids.has(item.call?.id) && !item.form);
      this.thread.replace('clear', 'Claude Code cleared old results.', cleared, () => CLEARED);
    } else if (!SYSTEM_NOTICES.has(line.subtype)) this.unknown(`system: ${asString(line.subtype)}`);
  }

  private results(): Item[] {
    return this.thread.window.filter(({ kind }) => kind === 'result');
  }

  private sendPreviews(): void {
    if (this.previews.size === 0) return;
    const previewOf = (item: Item): string => this.previews.get(item.call?.id ?? '') ?? textOf(item);
    const saved = this.results().filter((item) => !item.form && previewOf(item) !== textOf(item));
    this.thread.replace('offload', 'Claude Code saved large results to files.', saved, previewOf);
  }

  /** Records the pending compaction. Called at its summary, or at the next response if it has no summary. */
  private compact(summaryLine?: JsonObject): void {
    const { thread, boundary } = this;
    if (!boundary && !summaryLine) return;
    const summary = summaryLine ? [newItem('summary', readParts(contentOf(summaryLine)))] : [];
    if (thread.entries.length === 0) {
      // A continued session starts with the summary of one that is in another file.
      for (const item of summary) thread.summary(item);
    } else {
      const metadata = asObject(boundary?.compactMetadata);
      const { anchorUuid } = asObject(metadata.preservedSegment);
      const kept = this.itemsOf(preservedLines(boundary ?? {}, this.lines));
      const since = this.itemsOf(this.sinceBoundary);
      const keepsStart = !!anchorUuid && anchorUuid === boundary?.uuid;
      const next = keepsStart ? [...kept, ...summary, ...since] : [...summary, ...kept, ...since];
      const why =
        metadata.trigger === 'manual'
          ? 'The user asked for a compaction.'
          : 'Claude Code compacted the history.';
      thread.rewrite('compact', why, [...thread.preamble, ...next]);
    }
    [this.boundary, this.sinceBoundary] = [undefined, []];
  }

  /** The window's items that came from these lines, including stand-ins for their results. */
  private itemsOf(lines: JsonObject[]): Item[] {
    const wanted = new Set(
      lines.flatMap((line) => this.added.get(line) ?? []).map((item) => item.call ?? item),
    );
    return this.thread.window.filter((item) => wanted.has(item.call ?? item));
  }

  private linkAgent(line: JsonObject): void {
    const { thread } = this;
    const agentId = startedAgentOf(line);
    if (!agentId || thread.links.some(({ child }) => child === agentId)) return;
    const callId = line.parentToolUseID ?? contentOf(line).find((block) => block.tool_use_id)?.tool_use_id;
    thread.links.push({ child: agentId, call: thread.findCall(asId(callId)) });
  }
}
