// Codex reports a call's usage in a `token_usage_record`, and again in a `token_count` event, which it may repeat.
// Older versions write only the event, and a summary that the server wrote has only the record.

import type { Usage } from '../../../core/session/events';
import { asObject, asText, type JsonObject } from '../../../wire/fields';
import { usageOf } from '../../../wire/usage';
import { isModelItem } from '../../../wire/responses';
import { eventOf, isTurnStart, itemOf } from './lines';

interface Report {
  /** Tells a new report from a repeated one. */
  key: string;
  usage?: Usage;
}

const isRecord = ({ type }: JsonObject): boolean => type === 'token_usage_record';

function usageIn(value: unknown): Usage | undefined {
  const figures = asObject(value);
  return usageOf({
    input: figures.input_tokens,
    output: figures.output_tokens,
    total: figures.total_tokens,
    cacheRead: figures.cached_input_tokens,
    cacheWrite: figures.cache_write_input_tokens,
  });
}

/** `usage` is absent for other lines, for a count with no `info`, and for the estimate that follows a compaction. */
function reportOf(line: JsonObject): Report {
  if (isRecord(line)) {
    const { response_id: id, usage, thread_token_usage: total } = asObject(line.payload);
    return { key: asText([id, total ?? usage]), usage: usageIn(usage) };
  }
  const info = asObject(eventOf(line).type === 'token_count' && eventOf(line).info);
  return { key: asText(info.total_token_usage), usage: usageIn(info.last_token_usage) };
}

function turnsOf(lines: readonly JsonObject[]): JsonObject[][] {
  const turns: JsonObject[][] = [[]];
  for (const line of lines) {
    if (isTurnStart(line)) turns.push([]);
    turns[turns.length - 1].push(line);
  }
  return turns;
}

interface Turn {
  hasRecords: boolean;
  hasCalls: boolean;
  /** What the model has written since its last call was reported. */
  output: JsonObject[];
}

export class ModelCalls {
  /** Each call's usage, keyed by the line that reports it. */
  readonly usages = new Map<JsonObject, Usage>();
  /** The keys of `usages` whose call wrote a summary. */
  readonly summaries = new Set<JsonObject>();
  /** The items that such calls wrote, which no later request holds. */
  readonly summaryOutput = new Set<JsonObject>();
  private readonly summaryIds = new Set<unknown>();
  private readonly stepIds = new Set<unknown>();
  private readonly seen = new Set<string>();
  private turn: Turn = { hasRecords: false, hasCalls: false, output: [] };

  /** Takes the next lines. False if they show that an earlier line was taken for what it is not. */
  add(lines: readonly JsonObject[]): boolean {
    const ids = lines
      .map(({ payload }) => asObject(payload).compaction_response_id)
      .filter((id) => id != null);
    if (ids.some((id) => this.stepIds.has(id))) return false;
    for (const id of ids) this.summaryIds.add(id);
    const [earlierOutput] = this.turn.output;
    // One file can hold turns from an older version and from a newer one.
    for (const [index, turn] of turnsOf(lines).entries()) {
      if (index > 0) this.turn = { hasRecords: false, hasCalls: false, output: [] };
      if (!this.turn.hasRecords && turn.some(isRecord)) {
        if (this.turn.hasCalls) return false;
        this.turn.hasRecords = true;
      }
      for (const line of turn) this.addLine(line);
    }
    return !this.summaryOutput.has(earlierOutput);
  }

  private addLine(line: JsonObject): void {
    const { turn, seen } = this;
    if (isModelItem(itemOf(line))) turn.output.push(line);
    else if (line.type === 'response_item') turn.output = [];
    const { key, usage } = reportOf(line);
    if (!usage || seen.has(key)) return;
    seen.add(key);
    if (turn.hasRecords && !isRecord(line)) return;
    turn.hasCalls = true;
    this.usages.set(line, usage);
    const id = asObject(line.payload).response_id;
    if (this.summaryIds.has(id)) {
      this.summaries.add(line);
      for (const written of turn.output) this.summaryOutput.add(written);
    } else this.stepIds.add(id);
    turn.output = [];
  }
}
