import { isPreamble } from '../../core/session/categories';
import type { Usage } from '../../core/session/events';
import { Tally } from '../file-counts';
import type { NoteUnknown } from '../../wire/api';
import type { Importer } from '../importer';
import { asCount, asId, asObject, asObjects, asString, type JsonObject } from '../../wire/fields';
import { readParts, readTools, textOf, type Parts } from '../../wire/parts';
import { itemsOf } from '../snapshots';
import { ThreadBuilder } from '../thread-builder';
import { newItem } from '../transcript';
import { usageOf } from '../../wire/usage';

const TERMINUS_HANDOFF = /^Performed context summari[sz]ation/;
const CLAUDE_CODE_SUMMARY = /^This session is being continued from a previous conversation/;

const resultsOf = (step: JsonObject): JsonObject[] => asObjects(asObject(step.observation).results);
const observed = (step: JsonObject): Parts => readParts(resultsOf(step).flatMap((result) => result.content));
const stepsOf = (trajectory: JsonObject): JsonObject[] => asObjects(trajectory.steps);

function usageIn(step: JsonObject): Usage | undefined {
  const metrics = asObject(step.metrics);
  const extra = asObject(metrics.extra);
  return usageOf({
    // VibeLens adds this field, and leaves it out of `prompt_tokens`.
    input: asCount(metrics.prompt_tokens) + asCount(metrics.cache_creation_tokens),
    output: metrics.completion_tokens,
    cacheRead: metrics.cached_tokens,
    cacheWrite:
      metrics.cache_creation_tokens ?? extra.cache_creation_input_tokens ?? extra.cache_write_input_tokens,
  });
}

/** Version 1.7 marks a compaction in `extra`. In earlier versions it is recognised by the message's wording. */
function compactionIn(step: JsonObject): 'replace' | 'handoff' | 'summary' | undefined {
  if (step.source === 'agent' || step.is_copied_context) return undefined;
  const message = asString(step.message);
  if (TERMINUS_HANDOFF.test(message)) return 'handoff';
  if (CLAUDE_CODE_SUMMARY.test(message)) return 'summary';
  return asObject(asObject(step.extra).context_management).boundary === 'replace' ? 'replace' : undefined;
}

function addAgentStep(thread: ThreadBuilder, step: JsonObject): void {
  const calls = asObjects(step.tool_calls);
  thread.response({ model: asString(step.model_name), usage: usageIn(step) });
  thread.reasoning(asString(step.reasoning_content));
  thread.assistant(readParts(step.message));
  for (const call of calls)
    thread.call(asId(call.tool_call_id), asString(call.function_name), call.arguments);
  resultsOf(step).forEach(({ source_call_id: id, content }, index) => {
    // An agent that writes its actions as text gets what it observes as a message.
    if (id == null && index >= calls.length) thread.user(readParts(content));
    else thread.result(asId(id), readParts(content));
  });
}

function addStep(thread: ThreadBuilder, step: JsonObject, unknown: NoteUnknown, isOpening: boolean): void {
  if (step.source === 'agent') return addAgentStep(thread, step);
  if (step.source !== 'system' && step.source !== 'user') return unknown(step.source);
  // Later system steps are notices in the conversation, which a compaction removes like any other message.
  thread[step.source === 'system' && isOpening ? 'system' : 'user'](readParts(step.message));
  thread.user(observed(step));
}

/** The Terminus agent keeps the task, and replaces the rest of the history with the next user step. */
function handOff(thread: ThreadBuilder, answers: JsonObject | undefined): void {
  const task = thread.window.find(({ kind }) => kind === 'user');
  const kept = thread.window.filter((item) => item === task || isPreamble(item));
  const summary = answers ? [newItem('summary', readParts(answers.message))] : [];
  thread.rewrite('compact', 'The harness summarised the history and handed the task on.', [
    ...kept,
    ...summary,
  ]);
}

function addSteps(thread: ThreadBuilder, steps: JsonObject[], unknown: NoteUnknown): void {
  let answers: JsonObject | undefined;
  steps.forEach((step, index) => {
    if (step === answers) return;
    const compaction = compactionIn(step);
    const isOpening = thread.window.every(isPreamble);
    thread.at(step.timestamp);
    if (compaction === 'handoff') {
      answers = steps.at(index + 1)?.source === 'user' ? steps[index + 1] : undefined;
      handOff(thread, answers);
    } else if (compaction) {
      const summary =
        compaction === 'replace' && textOf(observed(step)) ? observed(step) : readParts(step.message);
      if (isOpening) thread.summary(summary);
      else thread.compact({ summary });
    } else if (step.is_copied_context || step.llm_call_count === 0) {
      thread.inherit(itemsOf((scratch) => addStep(scratch, step, unknown, isOpening)));
    } else addStep(thread, step, unknown, isOpening);
  });
}

/** A reference is a path or an object. A session id is tried last: from version 1.7, trajectories may share one. */
function keyOf(reference: unknown): string {
  const { trajectory_id: id, trajectory_path: path, session_id: session } = asObject(reference);
  return asString(id) || asString(path ?? reference).replace(/^.*[/\\]/, '') || asString(session);
}

function linkOthers(thread: ThreadBuilder, trajectory: JsonObject): void {
  for (const result of stepsOf(trajectory).flatMap(resultsOf)) {
    for (const reference of asObjects(result.subagent_trajectory_ref)) {
      const id = asId(result.source_call_id);
      thread.links.push({ child: keyOf(reference), call: id ? thread.findCall(id) : undefined });
    }
  }
  // A continuation starts from a window of its own, so it is a thread too.
  const continuation = keyOf(trajectory.continued_trajectory_ref);
  if (continuation) thread.links.push({ child: continuation });
}

function readTrajectory({ trajectory, parent }: Nested, unknown: NoteUnknown): ThreadBuilder {
  const thread = new ThreadBuilder();
  const agent = asObject(trajectory.agent);
  thread.model = asString(agent.model_name);
  thread.keys.push(idOf(trajectory));
  thread.parentKey = idOf(parent ?? asObject(trajectory.parent_trajectory_ref));
  thread.tools(readTools(agent.tool_definitions));
  addSteps(thread, stepsOf(trajectory), unknown);
  linkOthers(thread, trajectory);
  return thread;
}

interface Nested {
  trajectory: JsonObject;
  parent?: JsonObject;
}

const idOf = (trajectory: JsonObject): string => asString(trajectory.trajectory_id ?? trajectory.session_id);

const withEmbedded = (trajectory: JsonObject, parent?: JsonObject): Nested[] => [
  { trajectory, parent },
  ...asObjects(trajectory.subagent_trajectories).flatMap((child) => withEmbedded(child, trajectory)),
];

function tallySteps(steps: JsonObject[]): Tally {
  const tally = new Tally();
  for (const step of steps) {
    if (compactionIn(step)) tally.compaction();
    if (step.source !== 'agent') continue;
    tally.response(step, usageIn(step));
    for (const call of asObjects(step.tool_calls)) tally.call(call.tool_call_id);
    for (const result of resultsOf(step)) tally.result(result.source_call_id, readParts(result.content));
  }
  return tally;
}

export const atif: Importer = {
  format: 'atif',
  name: 'ATIF',
  detect: (records) =>
    records.some((record) => asString(record.schema_version).startsWith('ATIF-v') && 'steps' in record),
  read(records, unknown) {
    const all = records.flatMap((record) => withEmbedded(record));
    return {
      threads: all.map((nested) => readTrajectory(nested, unknown)),
      counts: tallySteps(all.flatMap(({ trajectory }) => stepsOf(trajectory))).counts,
    };
  },
};
