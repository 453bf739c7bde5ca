import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frameOf } from '@/components/timeline/frame';
import { beside, boxOf, overlaps, placeLabels } from '@/components/timeline/labels';
import { markAt, markProps } from '@/components/timeline/marks';

const frame = frameOf({ width: 900, height: 300, range: [0, 30], ceiling: 1000, lanes: 0 });
const labelAt = (x: number, y: number, text = 'Compacted −16k') => ({
  text,
  colour: '',
  places: beside(x, y, 8),
});

test('no label covers another or a mark, or leaves the chart', () => {
  const mark = { left: 500, right: 510, top: 40, bottom: 120 };
  const label = fc
    .tuple(fc.integer({ min: frame.left, max: frame.right }), fc.nat(200), fc.string({ maxLength: 60 }))
    .map((args) => labelAt(...args));
  fc.assert(
    fc.property(fc.array(label, { maxLength: 30 }), (labels) => {
      const boxes = placeLabels(frame, labels, [mark]).map((placed) => boxOf(placed.text, placed));
      for (const box of boxes) {
        expect([mark, ...boxes].filter((other) => overlaps(box, other))).toEqual([box]);
        expect(box.left > 0 && box.top > 0 && box.right <= frame.width).toBe(true);
      }
    }),
  );
});

test('a label takes its next place if the first is taken, and is left out if all are', () => {
  const placed = placeLabels(frame, [
    labelAt(500, 80, 'one'),
    labelAt(500, 82, 'two'),
    labelAt(500, 84, 'three'),
  ]);
  expect(placed.map(({ text, anchor }) => [text, anchor])).toEqual([
    ['one', 'start'],
    ['two', 'end'],
  ]);
});

test('in a row of ticks, the pointer gets the nearest mark', () => {
  const props = markProps([200, 206, 400].map((x, index) => [x, { type: 'edit', index }]));
  const target = { closest: () => ({ getAttribute: (name: string) => props[name] }) } as never;
  expect([190, 204, 390].map((x) => markAt(target, x))).toEqual(
    [0, 1, 2].map((index) => ({ type: 'edit', index })),
  );
});
