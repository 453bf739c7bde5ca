import { formatInteger, formatUsd } from '../../../core/text/format';
import { cellKey, describeLimit, failuresOf, type MatrixCell } from '../../../demo/matrix/cells';

const LETTERS: Record<string, string> = {
  'wrong answer': 'W',
  overflow: 'O',
  'step-limit': 'S',
  'no-progress': 'N',
  error: 'E',
};

function cellText(cell: MatrixCell | undefined): string {
  if (!cell) return '-';
  const letters = failuresOf(cell).map(({ outcome }) => LETTERS[outcome]);
  const figures = cell.totals ? `${cell.passed}/${cell.runs} ${formatUsd(cell.totals.costUsd)}` : '';
  return `${figures} ${letters.join('')}`.trim();
}

/** A row for each policy, as there are usually more of them, under a row of headings and a row of budgets. */
function gridOf(cells: MatrixCell[]): string[][] {
  const budgets = new Map(cells.map(({ scenario, budget }) => [scenario, budget]));
  const scenarios = [...budgets.keys()];
  const byKey = new Map(cells.map((cell) => [cellKey(cell.scenario, cell.policy), cell]));
  const rows = [...new Set(cells.map(({ policy }) => policy))].map((policy) => [
    policy,
    ...scenarios.map((scenario) => cellText(byKey.get(cellKey(scenario, policy)))),
  ]);
  const tokens = [...budgets].map(
    ([scenario, budget]) =>
      describeLimit(scenario, cells, formatInteger) ?? (budget ? formatInteger(budget) : '-'),
  );
  return [['policy', ...scenarios], ['(limit)', ...tokens], ...rows];
}

export function legendOf(cells: MatrixCell[]): string {
  const seen = new Set(cells.flatMap(failuresOf).map(({ outcome }) => outcome));
  const letters = Object.entries(LETTERS)
    .filter(([outcome]) => seen.has(outcome))
    .map(
      ([outcome, letter]) => `${letter} ${outcome === 'error' ? 'error (not counted as a run)' : outcome}`,
    );
  const key = letters.length > 0 ? ` Why runs did not pass: ${letters.join(', ')}.` : '';
  return `Each cell has the runs that passed, and the mean cost of a run. The limit is the most tokens that the context window may hold.${key}`;
}

function padded(grid: string[][]): string[][] {
  const widths = grid[0].map((_, column) => Math.max(3, ...grid.map((row) => row[column].length)));
  return grid.map((row) => row.map((text, column) => text.padEnd(widths[column])));
}

/** Columns that do not fit in `width` go into further tables below. */
export function matrixText(cells: MatrixCell[], width = Infinity): string {
  const tables: string[][] = [];
  const grid = padded(gridOf(cells));
  for (let column = 1; column < grid[0].length; column++) {
    const fits = (tables.at(-1)?.[0].length ?? Infinity) + 2 + grid[0][column].length < width;
    const lines = fits ? tables.pop()! : grid.map(([policy]) => policy);
    tables.push(lines.map((line, row) => `${line}  ${grid[row][column]}`));
  }
  const texts = tables.map((lines) => lines.map((line) => line.trimEnd()).join('\n'));
  return texts.join('\n\n');
}

const escaped = (text: string): string => text.replace(/[\\|`*_<[]/g, '\\$&').replace(/\s+/g, ' ');

export function matrixMarkdown(cells: MatrixCell[]): string {
  const [headings, ...rows] = padded(gridOf(cells).map((row) => row.map(escaped)));
  const rule = headings.map((heading) => '-'.repeat(heading.length));
  return [headings, rule, ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}
