import { isObject } from '../../core/text/json';
import { Tally } from '../file-counts';
import type { Importer } from '../importer';
import { asCount, asObject, asString, type JsonObject } from '../../wire/fields';
import type { ThreadBuilder } from '../thread-builder';
import { joinBases } from './codex/bases';
import { countCopied } from './codex/fork';
import { isUserTurn, itemOf } from './codex/lines';
import { readModelCalls, type ModelCalls } from './codex/model-calls';
import { Rollout } from './codex/rollout';
import { callIdOf, isCallItem, isResultItem, resultParts } from '../../wire/responses';

const LINE_TYPES = new Set<unknown>(['session_meta', 'response_item', 'turn_context', 'compacted']);

/** Takes out the turns that the user rolled back. */
function withoutRollbacks(lines: readonly JsonObject[]): JsonObject[] {
  const kept: JsonObject[] = [];
  const turnStarts: number[] = [];
  for (const line of lines) {
    const payload = asObject(line.payload);
    if (isUserTurn(line)) turnStarts.push(kept.length);
    const undone = payload.type === 'thread_rolled_back' ? asCount(payload.num_turns) : 0;
    if (undone > 0) kept.length = turnStarts.splice(-undone).at(0) ?? kept.length;
    else kept.push(line);
  }
  return kept;
}

function addRolledBack(
  thread: ThreadBuilder,
  lines: readonly JsonObject[],
  kept: ReadonlySet<JsonObject>,
  lastCopied: JsonObject | undefined,
  { usages }: ModelCalls,
): void {
  let [model, isOwn] = ['', !lastCopied];
  for (const line of lines) {
    if (line.type === 'turn_context') model = asString(asObject(line.payload).model) || model;
    const usage = isOwn && !kept.has(line) && usages.get(line);
    if (usage) thread.abandon(line.timestamp, { model, usage });
    isOwn ||= line === lastCopied;
  }
}

const isLine = ({ type, payload }: JsonObject): boolean => LINE_TYPES.has(type) && isObject(payload);

const isBareState = (record: JsonObject): boolean => record.record_type === 'state';

/** The earliest rollouts have a header with no type, then bare items among `state` records. */
const wrapBareItems = (records: readonly JsonObject[]): JsonObject[] =>
  records
    .filter((record) => !isBareState(record))
    .map((payload) => ({
      type: payload.type ? 'response_item' : 'session_meta',
      timestamp: payload.timestamp,
      payload,
    }));

export const codex: Importer = {
  format: 'codex',
  name: 'Codex',
  detect: (records) => records.some((record) => isLine(record) || isBareState(record)),
  relate: joinBases,
  read(records, unknown) {
    const lines = records.some(isLine) ? records : wrapBareItems(records);
    const calls = readModelCalls(lines);
    const tally = new Tally();
    for (const line of lines) {
      const item = itemOf(line);
      if (calls.usages.has(line)) tally.response(line, calls.usages.get(line));
      else if (line.type === 'compacted') tally.compaction();
      else if (isCallItem(item)) tally.call(callIdOf(item));
      else if (isResultItem(item)) tally.result(callIdOf(item), resultParts(item));
    }

    const rollout = new Rollout(calls, unknown);
    const kept = withoutRollbacks(lines).filter((line) => !calls.summaryOutput.has(line));
    const lastCopied = kept[countCopied(kept) - 1];
    for (const line of kept) {
      rollout.add(line);
      if (line === lastCopied) rollout.fork();
    }
    rollout.flushUsage();
    if (kept.length < lines.length) addRolledBack(rollout.thread, lines, new Set(kept), lastCopied, calls);
    const { modelCalls, ...counts } = tally.counts;
    // A file with no token counts has no count of model calls here, so its steps are counted instead.
    return { threads: [rollout.thread], counts: modelCalls ? { ...counts, modelCalls } : counts };
  },
};
