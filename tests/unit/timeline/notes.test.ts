import { expect, test } from 'vitest';
import type { ChartData } from '@/components/timeline/chart-data';
import { frameOf } from '@/components/timeline/frame';
import { boxOf } from '@/components/timeline/labels';
import { subAgentMarks } from '@/components/timeline/thread-marks';
import { tallestBarTop, topNotes } from '@/components/timeline/window-area';

const frame = frameOf({ width: 1200, height: 300, range: [0, 60], ceiling: 1000, lanes: 0 });
const steps = Array.from({ length: 60 }, (_, index) => ({ size: 10 * index, step: { number: index + 1 } }));
const chart = (fields: object) => ({ frame, data: { steps, budget: 1000, ...fields } as ChartData });

function subAgentLabel(title: string) {
  const subAgents = [{ thread: 'sub-1', title, step: 9, steps: 8 }];
  return subAgentMarks(chart({ subAgents }))[0].draw().label;
}

test('a sub-agent’s label says once what it is', () => {
  expect(subAgentLabel('billing').text).toBe('Sub-agent: billing · 8 steps');
  expect(subAgentLabel('sub-agent 1').text).toBe('sub-agent 1 · 8 steps');
});

test('a sub-agent’s label stays above the bars that grow beside it', () => {
  const { text, places } = subAgentLabel('Find every place that rounds');
  expect(places[0].y).toBeLessThanOrEqual(tallestBarTop(chart({}), boxOf(text, places[0])));
});

test('the dotted line is explained even if it stays under the limit, and only if it is drawn', () => {
  expect(topNotes(chart({ hasOffloads: true }))).toMatchObject([
    { text: expect.stringContaining('dotted line') },
  ]);
  expect(topNotes(chart({ hasOffloads: false }))).toEqual([]);
});
