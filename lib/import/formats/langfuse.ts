// A trace downloaded from Langfuse, or observations from its API or its exports.

import type { Usage } from '../../core/session/events';
import { asCount, asId, asObject, asObjects, asString, asTime, type JsonObject } from '../../wire/fields';
import { usageFromUncached, usageOf } from '../../wire/usage';
import type { Importer } from '../importer';
import { decode, type Attributes, type Span } from './otel/spans';
import { threadsOf } from './otel/threads';
import { modelAttributes, toolAttributes } from './otel/traced';

const TYPES = /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;
/** Where a span came by OpenTelemetry, these attributes are in its metadata, and are more exact than its input. */
const KEPT_ATTRIBUTES = /^(llm\.(input_messages|output_messages|tools)\.|ai\.prompt\.tools$)/;
const CALL_IDS = ['gen_ai.tool.call.id', 'ai.toolCall.id'];

/** Its SDKs write camelCase, and its exports to blob storage snake_case. */
const field = (record: JsonObject, name: string): unknown =>
  record[name] ?? record[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];

const isObservation = (record: JsonObject): boolean =>
  TYPES.test(asString(record.type)) && field(record, 'startTime') != null && field(record, 'traceId') != null;

function observationsIn(record: JsonObject): JsonObject[] {
  if (isObservation(record)) return [record];
  const trace = asObject(record.trace ?? record);
  const inner = asObjects(record.observations ?? trace.observations ?? record.traces ?? record.data);
  return inner
    .flatMap(observationsIn)
    .map((each) => ({ ...each, sessionId: each.sessionId ?? trace.sessionId }));
}

/**
 * Langfuse counts each token under one key, so `input` leaves out the keys for the cache.
 * Some integrations do not keep to that, which shows in the total, or in their keys' dotted names.
 */
function usageIn(observation: JsonObject): Usage | undefined {
  const details = asObject(decode(field(observation, 'usageDetails')));
  const given = Object.keys(details).length > 0 ? details : asObject(observation.usage);
  const sum = (pattern: RegExp): number =>
    Object.entries(given).reduce(
      (total, [key, count]) => total + (pattern.test(key) ? asCount(count) : 0),
      0,
    );
  const figures = {
    input: given.input ?? given.input_tokens ?? given.prompt_tokens ?? observation.promptTokens,
    output: sum(/^(output|completion_tokens$)/) || observation.completionTokens,
    cacheRead: sum(/cache_read|cached/),
    cacheWrite: sum(/cache_creation|cache_write/),
  };
  const isIncluded =
    sum(/^prompt_details\./) > 0 || asCount(given.total) === asCount(figures.input) + asCount(figures.output);
  return (isIncluded ? usageOf : usageFromUncached)(figures);
}

/** A download from the web app encodes each value as JSON, and some twice. */
const valueOf = (value: unknown): unknown => decode(decode(value));

function attributesOf(observation: JsonObject): Attributes {
  const [input, output] = [valueOf(observation.input), valueOf(observation.output)];
  const metadata = asObject(valueOf(observation.metadata));
  const original = asObject(valueOf(metadata.attributes));
  if (observation.type === 'TOOL') {
    const id = CALL_IDS.map((name) => original[name]).find(Boolean);
    return toolAttributes(id, input, observation.output == null ? observation.statusMessage : output);
  }
  if (observation.type !== 'GENERATION') return {};
  const model = observation.model ?? field(observation, 'providedModelName');
  const kept = Object.entries(original).filter(([name]) => KEPT_ATTRIBUTES.test(name));
  return { ...modelAttributes(model, input, output, metadata.tools), ...Object.fromEntries(kept) };
}

function spanOf(observation: JsonObject): Span {
  const trace = asId(field(observation, 'traceId'));
  const start = asTime(field(observation, 'startTime')) ?? 0;
  return {
    name: asString(observation.name),
    trace,
    id: `${trace}/${asId(observation.id)}`,
    parentId: `${trace}/${asId(field(observation, 'parentObservationId'))}`,
    start,
    end: asTime(field(observation, 'endTime')) ?? start,
    failed: observation.level === 'ERROR',
    attributes: { ...attributesOf(observation), 'session.id': field(observation, 'sessionId') },
    events: [],
    usage: usageIn(observation),
  };
}

export const langfuse: Importer = {
  format: 'langfuse',
  name: 'Langfuse',
  detect: (records) => records.some((record) => observationsIn(record).length > 0),
  read: (records) => ({ threads: threadsOf(records.flatMap(observationsIn).map(spanOf)) }),
};
