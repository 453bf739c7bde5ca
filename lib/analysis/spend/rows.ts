import { addCall, noFigures } from './figures';
import type {
  CauseRow,
  CountedCall,
  SessionSpend,
  SpendKey,
  SpendRow,
  SpendTotals,
  TotalsRow,
} from './spending';

type TotalsKey = Exclude<SpendKey, 'tool' | 'command'>;

const KEY_OF: Record<TotalsKey, (session: SessionSpend, call: CountedCall) => string> = {
  day: (_, { day }) => day,
  model: (_, { model }) => model,
  project: ({ summary }) => summary.project || 'unknown',
  agent: ({ summary }) => summary.agent || 'unknown',
  session: ({ summary }) => summary.id,
  policy: ({ summary }) => (summary.heldOut ? 'held out' : summary.policy || 'none'),
};

const byKey = (a: SpendRow, b: SpendRow): number => (a.key < b.key ? -1 : 1);
const costliestFirst = (a: SpendRow, b: SpendRow): number => b.costUsd - a.costUsd || byKey(a, b);

/** A session that made no model call is not counted. */
export function totalsOf(sessions: readonly SessionSpend[]): SpendTotals {
  const totals = { sessions: 0, ...noFigures() };
  for (const { calls } of sessions) {
    if (calls.length > 0) totals.sessions++;
    for (const call of calls) addCall(totals, call);
  }
  return totals;
}

/** Days are in order, and other rows costliest first. */
export function totalsRows(sessions: readonly SessionSpend[], by: TotalsKey): TotalsRow[] {
  const groups = new Map<string, { row: TotalsRow; last?: SessionSpend }>();
  for (const session of sessions) {
    for (const call of session.calls) {
      const key = KEY_OF[by](session, call);
      let group = groups.get(key);
      if (!group) {
        const title = by === 'session' && { title: session.summary.title };
        groups.set(key, (group = { row: { key, ...title, sessions: 0, ...noFigures() } }));
      }
      if (group.last !== session) group.row.sessions++;
      group.last = session;
      addCall(group.row, call);
    }
  }
  return [...groups.values()].map(({ row }) => row).sort(by === 'day' ? byKey : costliestFirst);
}

/** What it cost to carry results, costliest first. These rows add up to only a part of the total. */
export function causeRows(sessions: readonly SessionSpend[], by: 'tool' | 'command' | 'server'): CauseRow[] {
  const groups = new Map<string, { row: CauseRow; last?: SessionSpend; highest: number }>();
  for (const session of sessions) {
    for (const cause of session.results) {
      const key = cause[by];
      if (!key) continue;
      let group = groups.get(key);
      if (!group) {
        const row: CauseRow = { key, costUsd: 0, sessions: 0, calls: 0, resultTokens: 0, carriedTokens: 0 };
        if (by === 'tool' && cause.server) row.server = cause.server;
        groups.set(key, (group = { row, highest: -1 }));
      }
      const { row } = group;
      if (group.last !== session) row.sessions++;
      group.last = session;
      row.costUsd += cause.costUsd;
      row.calls += cause.count;
      row.resultTokens += cause.tokens;
      row.carriedTokens += cause.carriedTokens;
      if (cause.costUsd > group.highest) [group.highest, row.costliest] = [cause.costUsd, cause.place];
    }
  }
  return [...groups.values()].map(({ row }) => row).sort(costliestFirst);
}

export const rowsBy = (sessions: readonly SessionSpend[], by: SpendKey): SpendRow[] =>
  by === 'tool' || by === 'command' ? causeRows(sessions, by) : totalsRows(sessions, by);
