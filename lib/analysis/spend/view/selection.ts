import { RecentValues } from '../../../core/payload/recent-values';
import type { PriceTable } from '../../../core/session/prices';
import { priceSessions } from '../price-sessions';
import { totalsRows } from '../rows';
import type { SessionSpend, SpendOptions } from '../spending';
import type { SessionSummary } from '../summary';
import { partsOf } from './parts';
import { keyId, type Filter, type SpendQuery } from './query';
import { partsWithin, rowName } from './table';

export interface Selection {
  sessions: SessionSpend[];
  /** With no filter, those whose calls all count in other sessions. They can still be opened. */
  repeats: SessionSummary[];
  /** The key of the cause that they are filtered by. */
  cause?: string;
  /** What each filter stands for. Absent if it is nothing in these sessions. */
  filterNames: Partial<Record<Filter, string>>;
}

const keyFor = (id: string, keys: string[]): string | undefined =>
  [...new Set(keys)].find((key) => keyId(key) === id);

const PRICINGS_KEPT = 2;
const pricings = new WeakMap<readonly SessionSummary[], RecentValues<SessionSpend[]>>();

/** Pricing thousands of sessions takes a second or two, and most filters do not change it. */
function priced(summaries: readonly SessionSummary[], options: SpendOptions): SessionSpend[] {
  const recent = pricings.get(summaries) ?? new RecentValues(PRICINGS_KEPT);
  const key = JSON.stringify(options);
  const sessions = recent.get(key) ?? priceSessions(summaries, options);
  recent.set(key, sessions);
  pricings.set(summaries, recent);
  return sessions;
}

/** Prices all the sessions before it filters them, so that a call which two of them hold counts in the same one. */
export function selectSessions(
  summaries: readonly SessionSummary[],
  query: SpendQuery,
  prices?: PriceTable,
): Selection {
  const { since, until } = query;
  const filterNames: Selection['filterNames'] = {};
  const models = summaries.flatMap((summary) => summary.models.map(({ name }) => name || 'unknown'));
  const model = (filterNames.model = query.model && keyFor(query.model, models));
  let sessions = query.model && !model ? [] : priced(summaries, { since, until, model, prices });

  for (const by of ['day', 'project', 'agent', 'policy', 'session'] as const) {
    const id = query[by];
    if (!id) continue;
    const keys = sessions.map((session) =>
      by === 'session' ? [session.summary.id] : totalsRows([session], by).map(({ key }) => key),
    );
    const key = keyFor(id, keys.flat());
    sessions = sessions.filter((_, index) => key !== undefined && keys[index].includes(key));
    if (key !== undefined) {
      filterNames[by] = by === 'session' ? sessions[0].summary.title : `${by}: ${rowName(by, key)}`;
    }
  }
  if (!query.cause) {
    const counted = new Set(sessions.map(({ summary }) => summary));
    const repeats = Object.values(query).some(Boolean) ? [] : summaries.filter((each) => !counted.has(each));
    return { sessions, repeats, filterNames };
  }

  const names = new Map(sessions.flatMap(partsOf).flatMap(({ causes }) => causes));
  const cause = keyFor(query.cause, [...names.keys()]);
  return {
    sessions: sessions.filter((session) => partsWithin(session, (key) => key === cause).length > 0),
    repeats: [],
    cause,
    filterNames: { ...filterNames, cause: cause && names.get(cause) },
  };
}
