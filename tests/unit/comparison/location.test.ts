import { expect, test } from 'vitest';
import {
  compareUrl,
  parseCompareSource,
  parseCompareView,
  scenarioComparison,
  type CompareSource,
} from '@/lib/state/compare-location';

const query = (text: string) => new URLSearchParams(text);
const OWN_POLICY = JSON.stringify({ id: 'my-a&b', name: 'A & B? #1 = 100%', rules: [] });

test.each<CompareSource>([
  { type: 'scenario', scenario: 'incident', policies: ['none', OWN_POLICY, 'none'], seed: 0, budget: 8000 },
  { type: 'scenario', scenario: 'red-job', policies: ['none', 'live'], seed: 1, model: 'a-model' },
  { type: 'what-ifs', id: 'abc', policies: [OWN_POLICY], budget: 4000 },
  { type: 'saved', ids: ['a', 'b', 'c', 'd'] },
])('a $type comparison and its view come back from their link', (source) => {
  const view = { step: 7, slide: 3, volume: 0, spend: 2000 };
  const { searchParams } = new URL(compareUrl(source, view), 'http://localhost');
  expect(parseCompareSource(searchParams)).toEqual(source);
  expect(parseCompareView(searchParams)).toEqual(view);
});

test('a short link is filled in, and a view that makes no sense is ignored', () => {
  expect(parseCompareSource(query(''))).toBeUndefined();
  expect(parseCompareSource(query('scenario=incident'))).toEqual(scenarioComparison('incident'));
  expect(parseCompareSource(query('scenario=stale-balance'))).toMatchObject({
    policies: ['spillway', 'fresh-facts'],
  });
  expect(parseCompareView(query('step=-1&present&volume=many'))).toEqual({ slide: 1 });
});

test.each([
  ['scenario=incident&policy=none', 'takes 2 to 4 sessions, and this link names 1'],
  ['id=a&whatif=a&whatif=b&whatif=c&whatif=d', 'this link names 5'],
  ['id=a&id=b&whatif=none', 'What-ifs are of one session'],
  ['scenario=incident&seed=x', 'The link\'s seed is "x"'],
])('%s is refused, with the cause', (text, cause) => {
  expect(() => parseCompareSource(query(text))).toThrow(cause);
});
