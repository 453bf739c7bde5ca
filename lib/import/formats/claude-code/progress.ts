import { asObject, asString, asTime, type JsonObject } from '../../../wire/fields';
import type { Response } from '../../transcript';
import { callIdOf, reportedIn, responsesIn } from './responses';

/** The calls of sub-agents that a file's `progress` lines repeat. They are steps only in the sub-agents' own files. */
export function relayedCalls(records: readonly JsonObject[]): Response[] {
  const relayed = records
    .filter(({ type }) => type === 'progress')
    .map(({ data }) => asObject(asObject(data).message));
  return [...responsesIn(relayed).values()].map((lines) => {
    const [[first], { own: usage }] = [lines, reportedIn(lines)];
    const model = asString(asObject(first.message).model);
    return { type: 'response', id: callIdOf(first, usage), time: asTime(first.timestamp), model, usage };
  });
}
