// A local server says what it knows of a model only outside the chat API, and each kind has routes of its own.
import { z } from 'zod';
import type { ServerWindow } from '../../model';
import type { Endpoint } from '../endpoint';

const LOOK_UP_MS = 5000;

/** What a server says of a model. Older servers say less. */
export interface ServedModel {
  window?: ServerWindow;
  parameters?: number;
  /** Whether its chat template has a place for tools. */
  knowsTools?: boolean;
  reasons?: boolean;
}

export interface ListedModel extends ServedModel {
  id: string;
}

/** Each method resolves to undefined if the server is of another kind. */
export interface ServerApi {
  /** The chat models. It loads none of them, so it may know only the windows of those that are loaded. */
  list(ask: Ask): Promise<ListedModel[] | undefined>;
  /** It may load the model, as a call would. */
  inspect(model: string, ask: Ask): Promise<ServedModel | undefined>;
}

/** Resolves to undefined if the server has no such route. With a body it is a POST, with a model call's time-out. */
export type Ask = <Reply>(
  path: string,
  schema: z.ZodType<Reply>,
  body?: object,
) => Promise<Reply | undefined>;

export function asking(
  { baseUrl, query, apiKey, basicAuth }: Pick<Endpoint, 'baseUrl' | 'query' | 'apiKey' | 'basicAuth'>,
  timeoutMs = LOOK_UP_MS,
  signal?: AbortSignal,
): Ask {
  const authorization = basicAuth ?? (apiKey && `Bearer ${apiKey}`);
  return async (path, schema, body) => {
    const url = new URL(baseUrl.replace(/\/v1$/, '') + path);
    for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
    const timeout = AbortSignal.timeout(body ? timeoutMs : LOOK_UP_MS);
    try {
      const response = await fetch(url, {
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
        headers: {
          ...(authorization && { authorization }),
          ...(body && { 'content-type': 'application/json' }),
        },
        redirect: 'manual',
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      return response.ok ? schema.parse(await response.json()) : undefined;
    } catch {
      // A server that is down, or refuses the key, will say so when the model is called.
      signal?.throwIfAborted();
      return undefined;
    }
  };
}

/** A field that a server may leave out, or write in a way that we do not know. */
export const ifKnown = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

export const size = ifKnown(z.int().positive());

const MULTIPLES: Record<string, number> = { M: 1e6, B: 1e9, T: 1e12 };

/** A number of parameters that is written as "1.7B", "135M" or "26B-A4B". */
export const writtenSize = ifKnown(z.string()).transform((text = '') => {
  const [, digits, unit] = /^([\d.]+)([MBT])/.exec(text) ?? [];
  return Number(digits) * MULTIPLES[unit] || undefined;
});

export const windowOf = (tokens: number | undefined, advice: string): ServerWindow | undefined =>
  tokens ? { tokens, advice } : undefined;
