// The columns of the page's table, which the report shares.

import type { SpendKey } from '@/lib/analysis/spend/spending';
import type { TableRow } from '@/lib/analysis/spend/view/table';
import { formatCompact, formatInteger } from '@/lib/core/text/format';
import { baseName } from '@/lib/core/text/paths';
import { dollars, KIND_NAMES, KINDS } from './wording';

export interface Column {
  id: string;
  name: string;
  /** In pixels. The first column has what is left. */
  width?: number;
  isNumber?: boolean;
  /** It stays on a narrow screen. */
  isMain?: boolean;
  /** What it sorts by. */
  value(row: TableRow): string | number;
  text(row: TableRow): string;
}

export const KEY_NAMES: Record<SpendKey, string> = {
  session: 'Session',
  day: 'Day',
  project: 'Project',
  model: 'Model',
  agent: 'Agent',
  policy: 'Policy',
  tool: 'Tool',
  command: 'Command',
};

const figure = (
  id: string,
  name: string,
  width: number,
  value: (row: TableRow) => number | undefined,
  format = formatInteger,
): Column => ({
  id,
  name,
  width,
  isNumber: true,
  value: (row) => value(row) ?? 0,
  text: (row) => format(value(row) ?? 0),
});

const word = (id: 'project' | 'model', width: number, shorten = (text: string) => text): Column => ({
  id,
  name: KEY_NAMES[id],
  width,
  value: (row) => row[id] ?? '',
  text: (row) => shorten(row[id] ?? ''),
});

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' });

const STARTED: Column = {
  id: 'started',
  name: 'Started',
  width: 132,
  value: ({ startedAt }) => startedAt ?? 0,
  text: ({ startedAt }) => (startedAt ? WHEN.format(startedAt) : ''),
};

const COST: Column = {
  ...figure('cost', 'Cost', 76, (row) => row.costUsd),
  isMain: true,
  text: ({ costUsd, isEstimated }) => `${isEstimated ? '≈ ' : ''}${dollars(costUsd)}`,
};

/** `cause` is the name of the cause that the sessions are filtered by. */
export function columnsOf(by: SpendKey, cause?: string): Column[] {
  const first: Column = {
    id: 'name',
    isMain: true,
    name: KEY_NAMES[by],
    value: (row) => row.name,
    text: (row) => row.name,
  };
  const sessions = figure('sessions', 'Sessions', 78, (row) => row.sessions);
  if (by === 'session') {
    return [
      first,
      STARTED,
      word('project', 96, baseName),
      word('model', 132),
      figure('steps', 'Steps', 60, (row) => row.steps),
      COST,
      ...(cause ? [figure('cause', cause, 92, (row) => row.causeUsd, dollars)] : []),
    ];
  }
  if (by === 'tool' || by === 'command') {
    return [
      first,
      sessions,
      figure('calls', 'Calls', 64, (row) => row.calls),
      figure('output', 'Tokens returned', 124, (row) => row.resultTokens, formatCompact),
      figure('carried', 'Tokens sent in all', 132, (row) => row.carriedTokens, formatCompact),
      COST,
    ];
  }
  return [
    first,
    sessions,
    figure('calls', 'Model calls', 94, (row) => row.calls),
    ...KIND_NAMES.map((kind) =>
      figure(kind, KINDS[kind].name, kind === 'output' ? 76 : 102, (row) => row.costs?.[kind], dollars),
    ),
    COST,
  ];
}
