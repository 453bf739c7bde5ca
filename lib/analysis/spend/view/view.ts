// What the spend page shows. It is worked out beside the summaries, which are too large to hand to the page.

import { priceFor, REFERENCE_PRICE, type PriceTable } from '../../../core/session/prices';
import type { Advice } from '../advice/advice';
import { adviceFor } from '../advice/advice-for';
import { describeGaps } from '../gaps';
import type { PolicyRanking } from '../policies';
import { totalsOf, totalsRows } from '../rows';
import type { SessionSpend, SpendKey, SpendTotals } from '../spending';
import type { SessionSummary, Skipped, Summaries } from '../summary';
import { tilesOf, type Tile } from './parts';
import { periodsOf, type Periods } from './periods';
import { isDay } from './query';
import type { Selection } from './selection';
import { repeatRow, tableOf, type TableRow } from './table';

export interface Overview {
  totals: SpendTotals;
  /** Such as "list prices". */
  priceBasis: string;
  chart: Periods;
  tiles: Tile[];
  advice: Advice[];
  gaps: string[];
}

export interface SpendView extends Overview, Pick<Selection, 'filterNames'> {
  by: SpendKey;
  rows: TableRow[];
  /** Of the sessions that the advice points at, by id. */
  titles: Record<string, string>;
  /** How many there are with no filter. */
  allSessions: number;
  /** How many pass the filters, with those that have no call to count. */
  listed: number;
  skipped: Skipped[];
  /** About half of the sessions began on this day or later. */
  middleDay?: string;
}

export type RankedPolicies = Pick<PolicyRanking, 'outcomes' | 'failed' | 'isCancelled'> &
  Pick<SpendView, 'advice' | 'titles'>;

function priceBasisOf(sessions: readonly SessionSpend[], prices?: PriceTable): string {
  const models = new Set(sessions.flatMap(({ summary }) => summary.models.map(({ name }) => name)));
  const own = [...models].filter((model) => priceFor(model, prices) !== REFERENCE_PRICE).length;
  return own === 0 ? 'list prices' : own === models.size ? 'your own prices' : 'your own and list prices';
}

export const overviewOf = (sessions: SessionSpend[], prices?: PriceTable): Overview => ({
  totals: totalsOf(sessions),
  priceBasis: priceBasisOf(sessions, prices),
  chart: periodsOf(totalsRows(sessions, 'day')),
  tiles: tilesOf(sessions),
  advice: adviceFor(sessions),
  gaps: describeGaps(sessions),
});

export function titlesFor(advice: Advice[], summaries: SessionSummary[]): SpendView['titles'] {
  const cited = new Set(advice.flatMap(({ evidence }) => evidence.map(({ session }) => session)));
  return Object.fromEntries(summaries.filter(({ id }) => cited.has(id)).map(({ id, title }) => [id, title]));
}

export function viewOf(
  { summaries, skipped }: Summaries,
  { sessions, repeats, cause, filterNames }: Selection,
  overview: Overview,
  by: SpendKey,
): SpendView {
  const days = sessions.flatMap(({ calls }) => calls.at(0)?.day ?? []).filter(isDay);
  return {
    ...overview,
    by,
    rows: [...tableOf(sessions, by, cause), ...(by === 'session' ? repeats.map(repeatRow) : [])],
    listed: sessions.length + repeats.length,
    filterNames,
    titles: titlesFor(overview.advice, summaries),
    allSessions: summaries.length,
    skipped,
    middleDay: days.sort().at(days.length >> 1),
  };
}
