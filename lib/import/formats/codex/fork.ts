// A fork's rollout starts with a copy of its parent's, usage included. Versions differ in what marks the copy's end.

import { asCount, asObject, asString, asTime, type JsonObject } from '../../../wire/fields';
import { isModelItem } from '../../../wire/responses';
import { isHeader, isTurnStart, isUserTurn, itemOf } from './lines';

const PAUSE_MS = 1000;
/** A version 7 UUID starts with the time at which it was made. */
const UUID_TIME = /^[\da-f]{8}-[\da-f]{4}(?=-7)/;

const timeIn = (id: unknown): string | undefined => UUID_TIME.exec(asString(id))?.[0];

/** The fork's own turns are those whose ids were made after its own. */
function byIds(lines: readonly JsonObject[], header: JsonObject): number | undefined {
  const forked = timeIn(header.id);
  const turns = lines.map(({ payload }) => timeIn(asObject(payload).turn_id));
  if (!forked || !turns.some(Boolean)) return undefined;
  const own = turns.findIndex((started) => started && started >= forked);
  return own < 0 ? lines.length : own;
}

/** Uses the header's number for the first own line. When Codex migrates an old file, that is wrongly past the end. */
function byOrdinal(lines: readonly JsonObject[], header: JsonObject): number | undefined {
  const first = asCount(header.subagent_history_start_ordinal ?? header.forked_from_ordinal_exclusive);
  const own = lines.findIndex((line) => !isHeader(line) && asCount(line.ordinal) >= first);
  return first > 0 && own >= 0 ? own : undefined;
}

/** The copy is written all at once, so the first output after a pause belongs to the fork's own first turn. */
function byPause(lines: readonly JsonObject[]): number {
  let [latest, turn, hasPaused] = [0, 0, false];
  for (const [place, line] of lines.entries()) {
    const time = asTime(line.timestamp) ?? latest;
    hasPaused ||= latest > 0 && time - latest >= PAUSE_MS;
    latest = Math.max(latest, time);
    if (isTurnStart(line) || isUserTurn(line)) turn = place;
    if (hasPaused && isModelItem(itemOf(line))) return turn;
  }
  return hasPaused ? lines.length : 0;
}

/** How many of the first lines were copied from the parent. Unless `isFinal`, more lines may change the count. */
export function countCopied(lines: readonly JsonObject[]): { count: number; isFinal: boolean } {
  const [header = {}, ...others] = lines.filter(isHeader).map(({ payload }) => asObject(payload));
  // Rollouts that were joined into one file have several headers too, but not at the start.
  const repeatsHeader = lines.length > 1 && isHeader(lines[1]) && others[0]?.id !== header.id;
  if (!header.forked_from_id && !header.subagent_history_start_ordinal && !repeatsHeader) {
    return { count: 0, isFinal: lines.length > 1 };
  }
  const count = byIds(lines, header);
  if (count !== undefined) return { count, isFinal: count < lines.length };
  return { count: byOrdinal(lines, header) ?? byPause(lines), isFinal: false };
}
