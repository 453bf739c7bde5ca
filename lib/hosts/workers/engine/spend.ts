// What the spend page asks about the sessions that `readSpend` has read.

import { resolvePolicy } from '../../../agent/presets';
import { adviceFor } from '../../../analysis/spend/advice/advice-for';
import { callRows } from '../../../analysis/spend/call-rows';
import { rankPolicies } from '../../../analysis/spend/policies';
import { compare, compareHeldOut } from '../../../analysis/spend/proof/compare';
import type { Proof } from '../../../analysis/spend/proof/proof';
import type { SpendKey } from '../../../analysis/spend/spending';
import type { SpendQuery } from '../../../analysis/spend/view/query';
import { reportOf, type SpendReport } from '../../../analysis/spend/view/report';
import { selectSessions, type Selection } from '../../../analysis/spend/view/selection';
import {
  overviewOf,
  titlesFor,
  viewOf,
  type Overview,
  type RankedPolicies,
  type SpendView,
} from '../../../analysis/spend/view/view';
import { RecentValues } from '../../../core/payload/recent-values';
import { InputError } from '../../../core/text/errors';
import { RANKING_JOB, type SpendScope } from '../protocol';
import { job } from './host';
import { borrowSession } from './spend-sessions';
import { collectionOf, inPercents } from './spend-sources';

const OVERVIEWS_KEPT = 20;

type Days = Pick<SpendQuery, 'since' | 'until'>;

const select = ({ from, query, prices }: SpendScope, days?: Days): Selection =>
  selectSessions(collectionOf(from).summaries, { ...query, ...days }, prices);

/** Kept so that Back, or grouping the same sessions another way, does not work out the advice again. */
const overviews = new RecentValues<Overview>(OVERVIEWS_KEPT);

export async function spendView(scope: SpendScope, by: SpendKey): Promise<SpendView> {
  const selection = select(scope);
  const overview = await overviews.load(JSON.stringify(scope), async () =>
    overviewOf(selection.sessions, scope.prices),
  );
  return viewOf(collectionOf(scope.from), selection, overview, by);
}

export const holdoutProof = (scope: SpendScope): Proof => compareHeldOut(select(scope).sessions);

/** The ranges take the place of the scope's own. */
export function datesProof(scope: SpendScope, before: Days, after: Days): Proof {
  if (!before.until || !after.since || before.until >= after.since) {
    throw new InputError('Give the first range a last day, and start the second range after it.');
  }
  return compare(
    { label: 'Before', sessions: select(scope, before).sessions },
    { label: 'After', sessions: select(scope, after).sessions },
  );
}

export const sourcesProof = (scope: SpendScope, other: string, labels: [string, string]): Proof =>
  compare(
    { label: labels[0], sessions: select(scope).sessions },
    { label: labels[1], sessions: select({ ...scope, from: other }).sessions },
  );

export const rankSpend = (
  scope: SpendScope,
  policies: (string | object)[],
  tell: (share: number) => void,
): Promise<RankedPolicies> =>
  job(RANKING_JOB, async (signal) => {
    const [collection, onShare] = [collectionOf(scope.from), inPercents(tell)];
    const { sessions } = select(scope);
    const ranking = await rankPolicies(
      sessions,
      (summary) => borrowSession(collection, summary, signal),
      policies.map(resolvePolicy),
      { prices: scope.prices, signal, onProgress: (done, total) => onShare(done / total) },
    );
    const { outcomes, failed, isCancelled } = ranking;
    const advice = adviceFor(sessions, ranking).filter(({ kind }) => kind === 'wrap');
    return { outcomes, failed, isCancelled, advice, titles: titlesFor(advice, collection.summaries) };
  });

export async function spendCalls(scope: SpendScope, format: 'parquet' | 'csv'): Promise<Blob> {
  const { toCsv, toParquet } = await import('../../../analysis/spend/call-files');
  const rows = await callRows(select(scope).sessions);
  return new Blob([format === 'csv' ? toCsv(rows) : (toParquet(rows) as Uint8Array<ArrayBuffer>)]);
}

export function spendReport(scope: SpendScope, hasNames: boolean): SpendReport {
  const { query, prices, from } = scope;
  const skipped = collectionOf(from).skipped.length;
  return reportOf(select(scope).sessions, { query, prices, skipped, hasNames });
}
