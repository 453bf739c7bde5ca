// What a report may hold. Only the fields that are named here get into it.

import type { PriceTable } from '../../../core/session/prices';
import { maskSecrets } from '../../../core/text/mask';
import { baseName } from '../../../core/text/paths';
import { withoutFolders } from '../call-rows';
import type { SessionSpend, SpendKey } from '../spending';
import { FILTERS, type SpendQuery } from './query';
import { tableOf, type TableRow } from './table';
import { overviewOf, type Overview } from './view';

const TABLES: SpendKey[] = ['project', 'model', 'agent', 'policy', 'tool', 'command', 'session'];
const MOST_ROWS = 15;

export interface SpendReport extends Overview, Pick<SpendQuery, 'since' | 'until'> {
  isFiltered: boolean;
  /** `count` is how many rows there were before the cheapest were left out. */
  tables: { by: SpendKey; rows: TableRow[]; count: number }[];
  /** How many files. */
  skipped: number;
}

export interface ReportOptions {
  query: SpendQuery;
  prices?: PriceTable;
  skipped: number;
  /** Whether to give sessions' titles and projects' names, in place of numbers. */
  hasNames: boolean;
}

export function reportOf(
  sessions: SessionSpend[],
  { query, prices, skipped, hasNames }: ReportOptions,
): SpendReport {
  const folders = new Set(sessions.map(({ summary }) => summary.project).filter(Boolean));
  const projects = new Map(
    tableOf(sessions, 'project')
      .filter(({ key }) => folders.has(key))
      .map(({ key }, index) => [key, hasNames ? maskSecrets(baseName(key)) : `Project ${index + 1}`]),
  );
  const models = new Set(sessions.flatMap(({ summary }) => summary.models.map(({ name }) => name)));
  const withoutPaths = (text: string): string =>
    [...models].reduce((rest, model) => rest.split(model).join(withoutFolders(model)), text);
  function nameOf(by: SpendKey, { key, name }: TableRow, index: number): string {
    if (by === 'session') return hasNames ? maskSecrets(name) : `Session ${index + 1}`;
    return by === 'project' ? (projects.get(key) ?? 'Not recorded') : withoutPaths(name);
  }
  const tables = TABLES.map((by) => {
    const all = tableOf(sessions, by).sort((a, b) => b.costUsd - a.costUsd);
    const rows = all.slice(0, MOST_ROWS).map((row, index): TableRow => {
      const { costUsd, sessions, calls, costs, resultTokens, carriedTokens } = row;
      const { startedAt, steps, isEstimated } = row;
      const model = row.model && withoutPaths(row.model);
      return {
        key: String(index),
        name: nameOf(by, row, index),
        project: projects.get(row.project ?? ''),
        ...{ costUsd, sessions, calls, costs, resultTokens, carriedTokens },
        ...{ startedAt, model, steps, isEstimated },
      };
    });
    return { by, rows, count: all.length };
  });
  const { totals, priceBasis, chart, tiles, advice, gaps } = overviewOf(sessions, prices);
  return {
    ...{ totals, priceBasis, chart, skipped },
    gaps: gaps.map(withoutPaths),
    tiles: tiles.map(({ key, name, group, costUsd }) => ({ key, name, group, costUsd })),
    advice: advice.map((piece) => ({ ...piece, evidence: [] })),
    tables: tables.filter(({ count }) => count > 0),
    since: query.since,
    until: query.until,
    isFiltered: FILTERS.some((name) => query[name]),
  };
}
