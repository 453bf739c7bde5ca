import { SPEND_KEYS, type SpendKey } from '../analysis/spend/spending';
import { FILTERS, isDay, type SpendQuery } from '../analysis/spend/view/query';
import { whole } from './location';

export const TABS = ['causes', 'policy', 'proof'] as const;
const SPLITS = ['dates', 'folders', 'holdout'] as const;

const DAYS = ['since', 'until', 'beforeSince', 'beforeUntil', 'afterSince', 'afterUntil'] as const;
const IDS = [...FILTERS, 'from', 'against', 'sort'] as const;

/** All that the page shows. It holds no text of a session: a project or a command is there as a `keyId`. */
export interface SpendLocation extends SpendQuery, Partial<Record<(typeof DAYS)[number], string>> {
  /** The name of a source of sessions. */
  from?: string;
  tab?: (typeof TABS)[number];
  by?: SpendKey;
  /** A column, with a minus before it for the largest first. */
  sort?: string;
  page?: number;
  split?: (typeof SPLITS)[number];
  /** The source that a proof compares with. */
  against?: string;
}

export const NO_FILTERS: SpendLocation = Object.fromEntries(FILTERS.map((name) => [name, undefined]));

export function spendUrl(location: SpendLocation): string {
  const given = Object.entries(location).filter(([, value]) => value);
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return query ? `/spend/?${query}` : '/spend/';
}

/** A part that makes no sense is ignored. */
export function parseSpend(params: URLSearchParams): SpendLocation {
  const oneOf = <Value>(name: string, values: readonly Value[]): Value | undefined =>
    values.find((value) => value === params.get(name));
  const location: SpendLocation = {};
  for (const name of IDS) location[name] = params.get(name)?.match(/^[\w-]+$/)?.[0];
  for (const name of DAYS) location[name] = [params.get(name) ?? ''].find(isDay);
  return {
    ...location,
    tab: oneOf('tab', TABS),
    by: oneOf('by', SPEND_KEYS),
    split: oneOf('split', SPLITS),
    page: whole(params.get('page'), 2),
  };
}

/** The part of a location that decides which sessions and calls count. */
export const queryOf = (location: SpendLocation): SpendQuery =>
  Object.fromEntries([...FILTERS, 'since' as const, 'until' as const].map((name) => [name, location[name]]));
