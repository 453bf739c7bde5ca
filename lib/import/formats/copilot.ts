// The event log of GitHub Copilot's CLI. Its extension for VS Code writes the same events, without results or usage.

import type { Usage } from '../../core/session/events';
import { isObject } from '../../core/text/json';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readValue, reasoningParts } from '../../wire/parts';
import { usageOf } from '../../wire/usage';
import type { Importer } from '../importer';
import { splitAt, withGaps } from '../record-groups';
import { ThreadBuilder } from '../thread-builder';
import type { Response } from '../transcript';

/** Families of events that put nothing in the window. A truncation does not say what it removed, so it is reported. */
const BOOKKEEPING =
  /^(session(?!\.truncation)|assistant|tool|model|subagent|hook|permission|skill|user_input|external_tool|command)\./;

/** Its input includes the cache. Older versions leave "Tokens" off the names. */
function usageIn(value: unknown): Usage | undefined {
  const usage = asObject(value);
  return usageOf({
    input: usage.inputTokens ?? usage.input,
    output: usage.outputTokens ?? usage.output,
    cacheRead: usage.cacheReadTokens ?? usage.cachedInput,
    cacheWrite: usage.cacheWriteTokens,
  });
}

/** Reads the events of the main agent, or of one sub-agent. */
class AgentReader {
  readonly thread = new ThreadBuilder();
  private step?: Response;
  /** It comes before the message that it paid for. */
  private usage?: Usage;
  private hasRunTools = false;
  private compactionStart = Infinity;

  constructor(private readonly unknown: NoteUnknown) {}

  add({ type, data: given, timestamp }: JsonObject): void {
    const thread = this.thread.at(timestamp);
    const data = asObject(given);
    switch (type) {
      case 'session.start':
      case 'session.resume':
      case 'session.model_change':
        thread.model = asString(data.newModel ?? data.selectedModel) || thread.model;
        thread.project ||= asString(asObject(data.context).cwd);
        break;
      case 'system.message':
        thread.instructions(asString(data.content));
        break;
      case 'user.message':
      case 'system.notification':
        thread.title ||= type === 'user.message' ? asString(data.content) : '';
        thread.user(asString(data.transformedContent ?? data.content));
        this.step = undefined;
        break;
      case 'assistant.turn_start':
        this.step = undefined;
        break;
      case 'session.usage_record':
        this.noteUsage(asObject(data.usage));
        break;
      case 'assistant.message':
        this.respond(data);
        break;
      case 'tool.execution_start':
        // VS Code leaves out some of the messages that made calls.
        if (!thread.findCall(asId(data.toolCallId))) this.respond({ toolRequests: [data] });
        this.hasRunTools = true;
        break;
      case 'tool.execution_complete':
        this.addResult(data);
        break;
      case 'session.compaction_start':
        this.compactionStart = thread.entries.length;
        break;
      case 'session.compaction_complete':
        this.compact(data);
        break;
      case 'abort':
        thread.interrupt();
        break;
      default:
        if (!BOOKKEEPING.test(asString(type))) this.unknown(type);
    }
  }

  private noteUsage(usage: JsonObject): void {
    const { thread } = this;
    if (this.usage) {
      thread
        .openSideThread('Model calls that left no message')
        .response({ model: thread.model, usage: this.usage });
    }
    thread.contextWindow = asCount(usage.maxPromptTokens) || thread.contextWindow;
    [this.usage, this.step] = [usageIn(usage), undefined];
  }

  private respond(data: JsonObject): void {
    const { thread } = this;
    thread.model = asString(data.model) || thread.model;
    if (this.hasRunTools && data.messageId) [this.step, this.hasRunTools] = [undefined, false];
    this.step ??= thread.response({ id: asId(data.messageId), usage: this.usage });
    this.usage = undefined;
    thread.reasoning(
      reasoningParts(asString(data.reasoningText), data.reasoningOpaque ?? data.encryptedContent),
    );
    thread.assistant(asString(data.content));
    for (const call of asObjects(data.toolRequests)) {
      thread.call(asId(call.toolCallId), asString(call.name ?? call.toolName), call.arguments);
    }
  }

  private addResult({ toolCallId, success, result, error, shellExecution }: JsonObject): void {
    const { content, text_result_for_llm: older } = asObject(result);
    const failed = success === false || !!asObject(shellExecution).exitCode;
    const body = readValue(content ?? older ?? asObject(error).message ?? error ?? result);
    this.thread.result(asId(toolCallId), body, { failed });
    this.step = undefined;
  }

  /** The agent works on while the summary is written, and what it did meanwhile stays. */
  private compact({ success, summaryContent, compactionTokensUsed }: JsonObject): void {
    const keep = this.thread.itemsSince(this.compactionStart);
    this.compactionStart = Infinity;
    if (success === false) return;
    this.thread.compact({ summary: asString(summaryContent), keep, usage: usageIn(compactionTokensUsed) });
  }
}

function readSession(events: readonly JsonObject[], unknown: NoteUnknown): ThreadBuilder[] {
  const main = new AgentReader(unknown);
  /** By the agent's id and, since older versions have none, by that of the call that started it. */
  const subAgents = new Map<string, AgentReader>();
  for (const event of events) {
    const data = asObject(event.data);
    const callId = asId(event.type === 'subagent.started' ? data.toolCallId : data.parentToolCallId);
    const keys = [asId(event.agentId), callId].filter(Boolean);
    let reader = keys.length === 0 ? main : (subAgents.get(keys[0]) ?? subAgents.get(callId));
    if (!reader) {
      const { thread } = [...subAgents.values()].find((each) => each.thread.findCall(callId)) ?? main;
      reader = new AgentReader(unknown);
      reader.thread.model = thread.model;
      thread.links.push({ child: reader.thread, call: thread.findCall(callId) });
    }
    for (const key of keys) subAgents.set(key, reader);
    reader.add(event);
  }
  return [main, ...new Set(subAgents.values())].map(({ thread }) => thread);
}

const isEvent = ({ type, data }: JsonObject): boolean =>
  isObject(data) &&
  ((type === 'session.start' && ('copilotVersion' in data || 'producer' in data)) ||
    (type === 'assistant.message' && ('toolRequests' in data || 'messageId' in data)));

function describeGaps(events: readonly JsonObject[]): string | false {
  const results = events.flatMap(({ type, data }) =>
    type === 'tool.execution_complete' ? [asObject(data)] : [],
  );
  return (
    results.length > 0 &&
    results.every(({ result, error }) => !result && !error) &&
    'It does not say what the tools returned. The same chat in VS Code’s chatSessions folder does.'
  );
}

export const copilot: Importer = {
  format: 'copilot',
  name: 'Copilot CLI',
  detect: (records) => records.some(isEvent),
  relate: (files) => withGaps(files, describeGaps),
  read(records, unknown) {
    const sessions = splitAt(records, ({ type }) => type === 'session.start');
    return { threads: sessions.flatMap((events) => readSession(events, unknown)) };
  },
};
