import type { CostSplit, TotalsRow } from '../spending';
import { isDay } from './query';

/** One bar of the chart over time. Both days are included. */
export interface Period {
  since: string;
  until: string;
  costUsd: number;
  costs: CostSplit;
}

export interface Periods {
  unit: 'day' | 'week' | 'month' | 'year';
  periods: Period[];
  /** What the calls that have no time cost. */
  undatedUsd: number;
}

const DAY_MS = 86_400_000;
const MOST_BARS = 62;
const DAYS_IN = { day: 1, week: 7, month: 30, year: 365 };

// The days are already the user's own, so this arithmetic is done in UTC, which has no summer time.
export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** A clock that was never set gives the year 1 or 1970, which would flatten the chart. */
const isDated = ({ key }: TotalsRow): boolean => isDay(key) && key.startsWith('20');

function startOf(day: string, unit: Periods['unit']): string {
  if (unit === 'week') return addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
  return { day, month: `${day.slice(0, 7)}-01`, year: `${day.slice(0, 4)}-01-01` }[unit];
}

/** Joins days into the shortest periods that fit a chart. A period in which nothing was spent is there too. */
export function periodsOf(rows: readonly TotalsRow[]): Periods {
  const days = rows.filter(isDated);
  const undatedUsd = rows.reduce((sum, row) => sum + (isDated(row) ? 0 : row.costUsd), 0);
  if (days.length === 0) return { unit: 'day', periods: [], undatedUsd };
  const [first, last] = [days[0].key, days.at(-1)!.key];
  const span = (Date.parse(last) - Date.parse(first)) / DAY_MS;
  const unit = (['day', 'week', 'month'] as const).find((each) => span / DAYS_IN[each] < MOST_BARS) ?? 'year';

  const periods = new Map<string, Period>();
  for (let since = startOf(first, unit); since <= last;) {
    const next = startOf(addDays(since, DAYS_IN[unit] + (unit === 'day' ? 0 : 2)), unit);
    const costs = { cacheRead: 0, cacheWrite: 0, freshInput: 0, output: 0 };
    periods.set(since, { since, until: addDays(next, -1), costUsd: 0, costs });
    since = next;
  }
  for (const { key, costUsd, costs } of days) {
    const period = periods.get(startOf(key, unit))!;
    period.costUsd += costUsd;
    for (const kind of Object.keys(costs) as (keyof CostSplit)[]) period.costs[kind] += costs[kind];
  }
  return { unit, periods: [...periods.values()], undatedUsd };
}
