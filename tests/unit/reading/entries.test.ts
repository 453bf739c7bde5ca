import { expect, test } from 'vitest';
import { blocksIn, entriesOf, filtered } from '@/components/conversation/entries';
import { fateAt } from '@/components/conversation/fate';
import { carryingCost } from '@/lib/analysis/reading/carrying-cost';
import { failedResults } from '@/lib/analysis/reading/excerpt';
import { stepFigures } from '@/lib/analysis/step-figures';
import { costOf } from '@/lib/core/session/prices';
import { actionsOf } from '@/lib/core/session/thread';
import { inventedSession } from '../../support/invented-session/transcript';
import { fileOf, open } from '../import/open';

const call = (id) => ({ role: 'assistant', tool_calls: [{ id, function: { name: 'sh', arguments: '{}' } }] });
const chat = () =>
  open(
    fileOf(
      'a',
      JSON.stringify([
        { role: 'user', content: 'Go' },
        call('a'),
        { role: 'tool', tool_call_id: 'a', content: 'fine '.repeat(2000) },
        call('b'),
        { role: 'tool', tool_call_id: 'b', content: 'Exit code: 2' },
        { role: 'user', content: 'More' },
        { role: 'assistant', content: 'Done' },
      ]),
    ),
  );
const outline = (entries) => entries.map(({ type, step }) => `${type} ${step}`).join(', ');

test('a response and its results are under the step that made them', async () => {
  const { session } = await chat();
  expect(outline(entriesOf(session, session.main))).toBe(
    'message 1, step 1, exchange 1, step 2, exchange 2, message 3, step 3, message 3',
  );
});

test('a failure that only its text shows passes the filter, under its step', async () => {
  const { session, contents } = await chat();
  const failed = new Set(await failedResults(session.main, contents));
  expect(outline(filtered(entriesOf(session, session.main), 'Failures', failed))).toBe('step 2, exchange 2');
});

test('the costs of all blocks add up to the cost of all input', async () => {
  const { session } = await chat();
  const figures = stepFigures(session, session.main);
  const input = figures.reduce((sum, { usage, price }) => sum + costOf({ ...usage, output: 0 }, price), 0);
  const [carried, blocks] = [carryingCost(figures), actionsOf(session.main)];
  expect(carried(blocks).costUsd / input).toBeCloseTo(1, 6);
  expect(carried([blocks[2]]).steps).toBe(2);
});

test('at every step, the rows that are not dimmed are the window', async () => {
  const { session } = await open(...inventedSession());
  const { main } = session;
  const blocks = entriesOf(session, main).flatMap(blocksIn);
  expect(main.edits.length).toBeGreaterThan(0);
  for (const { number } of main.steps) {
    const fates = blocks.filter(({ from }) => from <= number).map((placed) => fateAt(placed, number));
    const lit = fates.flatMap(({ shown, removedBy }) => (removedBy ? [] : shown.block.id));
    const window = main.windowAt(number).filter(({ block }) => block.form !== 'cleared');
    expect(new Set(lit)).toEqual(new Set(window.map(({ block }) => block.id)));
  }
});
