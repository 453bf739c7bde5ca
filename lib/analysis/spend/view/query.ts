import { Random } from '../../../core/text/random';

export const FILTERS = ['day', 'project', 'model', 'agent', 'policy', 'session', 'cause'] as const;
export type Filter = (typeof FILTERS)[number];

/** Which sessions and calls the page shows. Each filter holds a `keyId`. */
export interface SpendQuery extends Partial<Record<Filter, string>> {
  since?: string;
  until?: string;
}

/** Stands for a project, a command or a session in an address, since a browser keeps addresses in its history. */
export const keyId = (key: string): string =>
  new Random(0, key).word('0123456789abcdefghijklmnopqrstuvwxyz', 8);

export const isDay = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
