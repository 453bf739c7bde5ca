import { formatUsd } from '../../../core/text/format';
import type { Measure } from './proof';

const VERDICTS: Record<Measure['verdict'], string> = {
  lower: 'Lower',
  higher: 'Higher',
  unclear: 'No clear difference',
  'too-little': 'Too little to tell',
};

/** A measure as a row of a table. A cell with no figure is empty. */
export function measureCells(
  measure: Measure,
): [first: string, second: string, change: string, verdict: string] {
  const { unit, values, interval, verdict } = measure;
  const shown = (value: number | null): string =>
    value === null ? '' : unit === 'usd' ? formatUsd(value) : value.toFixed(1);
  const change = interval?.map((end) => (end < 0 ? '−' : '+') + shown(Math.abs(end))).join(' to ');
  return [shown(values[0]), shown(values[1]), change ?? '', VERDICTS[verdict]];
}
