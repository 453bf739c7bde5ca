import { maskSecrets } from '../../core/text/mask';
import type { Totals } from '../../core/session/totals';
import { isText, spreadsheetCsv } from '../spreadsheet-csv';
import { failuresOf, limitsOf, type MatrixCell } from './cells';

const TOTALS: (keyof Totals)[] = [
  'basis',
  'steps',
  'peakTokens',
  'inputTokens',
  'cachedTokens',
  'outputTokens',
  'costUsd',
  'offloads',
  'compactions',
  'retrievals',
  'handlesOpened',
];

/** At the end of a row, since a script may read the others by their place. */
const LATER_TOTALS: (keyof Totals)[] = ['embeddingTokens', 'usesReferencePrice'];

const passRate = ({ runs, passed }: MatrixCell): number | undefined =>
  runs > 0 ? Number((passed / runs).toFixed(4)) : undefined;

/** One row for each cell. */
export function matrixCsv(cells: readonly MatrixCell[], model: string): string {
  const header = [
    'scenario',
    'policy',
    'model',
    'runs',
    'passed',
    'passRate',
    'errors',
    ...TOTALS,
    'failures',
    ...LATER_TOTALS,
    'budget',
  ];
  const rows = cells.map((cell) => [
    ...[cell.scenario, cell.policy, model, cell.runs, cell.passed, passRate(cell), cell.errors],
    ...TOTALS.map((name) => cell.totals?.[name]),
    failuresOf(cell)
      .map(({ outcome, count }) => `${outcome}: ${count}`)
      .join(', '),
    ...LATER_TOTALS.map((name) => cell.totals?.[name]),
    limitsOf([cell]).at(0) ?? cell.budget,
  ]);
  const masked = rows.map((row) => row.map((value) => (isText(value) ? maskSecrets(value) : value)));
  return spreadsheetCsv(header, masked);
}
