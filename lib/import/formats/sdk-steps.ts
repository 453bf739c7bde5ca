// The AI SDK's `result.steps`, or a whole result. Each step may repeat the messages of all the steps before it.

import { isObject } from '../../core/text/json';
import { asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { usageFromUncached, usageOf } from '../../wire/usage';
import type { Importer } from '../importer';
import { splitAt } from '../record-groups';
import { itemsOf } from '../snapshots';
import { ThreadBuilder } from '../thread-builder';
import type { Response } from '../transcript';
import { addMessage } from './otel/messages';
import { inputOf, toolsOf } from './otel/recorded';
import { decode } from './otel/spans';
import { modelAttributes } from './otel/traced';
import { addSdkParts, vercelAi } from './vercel-ai';

const RESULT = /^tool-(result|error)$/;

const isStep = (record: JsonObject): boolean =>
  'finishReason' in record && isObject(record.usage) && Array.isArray(record.content ?? record.toolCalls);

function usageIn(step: JsonObject): Response['usage'] {
  const usage = asObject(step.usage);
  const details = asObject(usage.inputTokenDetails);
  const anthropic = asObject(asObject(step.providerMetadata).anthropic);
  const figures = {
    input: usage.inputTokens ?? usage.promptTokens,
    output: usage.outputTokens ?? usage.completionTokens,
    cacheRead: details.cacheReadTokens ?? usage.cachedInputTokens ?? anthropic.cacheReadInputTokens,
    cacheWrite: details.cacheWriteTokens ?? anthropic.cacheCreationInputTokens,
  };
  // Before version 6, Anthropic's input was passed on as it came, without the cache.
  const isPassedOn = !usage.inputTokenDetails && 'cacheCreationInputTokens' in anthropic;
  return (isPassedOn ? usageFromUncached : usageOf)(figures);
}

/** Version 4 has no `content`. */
const partsOf = ({ content, text, reasoning, toolCalls, toolResults }: JsonObject): JsonObject[] =>
  asObjects(
    content ?? [
      { type: 'reasoning', text: reasoning },
      { type: 'text', text },
      ...asObjects(toolCalls).map((call) => ({ ...call, type: 'tool-call' })),
      ...asObjects(toolResults).map((result) => ({ ...result, type: 'tool-result' })),
    ],
  );

/** The messages have a result as the model got it. `content` has the tool's own value, and loses an error's text. */
function asSent(step: JsonObject): (part: JsonObject) => JsonObject {
  const messages = asObjects(asObject(step.response).messages).slice(-2);
  const sent = messages
    .flatMap(({ content }) => asObjects(content))
    .filter(({ type }) => type === 'tool-result');
  return (part) => {
    if (!RESULT.test(asString(part.type))) return part;
    const own =
      part.type === 'tool-error' ? { ...part, type: 'tool-result', result: part.error, isError: true } : part;
    return sent.findLast(({ toolCallId }) => toolCallId === part.toolCallId) ?? own;
  };
}

/** The prompt is only in the body of the first request, in the provider's own shape. */
function addPrompt(thread: ThreadBuilder, { request }: JsonObject): void {
  const span = { attributes: modelAttributes('', decode(asObject(request).body), undefined), events: [] };
  thread.tools(toolsOf(span));
  thread.inherit(itemsOf((scratch) => inputOf(span).forEach((message) => addMessage(scratch, message))));
}

function readRun(steps: readonly JsonObject[]): ThreadBuilder {
  const thread = new ThreadBuilder();
  for (const step of steps) {
    const { id, modelId, timestamp } = asObject(step.response);
    if (step === steps[0]) addPrompt(thread.at(timestamp), step);
    thread.at(timestamp).response({ id: asId(id), model: asString(modelId), usage: usageIn(step) });
    addSdkParts(thread, 'assistant', partsOf(step).map(asSent(step)));
  }
  return thread;
}

/** A result has its last step's fields too. A line that is a list of steps arrives as `messages`. */
function stepsIn(record: JsonObject): JsonObject[] {
  const listed = asObjects(record.steps ?? record.messages).filter(isStep);
  return listed.length > 0 ? listed.with(0, { ...listed[0], stepNumber: 0 }) : [record].filter(isStep);
}

export const sdkSteps: Importer = {
  format: vercelAi.format,
  name: vercelAi.name,
  detect: (records) => records.some((record) => stepsIn(record).length > 0),
  read(records) {
    const isFirst = ({ stepNumber, stepType }: JsonObject): boolean =>
      stepNumber === 0 || stepType === 'initial';
    return { threads: splitAt(records.flatMap(stepsIn), isFirst).map(readRun) };
  },
};
