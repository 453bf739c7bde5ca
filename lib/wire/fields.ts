import { isLosslessNumber } from 'lossless-json';
import { parseExact, stringifyExact } from '../core/text/exact-json';
import { isObject, orUndefined } from '../core/text/json';
import { checkJsonExtent } from '../core/text/json-extent';

// Transcripts are other programs' files: any field may be absent or of any type. These readers never throw.

export type JsonObject = Readonly<Record<string, unknown>>;

const NOTHING: JsonObject = {};
const LATEST_TIME = 8.64e15;

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : NOTHING);

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

export const asObjects = (value: unknown): JsonObject[] => asList(value).filter(isObject);

export const asString = (value: unknown): string => (typeof value === 'string' ? value : '');

const isNumeric = (value: unknown): boolean => typeof value === 'number' || isLosslessNumber(value);

/** Some producers number their calls and messages. */
export const asId = (value: unknown): string => (isNumeric(value) ? String(value) : asString(value));

/** A whole number from 0 up, which may be written as a string. Anything else is 0. */
export function asCount(value: unknown): number {
  const count = typeof value === 'number' || typeof value === 'string' ? Math.round(Number(value)) : 0;
  return count > 0 && count < 2 ** 48 ? count : 0;
}

/** A string as it is, nothing for null, and JSON for the rest: how arguments and results reach a model. */
export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : value == null ? '' : stringifyExact(value);

/** As `parseJson`, but numbers keep every digit, for a value that `asText` will write again. */
export const parseExactJson = orUndefined((text) => {
  checkJsonExtent(text, 'The text');
  return parseExact(text);
});

/** Milliseconds since 1970, from an ISO date (UTC unless it says otherwise), seconds or milliseconds. */
export function asTime(value: unknown): number | null {
  let time = NaN;
  const number = isNumeric(value) ? Number(String(value)) : undefined;
  if (number !== undefined) time = Math.round(number < 1e11 ? number * 1000 : number);
  else if (typeof value === 'string' && /^\d{4}-\d\d-\d\d[T ]\d\d:/.test(value)) {
    time = Date.parse(value.endsWith('Z') || /[+-]\d\d:?\d\d$/.test(value) ? value : `${value}Z`);
  }
  return time > 0 && time <= LATEST_TIME ? time : null;
}
