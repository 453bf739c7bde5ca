// A log of the evaluation framework Inspect. Each sample is a run. A `.eval` file is a zip with a file for each.

import type { Usage } from '../../core/session/events';
import { isObject } from '../../core/text/json';
import {
  asCount,
  asId,
  asList,
  asObject,
  asObjects,
  asString,
  asTime,
  type JsonObject,
} from '../../wire/fields';
import { usageOf } from '../../wire/usage';
import type { Importer } from '../importer';
import { ThreadBuilder, titleOf } from '../thread-builder';
import { addMessage } from './otel/messages';
import type { Attributes, Span } from './otel/spans';
import { threadsOf } from './otel/threads';
import { toolAttributes } from './otel/traced';

const ATTACHMENT = /^(?:attachment|tc):\/\/(\w+)$/;

/** Older versions count the cache in the input of some providers, which shows in the total. */
function usageIn(output: unknown): Usage | undefined {
  const usage = asObject(asObject(output).usage);
  return usageOf({
    input: usage.input_tokens,
    output: usage.output_tokens,
    total: usage.total_tokens,
    cacheRead: usage.input_tokens_cache_read,
    cacheWrite: usage.input_tokens_cache_write,
  });
}

function plainPart(part: unknown): unknown {
  const { type, reasoning, summary, redacted } = asObject(part);
  if (type === 'reasoning')
    return {
      type: 'thinking',
      thinking: (redacted ? summary : reasoning) ?? '',
      signature: redacted && reasoning,
    };
  // Here, this is a tool that the provider ran.
  return type === 'tool_use' ? { ...asObject(part), type: 'server_tool_use' } : part;
}

/** The model is told of an error in place of the result. */
const resultOf = (content: unknown, error: unknown): unknown => asObject(error).message ?? content;

function plainMessage({
  role,
  content,
  error,
  metadata,
  tool_calls: calls,
  ...rest
}: JsonObject): JsonObject {
  if (role === 'tool') {
    const result = {
      id: rest.tool_call_id,
      name: rest.function,
      content: resultOf(content, error),
      is_error: !!error,
    };
    return { role, parts: [{ type: 'tool_result', ...result }] };
  }
  return {
    role: asObject(metadata).summary === true ? 'summary' : role,
    parts: [content].flat().map(plainPart),
    tool_calls: asObjects(calls).map((call) => ({
      id: call.id,
      name: call.function,
      arguments: call.arguments,
    })),
  };
}

/** Restates one sample's events as spans. Its long texts, and in newer logs its messages, are stored once and referred to. */
class SampleReader {
  readonly spans: Span[] = [];
  private readonly pool: JsonObject[];

  constructor(private readonly sample: JsonObject) {
    this.pool = this.messages(asObject(sample.events_data).messages);
    this.addEvents(sample.events, '');
  }

  messages(list: unknown): JsonObject[] {
    return asObjects(this.resolve(list)).map(plainMessage);
  }

  private resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((each) => this.resolve(each));
    if (isObject(value) && Object.getPrototypeOf(value) === Object.prototype) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.resolve(each)]));
    }
    const [, name] = ATTACHMENT.exec(asString(value)) ?? [];
    return (name && asString(asObject(this.sample.attachments)[name])) || value;
  }

  private addEvents(events: unknown, outer: string): void {
    let toolSpan = '';
    for (const event of asObjects(events)) {
      const within = asId(event.span_id) || outer;
      if (event.event === 'span_begin') {
        this.add(event, asId(event.id), asId(event.parent_id), {});
        if (event.type === 'tool') toolSpan = asId(event.id);
      } else if (event.event === 'tool') {
        // The event takes the place of the span that was begun for it, so that a sub-agent's calls fall inside it.
        const parent = this.spans.findLast(({ id }) => id === toolSpan)?.parentId ?? within;
        const [input, output] = [event.arguments, resultOf(event.result, event.error)].map((each) =>
          this.resolve(each),
        );
        const { id } = this.add(event, toolSpan, parent, toolAttributes(event.id, input, output));
        toolSpan = '';
        // Before there were spans, a tool's event held those inside it.
        this.addEvents(event.events, id);
      } else if (event.event === 'model') this.addModelCall(event, within);
    }
  }

  private addModelCall(event: JsonObject, parent: string): void {
    const output = asObject(event.output);
    if (event.error || event.pending) return;
    const pooled = asList(event.input_refs).flatMap((range) =>
      this.pool.slice(...asList(range).map(asCount)),
    );
    this.add(event, '', parent, {
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': output.model || event.model,
      'gen_ai.input.messages': [...pooled, ...this.messages(event.input)],
      'gen_ai.tool.definitions': this.resolve(event.tools),
      'gen_ai.output.messages': this.messages(asObjects(output.choices).map(({ message }) => message)),
    }).usage = usageIn(output);
  }

  private add(event: JsonObject, id: string, parentId: string, attributes: Attributes): Span {
    const start = asTime(event.timestamp) ?? 0;
    const span: Span = {
      name: asString(event.function),
      trace: 'sample',
      id: id || `event ${this.spans.length}`,
      parentId,
      start,
      end: asTime(event.completed) ?? start,
      failed: !!event.error,
      attributes,
      events: [],
    };
    this.spans.push(span);
    return span;
  }
}

/** For a log that was saved without its events. Its `output` is that of the last call. */
function readMessages(messages: JsonObject[], output: JsonObject): ThreadBuilder {
  const thread = new ThreadBuilder();
  thread.model = asString(output.model);
  const last = messages.findLast(({ role }) => role === 'assistant');
  for (const message of messages)
    addMessage(thread, message, { usage: message === last ? usageIn(output) : undefined });
  return thread;
}

function readSample(sample: JsonObject): ThreadBuilder[] {
  const reader = new SampleReader(sample);
  const threads = threadsOf(reader.spans);
  if (threads.length === 0)
    threads.push(readMessages(reader.messages(sample.messages), asObject(sample.output)));
  const subAgents = new Set(threads.flatMap(({ links }) => links.map(({ child }) => child)));
  const main = threads.find((thread) => !subAgents.has(thread)) ?? threads[0];
  const epoch = asCount(sample.epoch) > 1 ? `, epoch ${asCount(sample.epoch)}` : '';
  main.title = `Sample ${asId(sample.id)}${epoch}: ${titleOf(main)}`;
  if (sample.error) main.stop = { reason: 'error', detail: asString(asObject(sample.error).message) };
  return threads;
}

const isSample = (record: JsonObject): boolean =>
  'epoch' in record && 'target' in record && Array.isArray(record.messages);

const samplesIn = (record: JsonObject): JsonObject[] =>
  (isObject(record.eval) ? asObjects(record.samples) : [record]).filter(isSample);

export const inspect: Importer = {
  format: 'inspect',
  name: 'Inspect',
  detect: (records) => records.some((record) => samplesIn(record).length > 0),
  read: (records) => ({ threads: records.flatMap(samplesIn).flatMap(readSample) }),
};
