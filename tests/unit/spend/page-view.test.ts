import { describe, expect, test } from 'vitest';
import { sumOf } from '@/lib/analysis/lists';
import { GROUPS } from '@/lib/analysis/spend/view/parts';
import { periodsOf } from '@/lib/analysis/spend/view/periods';
import { keyId } from '@/lib/analysis/spend/view/query';
import { reportOf } from '@/lib/analysis/spend/view/report';
import { selectSessions } from '@/lib/analysis/spend/view/selection';
import { overviewOf, viewOf } from '@/lib/analysis/spend/view/view';
import { LIST_DATE, REFERENCE_PRICE } from '@/lib/core/session/prices';
import { summariseFiles } from '@/lib/spend/summarise-files';
import { parseSpend, spendUrl } from '@/lib/state/spend-location';
import { NOISY_FOLDER } from '../../e2e/spend-files';

const summarise = (folder) =>
  summariseFiles(Object.entries<string>(folder).map(([name, text]) => ({ name, blob: new Blob([text]) })));
const found = await summarise(NOISY_FOLDER);

function show(query = {}, by = 'session', prices = undefined, summaries = found) {
  const selection = selectSessions(summaries.summaries, query, prices);
  return viewOf(summaries, selection, overviewOf(selection.sessions, prices), by);
}

test('the chart and the treemap each add up to the total', () => {
  const { totals, chart, tiles } = show();
  const areas = tiles.filter(({ group }) => group in GROUPS);
  expect(totals.costUsd).toBeCloseTo(0.80466);
  expect(sumOf(chart.periods, ({ costUsd }) => costUsd)).toBeCloseTo(totals.costUsd, 9);
  expect(sumOf(areas, ({ costUsd }) => costUsd)).toBeCloseTo(totals.costUsd, 9);
});

test.each(['day', 'project', 'model', 'agent', 'policy', 'tool', 'command'])(
  'each row by %s leads to sessions that add up to it, by an address with no text',
  (by) => {
    const { rows } = show({}, by);
    expect(rows).not.toEqual([]);
    for (const { narrow, costUsd, sessions } of rows) {
      const url = spendUrl(narrow);
      expect(url).not.toMatch(/PRIVATE|Bash|sonnet/);
      const within = show(parseSpend(new URL(url, 'http://localhost').searchParams)).rows;
      expect(within).toHaveLength(sessions);
      expect(sumOf(within, (row) => (narrow.cause ? row.causeUsd : row.costUsd))).toBeCloseTo(costUsd, 9);
    }
  },
);

test.each(['project', 'model', 'session', 'cause'])('a %s that is not there matches nothing', (filter) => {
  expect(show({ [filter]: keyId('absent') })).toMatchObject({ rows: [], listed: 0, allSessions: 2 });
});

test('the user’s prices are used, and said to be', () => {
  const free = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0 };
  const prices = {
    asOf: LIST_DATE,
    prices: [{ ...REFERENCE_PRICE, ...free, output: 1000, match: ['claude-sonnet-4-5'] }],
  };
  expect(show().priceBasis).toBe('list prices');
  expect(show({}, 'day', prices)).toMatchObject({
    priceBasis: 'your own prices',
    totals: { costUsd: expect.closeTo(1.7) },
  });
});

test('a copy of a session costs nothing more, and is still listed', async () => {
  const [text] = Object.values(NOISY_FOLDER);
  const { rows, totals } = show(
    {},
    'session',
    undefined,
    await summarise({ 'a/s.jsonl': text, 'b/s.jsonl': text }),
  );
  expect(rows.map(({ costUsd }) => costUsd)).toEqual([totals.costUsd, 0]);
});

test('a report’s data holds no text of a session', () => {
  const { sessions } = selectSessions(found.summaries, {});
  const report = JSON.stringify(reportOf(sessions, { query: {}, skipped: 1, hasNames: false }));
  expect(report).toContain('gh api');
  expect(report).not.toMatch(/PRIVATE|pumps/);
});

test('a report names a local model without its folders', async () => {
  const local = JSON.stringify(NOISY_FOLDER).replace(/claude-sonnet[\w-]*/g, '/home/PRIVATE/small.gguf');
  const { sessions } = selectSessions((await summarise(JSON.parse(local))).summaries, {});
  const report = JSON.stringify(reportOf(sessions, { query: {}, skipped: 0, hasNames: false }));
  expect(report).toContain('small.gguf');
  expect(report).not.toContain('PRIVATE');
});

describe('the chart’s periods', () => {
  const costs = { cacheRead: 1, cacheWrite: 0, freshInput: 0, output: 0 };
  const chartOf = (...days: string[]) => periodsOf(days.map((key) => ({ key, costUsd: 1, costs })));

  test.each([
    ['2024-03-01', 'day', 3, '2024-02-28', '2024-03-01'],
    ['2024-06-02', 'week', 14, '2024-02-26', '2024-06-02'],
    ['2026-02-01', 'month', 25, '2024-02-01', '2026-02-28'],
    ['2040-01-01', 'year', 17, '2024-01-01', '2040-12-31'],
  ])('from 2024-02-28 to %s are of a %s', (last, unit, count, since, until) => {
    const { periods, ...chart } = chartOf('2024-02-28', last);
    expect([chart.unit, periods.length, periods[0].since, periods.at(-1).until]).toEqual([
      unit,
      count,
      since,
      until,
    ]);
  });

  test('leave out calls with no time, or with a clock that was never set', () => {
    expect(chartOf('1970-01-01', '2026-03-01', 'unknown')).toMatchObject({
      periods: [{ costUsd: 1 }],
      undatedUsd: 2,
    });
  });
});
