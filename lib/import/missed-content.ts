// Many agents write files that look like a known format but spell their calls, results or replies differently. They
// would import with those parts missing, so what an importer found is checked against what the file holds.

import { isModelOutput } from '../core/session/categories';
import type { FileCounts } from '../core/session/events';
import { isObject } from '../core/text/json';
import { asList, asObjects, asString, type JsonObject } from '../wire/fields';
import type { ThreadBuilder } from './thread-builder';
import { isEmpty } from '../wire/parts';

const CALL = /^(tool|function)[_-]?(use|call|request)s?$/i;
const RESULT = /^(tool|function)[_-]?(call[_-]?)?(result|response|output|return)s?$/i;
const TEXT_FIELD = /^(content|text|output|result|value|stdout)$/;
/** Fields that hold settings, a harness's notes or what a task expected, in shapes like those of a history. */
const NOT_HISTORY = /^(tools|functions|tool_choice|response_format|.*config|metadata|extra|expected.*)$/i;

/** Whether an object at any depth passes `test`. */
function holds(value: unknown, test: (object: JsonObject) => boolean): boolean {
  if (!isObject(value)) return asList(value).some((each) => holds(each, test));
  return (
    test(value) || Object.entries(value).some(([key, each]) => !NOT_HISTORY.test(key) && holds(each, test))
  );
}

const hasText = (value: unknown): boolean =>
  holds(value, (object) =>
    Object.entries(object).some(([key, text]) => TEXT_FIELD.test(key) && asString(text)),
  );

/** Returns the object if its `type` matches `name`, or else the objects in its fields whose keys match. */
const named = (object: JsonObject, name: RegExp): JsonObject[] =>
  name.test(asString(object.type))
    ? [object]
    : Object.entries(object).flatMap(([key, value]) => (name.test(key) ? asObjects([value].flat()) : []));

/** A tool that the provider ran is read as part of its response. */
const isCall = (object: JsonObject): boolean =>
  named(object, CALL).some((call) => !call.providerExecuted && Object.keys(call).length > 1);

const answersOneOf = (ids: ReadonlySet<unknown>) => (object: JsonObject) =>
  (object.role === 'tool' ? [object] : named(object, RESULT)).some(
    (result) => Object.values(result).some((value) => ids.has(value)) && hasText(result),
  );

/** Claude Code writes its own errors as replies. */
const isReply = (object: JsonObject): boolean =>
  /^(assistant|model)$/.test(asString(object.role ?? object.type)) &&
  !holds(object, ({ model }) => model === '<synthetic>') &&
  hasText(object);

/** Names what the file holds but the importer found none of, such as "tool calls". Undefined if nothing. */
export function missedContent(
  records: readonly JsonObject[],
  threads: readonly ThreadBuilder[],
  counts: FileCounts,
): string | undefined {
  const entries = threads.length === 1 ? threads[0].entries : threads.flatMap((thread) => thread.entries);
  const items = entries.filter((entry) => entry.type === 'item');
  const [calls, results] = ['call', 'result'].map((kind) => items.filter((item) => item.kind === kind));

  // `counts` includes abandoned branches, which were understood though they are in no thread.
  const hasCalls = calls.length > 0 ? calls.some(({ call }) => call?.tool !== 'unknown') : counts.toolCalls;
  if (!hasCalls && holds(records, isCall)) return 'tool calls';
  const hasResults = counts.largestToolResultChars || !results.every(isEmpty);
  const ids = new Set(hasResults ? [] : calls.flatMap(({ call }) => call?.id || []));
  if (ids.size > 0 && holds(records, answersOneOf(ids))) return 'tool results';
  const hasSteps = entries.some(({ type }) => type === 'response');
  const hasReplies = items.some(isModelOutput) || (!hasSteps && counts.modelCalls);
  return !hasReplies && holds(records, isReply) ? 'replies from a model' : undefined;
}
