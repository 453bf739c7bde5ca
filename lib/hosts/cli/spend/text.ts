import { homedir } from 'node:os';
import { sep } from 'node:path';
import { sumOf } from '../../../analysis/lists';
import { UNKNOWN_DAY } from '../../../analysis/spend/days';
import { causeRows, totalsRows } from '../../../analysis/spend/rows';
import type {
  CauseRow,
  SessionSpend,
  SpendKey,
  SpendRow,
  SpendTotals,
  TotalsRow,
} from '../../../analysis/spend/spending';
import type { SessionSummary, Skipped } from '../../../analysis/spend/summary';
import { formatName } from '../../../core/session/transcript-formats';
import { formatCompact, formatInteger, formatPercent, formatUsd, plural } from '../../../core/text/format';
import { oneLine } from '../../../core/text/strings';
import { usualFolders } from '../../node/spend/usual-folders';
import { figure, formatTable, type Column } from '../table';
import type { SpendFlags } from './options';

const MOST_ROWS = 31;
const MOST_SKIPPED = 5;
const KEY_LENGTH = 44;
const BAR_WIDTH = 12;
const LINE_WIDTH = 100;

interface Spending {
  sessions: readonly SessionSpend[];
  totals: SpendTotals;
  rows: readonly SpendRow[];
  notes: readonly string[];
}

export const shortPath = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

/** Paths are told apart by their ends. */
export const endOf = (path: string, length: number): string =>
  path.replace(new RegExp(`^.{2,}(.{${length - 1}})$`, 'su'), '…$1');

/** Breaks a sentence at spaces, to fit the terminal. */
export function wrapped(text: string, indent = ''): string {
  const width = Math.max(20, Math.min(process.stdout.columns || LINE_WIDTH, LINE_WIDTH) - indent.length);
  const lines = text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => indent + line).join('\n');
}

function keyText({ key, title }: SpendRow & { title?: string }, by: SpendKey): string {
  if (by === 'project') return endOf(shortPath(key), KEY_LENGTH);
  return oneLine(title ?? (by === 'agent' ? formatName(key) : key), KEY_LENGTH).replace(/\n/g, ' ');
}

const TOTALS_COLUMNS: Column<TotalsRow>[] = [
  figure('Calls', ({ modelCalls }) => formatInteger(modelCalls)),
  figure('Reads', ({ costs }) => formatUsd(costs.cacheRead)),
  figure('Writes', ({ costs }) => formatUsd(costs.cacheWrite)),
  figure('Fresh', ({ costs }) => formatUsd(costs.freshInput)),
  figure('Output', ({ costs }) => formatUsd(costs.output)),
];

const CAUSE_COLUMNS: Column<CauseRow>[] = [
  figure('Calls', ({ calls }) => formatInteger(calls)),
  figure('Tokens returned', ({ resultTokens }) => formatCompact(resultTokens)),
  figure('Tokens sent', ({ carriedTokens }) => formatCompact(carriedTokens)),
];

function rowsText({ rows, totals }: Spending, by: SpendKey): string {
  if (rows.length === 0) return `No ${by === 'tool' ? 'tool' : 'shell command'} was called.`;
  const shown = by === 'day' ? rows.slice(-MOST_ROWS) : rows.slice(0, MOST_ROWS);
  const highest = Math.max(...shown.map(({ costUsd }) => costUsd)) || 1;
  const isCause = by === 'tool' || by === 'command';
  const columns: Column<SpendRow>[] = [
    { heading: by[0].toUpperCase() + by.slice(1), cell: (row) => keyText(row, by) },
    ...(by === 'session' ? [] : [figure<SpendRow>('Sessions', ({ sessions }) => formatInteger(sessions))]),
    ...((isCause ? CAUSE_COLUMNS : TOTALS_COLUMNS) as Column<SpendRow>[]),
    figure('Cost', ({ costUsd }) => formatUsd(costUsd)),
    by === 'session'
      ? { heading: 'To open', cell: ({ key }) => shortPath(key) }
      : {
          heading: '',
          cell: ({ costUsd }) => '█'.repeat(Math.round((costUsd / highest) * BAR_WIDTH)) || ' ',
        },
  ];
  const lines = [formatTable(columns, shown)];
  if (rows.length > shown.length) {
    const rest = formatUsd(
      Math.max(0, sumOf(rows, (row) => row.costUsd) - sumOf(shown, (row) => row.costUsd)),
    );
    const count = plural(rows.length - shown.length, `${by === 'day' ? 'earlier' : 'more'} row`);
    lines.push(`${count} cost ${rest}. Add --json to see every row.`);
  }
  if (isCause) {
    const share = formatPercent(sumOf(rows, ({ costUsd }) => costUsd) / (totals.costUsd || 1));
    lines.push(
      wrapped(`A result is paid for in every later request that holds it. These are ${share} of the total.`),
    );
  }
  return lines.join('\n');
}

type Part = [label: string, tokens: number, costUsd: number];

function partsText(heading: string, parts: Part[], { costUsd: total }: SpendTotals): string {
  const columns: Column<Part>[] = [
    { heading: heading.padEnd(30), cell: ([label]) => `  ${label}` },
    figure('Tokens', ([, tokens]) => formatCompact(tokens)),
    figure('Cost'.padStart(formatUsd(total).length), ([, , costUsd]) => formatUsd(costUsd)),
    figure(' Share', ([, , costUsd]) => formatPercent(costUsd / (total || 1))),
  ];
  return formatTable(columns, parts);
}

function kindsOf({ inputTokens, cachedTokens, cacheWriteTokens, outputTokens, costs }: SpendTotals): Part[] {
  return [
    ['Cache reads', cachedTokens, costs.cacheRead],
    ['Cache writes', cacheWriteTokens, costs.cacheWrite],
    ['Fresh input', Math.max(0, inputTokens - cachedTokens - cacheWriteTokens), costs.freshInput],
    ['Output', outputTokens, costs.output],
  ];
}

function causesOf(sessions: readonly SessionSpend[]): Part[] {
  const results = sessions.flatMap((session) => session.results);
  const part = (label: string, name: 'overhead' | 'cacheExpiry' | 'compactions'): Part => [
    label,
    sumOf(sessions, (session) => session[name].tokens),
    sumOf(sessions, (session) => session[name].costUsd),
  ];
  const parts: Part[] = [
    ['Tool results', sumOf(results, (each) => each.carriedTokens), sumOf(results, (each) => each.costUsd)],
    part('Fixed start of each request', 'overhead'),
    part('Cache that expired', 'cacheExpiry'),
    part('Compactions', 'compactions'),
  ];
  return parts.filter(([, , costUsd]) => costUsd > 0);
}

function serversText(sessions: readonly SessionSpend[], totals: SpendTotals): string {
  const parts = causeRows(sessions, 'server').map((row): Part => [
    oneLine(row.key, KEY_LENGTH),
    row.carriedTokens,
    row.costUsd,
  ]);
  return parts.length > 0 ? partsText('Results of each MCP server', parts, totals) : '';
}

function headline({ sessions, totals }: Spending, { prices }: SpendFlags): string {
  const days = totalsRows(sessions, 'day').flatMap(({ key }) => (key === UNKNOWN_DAY ? [] : key));
  const when = days.length > 1 ? `, ${days[0]} to ${days.at(-1)}` : days.length > 0 ? `, on ${days[0]}` : '';
  const what = `${plural(totals.modelCalls, 'model call')} in ${plural(totals.sessions, 'session')}`;
  return `${formatUsd(totals.costUsd)} at ${prices ? 'your prices and ' : ''}list prices: ${what}${when}`;
}

/** `advice` is a section of its own, or empty. */
export function spendText(spending: Spending, flags: SpendFlags, advice = ''): string {
  const { sessions, totals, notes } = spending;
  const causes = causesOf(sessions);
  return [
    headline(spending, flags),
    partsText('What was paid for', kindsOf(totals), totals),
    causes.length > 0 && partsText('Why (these overlap)', causes, totals),
    rowsText(spending, flags.by),
    flags.by === 'tool' && serversText(sessions, totals),
    advice,
    ['A subscription or a discount changes what you really pay.', ...notes]
      .map((text) => wrapped(text))
      .join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function nothingFound(
  paths: string[],
  summaries: SessionSummary[],
  { since, until }: SpendFlags,
): string {
  if (summaries.length > 0 && (since || until)) {
    const range = [since && `from ${since}`, until && `up to ${until}`].filter(Boolean).join(' ');
    return `There are no model calls ${range} in the ${plural(summaries.length, 'session')} found.`;
  }
  if (paths.length > 0) return 'No model calls were found.';
  const folders = usualFolders().map(({ path }) => `  ${shortPath(path)}`);
  return [
    'No model calls were found among the recorded sessions, or in these folders:',
    ...folders,
    'To read another folder: spillway spend FOLDER',
  ].join('\n');
}

export function skippedText(skipped: readonly Skipped[]): string {
  const lines = skipped.slice(0, MOST_SKIPPED).map(({ path, reason }) => `  ${shortPath(path)}: ${reason}`);
  if (skipped.length > MOST_SKIPPED) lines.push('  Add --json to see them all.');
  return [`\nSkipped, in whole or in part: ${plural(skipped.length, 'file')}`, ...lines].join('\n');
}
