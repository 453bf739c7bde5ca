import type { FileCounts } from '../../core/session/events';
import { isObject } from '../../core/text/json';
import { Tally } from '../file-counts';
import { growingImporter, type Reading, type RecordReader } from '../importer';
import type { NoteUnknown } from '../../wire/api';
import { asCount, asObject, asString, type JsonObject } from '../../wire/fields';
import type { ThreadBuilder } from '../thread-builder';
import { joinBases } from './codex/bases';
import { countCopied } from './codex/fork';
import { isUserTurn, itemOf } from './codex/lines';
import { ModelCalls } from './codex/model-calls';
import { Rollout } from './codex/rollout';
import { callIdOf, isCallItem, isResultItem, resultParts } from '../../wire/responses';

const LINE_TYPES = new Set<unknown>(['session_meta', 'response_item', 'turn_context', 'compacted']);

function turnsUndoneBy(line: JsonObject): number {
  const { type, num_turns } = asObject(line.payload);
  return type === 'thread_rolled_back' ? asCount(num_turns) : 0;
}

/** Takes out the turns that the user rolled back. */
function withoutRollbacks(lines: readonly JsonObject[]): JsonObject[] {
  const kept: JsonObject[] = [];
  const turnStarts: number[] = [];
  for (const line of lines) {
    if (isUserTurn(line)) turnStarts.push(kept.length);
    const undone = turnsUndoneBy(line);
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

class RolloutReader implements RecordReader {
  private readonly calls = new ModelCalls();
  private readonly tally = new Tally();
  private readonly rollout: Rollout;
  /** The lines that the thread was built from. */
  private readonly kept: JsonObject[] = [];
  private copy?: ReturnType<typeof countCopied>;
  private isBare?: boolean;
  private endsInUsage = false;

  constructor(unknown: NoteUnknown) {
    this.rollout = new Rollout(this.calls, unknown);
  }

  add(records: readonly JsonObject[]): Reading | undefined {
    const { calls, rollout, copy: before } = this;
    const hasLines = records.some(isLine);
    this.isBare ??= !hasLines;
    const lines = this.isBare ? wrapBareItems(records) : records;
    const hadUsage = calls.usages.size > 0;
    if ((this.isBare && hasLines) || this.endsInUsage || !calls.add(lines)) return undefined;
    // Where a response ends depends on whether the file reports any usage.
    if (before && (hadUsage !== calls.usages.size > 0 || lines.some(turnsUndoneBy))) return undefined;

    const kept = withoutRollbacks(lines).filter((line) => !calls.summaryOutput.has(line));
    for (const line of kept) this.kept.push(line);
    this.copy = before?.isFinal ? before : countCopied(this.kept);
    if (before && before.count !== this.copy.count) return undefined;
    const lastCopied = this.kept[this.copy.count - 1];
    for (const line of kept) {
      rollout.add(line);
      if (line === lastCopied) rollout.fork();
    }
    this.endsInUsage = rollout.flushUsage();
    if (kept.length < lines.length) addRolledBack(rollout.thread, lines, new Set(kept), lastCopied, calls);
    return { threads: [rollout.thread], counts: this.count(lines) };
  }

  private count(lines: readonly JsonObject[]): FileCounts {
    const { calls, tally } = this;
    for (const line of lines) {
      const item = itemOf(line);
      if (calls.usages.has(line)) tally.response(line, calls.usages.get(line));
      else if (line.type === 'compacted') tally.compaction();
      else if (isCallItem(item)) tally.call(callIdOf(item));
      else if (isResultItem(item)) tally.result(callIdOf(item), resultParts(item));
    }
    // A file with no token counts has no count of model calls here, so its steps are counted instead.
    return { ...tally.counts, modelCalls: tally.counts.modelCalls || this.rollout.thread.steps };
  }
}

export const codex = growingImporter(
  {
    format: 'codex',
    name: 'Codex',
    detect: (records) => records.some((record) => isLine(record) || isBareState(record)),
  },
  { relater: () => joinBases, reader: (unknown) => new RolloutReader(unknown) },
);
