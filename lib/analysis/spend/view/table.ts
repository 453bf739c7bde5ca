import { formatName } from '../../../core/session/transcript-formats';
import { baseName } from '../../../core/text/paths';
import { groupBy, sumOf } from '../../lists';
import { causeRows, totalsRows } from '../rows';
import type { CostSplit, SessionSpend, SpendKey } from '../spending';
import type { SessionSummary } from '../summary';
import { causeKey, costliestStep, partsOf, type Part, type Target } from './parts';
import { isDay, keyId, type SpendQuery } from './query';

/** A row of any of the page's tables. Each has the fields that its columns need. */
export interface TableRow {
  /** For a session, its id. */
  key: string;
  name: string;
  costUsd: number;
  /** The filter that shows its sessions. A session has none. */
  narrow?: SpendQuery;
  /** Where it cost most. */
  target?: Target;
  sessions?: number;
  calls?: number;
  costs?: CostSplit;
  resultTokens?: number;
  carriedTokens?: number;

  startedAt?: number | null;
  project?: string;
  model?: string;
  agent?: string;
  file?: string;
  /** Shown under its name. */
  note?: string;
  steps?: number;
  isEstimated?: boolean;
  /** What the cause that the sessions are filtered by cost in this one. */
  causeUsd?: number;
}

export const rowName = (by: SpendKey, key: string): string =>
  by === 'agent' ? formatName(key) : by === 'project' ? baseName(key) || key : key;

/** The parts of a session's cost that count towards a cause, costliest first. */
export const partsWithin = (session: SessionSpend, isCause: (key: string) => boolean): Part[] =>
  partsOf(session)
    .filter(({ causes }) => causes.some(([key]) => isCause(key)))
    .sort((a, b) => b.costUsd - a.costUsd);

const headingOf = ({ id, title, startedAt, project, agent, steps, models }: SessionSummary): TableRow => ({
  key: id,
  name: title,
  costUsd: 0,
  startedAt,
  project,
  model: models.at(0)?.name,
  agent: formatName(agent),
  file: id,
  steps,
});

export const repeatRow = (summary: SessionSummary): TableRow => ({
  ...headingOf(summary),
  note: `Its calls count in another session · ${baseName(summary.id)}`,
});

function sessionRows(sessions: readonly SessionSpend[], cause?: string): TableRow[] {
  const titles = groupBy(sessions, ({ summary }) => summary.title);
  return sessions.map((session) => {
    const { summary, costUsd, gaps } = session;
    const parts = cause ? partsWithin(session, (key) => key === cause) : [];
    const models = totalsRows([session], 'model').map(({ key }) => key);
    return {
      ...headingOf(summary),
      costUsd,
      target: parts.at(0)?.target ?? costliestStep(session),
      model: models.join(', '),
      // Many runs begin with the same prompt.
      note: titles.get(summary.title)!.length > 1 ? baseName(summary.id) : undefined,
      isEstimated: gaps.includes('counted') || gaps.includes('unpriced'),
      causeUsd: sumOf(parts, (part) => part.costUsd),
    };
  });
}

/** `cause` is the key of the cause that the sessions are filtered by. */
export function tableOf(sessions: readonly SessionSpend[], by: SpendKey, cause?: string): TableRow[] {
  if (by === 'session') return sessionRows(sessions, cause);
  if (by === 'tool' || by === 'command') {
    const shells = new Map(
      sessions.flatMap(({ results }) => results.map((each) => [each.command, each.tool])),
    );
    return causeRows(sessions, by).map(({ costliest, ...row }) => ({
      ...row,
      name: row.key,
      narrow: { cause: keyId(causeKey(by, row.key)) },
      target: costliest && { ...costliest, tool: by === 'tool' ? row.key : shells.get(row.key) },
    }));
  }
  return totalsRows(sessions, by).map(({ key, sessions, modelCalls, costs, costUsd }) => ({
    key,
    name: rowName(by, key),
    ...(by === 'project' && rowName(by, key) !== key && { note: key, project: key }),
    costUsd,
    narrow: by === 'day' && isDay(key) ? { since: key, until: key } : { [by]: keyId(key) },
    sessions,
    calls: modelCalls,
    costs,
  }));
}
