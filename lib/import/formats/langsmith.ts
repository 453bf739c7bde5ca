// Runs from LangSmith's API or SDK: a list of them, or a root run with its `child_runs`.

import type { Usage } from '../../core/session/events';
import { asId, asList, asObject, asObjects, asString, asTime, type JsonObject } from '../../wire/fields';
import { anthropicUsage, openAiUsage } from '../../wire/usage';
import type { Importer } from '../importer';
import { langChainUsage, unwrap } from './langchain';
import type { Attributes, Span } from './otel/spans';
import { threadsOf } from './otel/threads';
import { modelAttributes, toolAttributes } from './otel/traced';

/** A run that was downloaded from the web app may not name its type. */
const typeOf = ({ run_type: type, outputs }: JsonObject): string =>
  asString(type) || (Array.isArray(asObject(outputs).generations) ? 'llm' : '');

const isRun = (record: JsonObject): boolean => typeOf(record) !== '' && 'inputs' in record;

/** Each run, with the ids that one in a tree may leave to its place. */
function runsIn(record: JsonObject, parent: JsonObject = {}): JsonObject[] {
  if (!isRun(record)) return asObjects(record.runs ?? record.traces).flatMap((run) => runsIn(run));
  const run = {
    ...record,
    id: record.id ?? record.run_id,
    run_type: typeOf(record),
    trace_id: record.trace_id ?? parent.trace_id ?? record.parent_run_id ?? record.id,
    parent_run_id: record.parent_run_id ?? parent.id,
  };
  return [run, ...asObjects(record.child_runs).flatMap((child) => runsIn(child, run))];
}

function usageIn(run: JsonObject, metadata: JsonObject): Usage | undefined {
  const outputs = asObject(run.outputs);
  const [generation] = asObjects(asList(outputs.generations).flat());
  const totals = {
    input_tokens: run.prompt_tokens,
    output_tokens: run.completion_tokens,
    input_token_details: run.prompt_token_details,
  };
  return (
    langChainUsage(unwrap(asObject(generation?.message))) ??
    langChainUsage({ usage_metadata: outputs.usage_metadata ?? metadata.usage_metadata }) ??
    (outputs.type === 'message' ? anthropicUsage : openAiUsage)(outputs.usage) ??
    langChainUsage({ usage_metadata: totals })
  );
}

function attributesOf({ run_type: type, inputs, outputs, error, extra }: JsonObject): Attributes {
  const { metadata, invocation_params: settings, tool_call_id: callId } = asObject(extra);
  if (type === 'tool') return toolAttributes(callId, inputs, asObject(outputs).output ?? error ?? outputs);
  if (type !== 'llm') return {};
  const { model, model_name: name, tools } = { ...asObject(inputs), ...asObject(settings) };
  return modelAttributes(asObject(metadata).ls_model_name ?? model ?? name, inputs, outputs, tools);
}

function spanOf(run: JsonObject): Span {
  const metadata = asObject(asObject(run.extra).metadata);
  const start = asTime(run.start_time) ?? 0;
  // A run's own `session_id` is its project's.
  const conversation = metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id;
  return {
    name: asString(run.name),
    trace: asId(run.trace_id),
    id: asId(run.id),
    parentId: asId(run.parent_run_id),
    start,
    end: asTime(run.end_time) ?? start,
    failed: !!run.error,
    attributes: { ...attributesOf(run), 'session.id': conversation },
    events: [],
    usage: usageIn(run, metadata),
  };
}

export const langSmith: Importer = {
  format: 'langsmith',
  name: 'LangSmith',
  // A root run without its children has no model call, but its messages are read as LangChain's.
  detect: (records) => records.some((record) => runsIn(record).some(({ run_type: type }) => type === 'llm')),
  read: (records) => ({ threads: threadsOf(records.flatMap((record) => runsIn(record)).map(spanOf)) }),
};
