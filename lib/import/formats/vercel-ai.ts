import { isObject } from '../../core/text/json';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asId, asObject, asObjects, asString, asText, type JsonObject } from '../../wire/fields';
import { addContent, UNSENT, type PartReader, type Piece, type Speaker } from '../mixed-content';
import { readParts, readValue, reasoningParts, type Parts } from '../../wire/parts';
import { ThreadBuilder } from '../thread-builder';

const UNSENT_TYPES =
  /^(step-start|source|source-url|source-document|data-.*|tool-approval-(request|response))$/;
const OUTPUT_TYPES = /^(text|json|error-text|error-json|content|execution-denied)$/;
const DENIED = 'Tool execution denied.';

/** Reasoning, with the signed or encrypted form that the SDK files under the provider's name. */
export function sdkReasoning(text: unknown, providerMetadata: unknown): Parts {
  const fields = asObjects(Object.values(asObject(providerMetadata))).flatMap((entry) =>
    Object.entries(entry),
  );
  const encrypted = fields.find(([key, value]) => value && /signature|encrypted|opaque|redacted/i.test(key));
  return reasoningParts(asString(text), encrypted?.[1]);
}

function readOutput({ output, result, isError }: JsonObject): { body: Parts; failed: boolean } {
  const { type, value, reason } = asObject(output);
  // Version 4, and the results of a step, hold the tool's own value with no wrapper.
  const isWrapped = OUTPUT_TYPES.test(asString(type)) && (value !== undefined || type === 'execution-denied');
  if (!isWrapped) return { body: readValue(output ?? result), failed: isError === true };
  if (type === 'execution-denied') return { body: readValue(reason ?? DENIED), failed: true };
  return {
    body: (type === 'content' ? readParts : readValue)(value),
    failed: asString(type).startsWith('error'),
  };
}

/** A part of a model message. */
export function readSdkPart(part: JsonObject): Piece | undefined {
  const call = { id: asId(part.toolCallId), tool: asString(part.toolName) };
  switch (part.type) {
    case 'tool-call':
      return { kind: 'call', ...call, input: part.input ?? part.args };
    case 'tool-result':
      return { kind: 'result', ...call, ...readOutput(part) };
    case 'reasoning': {
      const metadata = part.providerOptions ?? part.providerMetadata;
      return { kind: 'reasoning', body: sdkReasoning(part.text ?? part.reasoning, metadata) };
    }
    case 'redacted-reasoning':
      return { kind: 'reasoning', body: reasoningParts('', part.data) };
    case 'reasoning-file':
      return { kind: 'content', part: { ...part, type: 'file' } };
    default:
      return UNSENT_TYPES.test(asString(part.type)) ? UNSENT : undefined;
  }
}

/** A UI message holds a call and its result in one part, which this makes into a model message's two. */
function splitToolPart(part: JsonObject): JsonObject[] {
  const type = asString(part.type);
  const use = asObject(part.toolInvocation ?? part);
  const { state, toolCallId } = use;
  if (!state || !(type === 'dynamic-tool' || type.startsWith('tool-'))) return [part];
  if (state === 'input-streaming' || state === 'partial-call') return [];

  const names = { toolCallId, toolName: use.toolName ?? type.slice('tool-'.length) };
  const call = {
    ...names,
    type: 'tool-call',
    providerExecuted: use.providerExecuted,
    input: use.input ?? use.rawInput ?? use.args,
  };
  const answer = (output: JsonObject): JsonObject[] => [call, { ...names, type: 'tool-result', output }];
  if (state === 'output-error') return answer({ type: 'error-text', value: use.errorText ?? '' });
  if (state === 'output-denied')
    return answer({ type: 'execution-denied', reason: asObject(use.approval).reason });
  if (state !== 'output-available' && state !== 'result') return [call];
  return answer({ type: 'json', value: use.output ?? use.result ?? null });
}

/** One UI message can hold many model calls, each opened by `step-start`. */
function stepsOf({ parts, content, toolInvocations }: JsonObject): unknown[][] {
  if (!Array.isArray(parts)) {
    const uses = asObjects(toolInvocations).map((toolInvocation) => ({
      type: 'tool-invocation',
      toolInvocation,
    }));
    return [[...[content].flat(), ...uses.flatMap(splitToolPart)]];
  }
  const steps: JsonObject[][] = [[]];
  for (const part of asObjects(parts)) {
    if (part.type === 'step-start') steps.push([]);
    else steps[steps.length - 1].push(...splitToolPart(part));
  }
  return steps.filter((step) => step.some((part) => readSdkPart(part) !== UNSENT));
}

/** A tool that the provider ran is part of the response, not a call to the harness. */
function readerFor(parts: unknown[]): PartReader {
  const providerRun = new Set(
    asObjects(parts).flatMap((part) => (part.providerExecuted ? [part.toolCallId] : [])),
  );
  return (part) => {
    const piece = readSdkPart(part);
    if (!providerRun.has(part.toolCallId)) return piece;
    if (piece?.kind === 'call') return { kind: 'message', body: `${piece.tool} ${asText(piece.input)}` };
    return piece?.kind === 'result' ? { kind: 'message', body: piece.body } : piece;
  };
}

export const addSdkParts = (thread: ThreadBuilder, speaker: Speaker, parts: unknown[]): void =>
  addContent(thread, speaker, parts, readerFor(parts));

const messagesOf = (record: JsonObject): JsonObject[] => [
  ...asObjects(record.messages ?? record.prompt),
  ...asObjects(asObject(record.response).messages),
];

function readRun(record: JsonObject, unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  thread.title = asString(record.title);
  thread.model = asString(record.model ?? asObject(record.response).modelId);
  thread.system(asString(record.system));
  thread.user(asString(record.prompt));
  for (const message of messagesOf(record)) {
    const speaker = message.role === 'tool' ? 'user' : message.role;
    if (speaker !== 'system' && speaker !== 'user' && speaker !== 'assistant') {
      unknown(speaker);
      continue;
    }
    thread.at(message.createdAt);
    for (const parts of stepsOf(message)) {
      if (speaker === 'assistant') thread.response();
      addSdkParts(thread, speaker, parts);
    }
  }
  return thread;
}

const isUiPart = (part: JsonObject): boolean =>
  'toolCallId' in part || isObject(part.toolInvocation) || (part.type === 'text' && 'text' in part);

const isSdkMessage = ({ role, parts, content, toolInvocations }: JsonObject): boolean =>
  typeof role === 'string' &&
  (asObjects(parts).some(isUiPart) ||
    asObjects(toolInvocations).length > 0 ||
    asObjects(content).some(({ type }) => type === 'tool-call' || type === 'tool-result'));

export const vercelAi: Importer = {
  format: 'vercel-ai',
  name: 'Vercel AI SDK',
  detect: (records) =>
    records.some((record) => isSdkMessage(record) || messagesOf(record).some(isSdkMessage)),
  read(records, unknown) {
    const runs = records.some(isSdkMessage) ? [{ messages: records }] : records;
    return { threads: runs.map((record) => readRun(record, unknown)) };
  },
};
