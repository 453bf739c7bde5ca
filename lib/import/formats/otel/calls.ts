import type { Usage } from '../../../core/session/events';
import { asId, asString, type JsonObject } from '../../../wire/fields';
import { readValue, type Parts } from '../../../wire/parts';
import { itemsOf } from '../../snapshots';
import type { Item } from '../../transcript';
import { usageOf } from '../../../wire/usage';
import { addMessage } from './messages';
import { inputOf, outputOf, toolsOf } from './recorded';
import { ancestorsOf, type Span } from './spans';

export interface ModelCall {
  span: Span;
  model: string;
  usage?: Usage;
  /** Empty where the content was not recorded, which is the conventions' default. */
  request: readonly Item[];
  reply: JsonObject;
}

export interface ToolRun {
  span: Span;
  id: string;
  tool: string;
  input: unknown;
  output?: Parts;
}

const first = ({ attributes }: Span, ...names: string[]): unknown =>
  names.map((name) => attributes[name]).find((value) => value != null);

export const isToolSpan = (span: Span): boolean =>
  first(span, 'openinference.span.kind') === 'TOOL' ||
  first(span, 'gen_ai.operation.name') === 'execute_tool' ||
  first(span, 'traceloop.span.kind') === 'tool' ||
  'ai.toolCall.name' in span.attributes;

export function isModelSpan(span: Span): boolean {
  const kind = first(span, 'openinference.span.kind', 'gen_ai.operation.name', 'llm.request.type');
  if (kind !== undefined)
    return /^(LLM|chat|completion|text_completion|generate_content)$/.test(asString(kind));
  return first(span, 'gen_ai.request.model') !== undefined;
}

export function usageIn(span: Span): Usage | undefined {
  if (span.usage) return span.usage;
  const figure = (...names: string[]): unknown =>
    first(span, ...names.map((name) => (name.startsWith('llm.') ? name : `gen_ai.usage.${name}`)));
  return usageOf({
    input: figure('llm.token_count.prompt', 'input_tokens', 'prompt_tokens'),
    output: figure('llm.token_count.completion', 'output_tokens', 'completion_tokens'),
    total: figure('llm.token_count.total', 'total_tokens', 'llm.usage.total_tokens'),
    cacheRead: figure(
      'llm.token_count.prompt_details.cache_read',
      'cache_read.input_tokens',
      'cache_read_input_tokens',
    ),
    cacheWrite: figure(
      'llm.token_count.prompt_details.cache_write',
      'cache_write.input_tokens',
      'cache_creation.input_tokens',
      'cache_creation_input_tokens',
    ),
  });
}

function readModelCall(span: Span): ModelCall {
  const messages = inputOf(span);
  const request = itemsOf((scratch) => {
    if (messages.length > 0) scratch.tools(toolsOf(span));
    for (const message of messages) addMessage(scratch, message);
  });
  const model = asString(first(span, 'gen_ai.response.model', 'llm.model_name', 'gen_ai.request.model'));
  return { span, model, usage: usageIn(span), request, reply: outputOf(span) };
}

/** It has results without their calls, because the provider keeps the history or the tracer left them out. */
export const isSequel = ({ request }: ModelCall): boolean =>
  request.some(({ kind }) => kind === 'result') &&
  !request.some(({ kind }) => kind === 'call' || kind === 'assistant');

const lastInput = ({ request }: ModelCall): string | undefined => request.at(-1)?.texts[0];

/** Two independent tracers may record one call. Their spans then have the same input and cover the same time. */
const isSameCall = (outer: ModelCall, inner: ModelCall): boolean =>
  outer.span.trace === inner.span.trace &&
  outer.span.name !== inner.span.name &&
  inner.span.end <= outer.span.end &&
  inner.span.start < outer.span.end &&
  lastInput(inner) !== undefined &&
  lastInput(inner) === lastInput(outer);

/** Prefers the inner span, which is closer to what was sent, and takes from the outer what the inner lacks. */
function merge(outer: ModelCall, inner: ModelCall): ModelCall {
  // Some tracers flatten a whole request into one string.
  const { request, reply } = inner.request.length >= Math.min(outer.request.length || 1, 2) ? inner : outer;
  return {
    span: inner.span,
    model: inner.model || outer.model,
    usage: inner.usage ?? outer.usage,
    request,
    reply,
  };
}

/** One for each real call, though a framework, its model wrapper and the provider's client may each add a span. */
export function readModelCalls(spans: readonly Span[]): ModelCall[] {
  const modelSpans = spans.filter(isModelSpan);
  const wrappersOf = (span: Span): Span[] => {
    const ancestors = ancestorsOf(span);
    const tool = ancestors.findIndex(isToolSpan);
    return ancestors.slice(0, tool < 0 ? undefined : tool).filter(isModelSpan);
  };
  const wrappers = new Set(modelSpans.flatMap(wrappersOf));
  const innermost = modelSpans.filter((span) => !wrappers.has(span));
  const callsWithin = new Map<Span, number>();
  for (const wrapper of innermost.flatMap(wrappersOf))
    callsWithin.set(wrapper, (callsWithin.get(wrapper) ?? 0) + 1);

  const calls: ModelCall[] = [];
  for (const span of innermost) {
    // A span around several calls holds their totals, so it is not merged into any of them.
    const around = wrappersOf(span).filter((wrapper) => callsWithin.get(wrapper) === 1);
    const call = around.map(readModelCall).reduce((inner, outer) => merge(outer, inner), readModelCall(span));
    const same = calls.findLastIndex((other) => isSameCall(other, call));
    if (same < 0) calls.push(call);
    else calls[same] = merge(calls[same], call);
  }
  return calls;
}

function readToolRun(span: Span): ToolRun {
  const output = first(
    span,
    'output.value',
    'gen_ai.tool.call.result',
    'gcp.vertex.agent.tool_response',
    'traceloop.entity.output',
    'ai.toolCall.result',
    'tool_response',
  );
  return {
    span,
    id: asId(first(span, 'gen_ai.tool.call.id', 'tool.id', 'tool_call.id', 'ai.toolCall.id')),
    tool:
      asString(first(span, 'tool.name', 'gen_ai.tool.name', 'traceloop.entity.name', 'ai.toolCall.name')) ||
      span.name,
    input: first(
      span,
      'input.value',
      'gen_ai.tool.call.arguments',
      'gcp.vertex.agent.tool_call_args',
      'traceloop.entity.input',
      'ai.toolCall.args',
      'tool_arguments',
    ),
    output: output === undefined ? undefined : readValue(output),
  };
}

/** Google's ADK adds a span that only sums up calls made in parallel. */
export const readToolRuns = (spans: readonly Span[]): ToolRun[] =>
  spans
    .filter(isToolSpan)
    .map(readToolRun)
    .filter(({ tool }) => tool !== '(merged tools)');
