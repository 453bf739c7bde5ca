import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { FlagRows, flagRowsOf } from '@/components/timeline/flag-rows';
import { noteFlags, troubleFlags } from '@/components/timeline/flags';
import { frameOf } from '@/components/timeline/frame';

const finding = (kind, ...spans: number[][]) => ({
  kind,
  thread: 'main',
  spans: spans.map(([step, lastStep]) => ({ step, lastStep, text: '' })),
});

function draw(flags, range: [number, number]) {
  const rows = flagRowsOf(flags);
  const frame = frameOf({ width: 1200, height: 300, range, ceiling: 1, lanes: 0, flagRows: rows.length });
  const svg = renderToStaticMarkup(createElement(FlagRows, { frame, rows }));
  const names = [...svg.matchAll(/<text [^>]*data-mark[^>]*>([^<]+)/g)].map(([, name]) => name);
  return { names, marks: svg.split('data-kind="flag"').length - 1 };
}

test('a loop of failing calls is one flag, and a streak that began before it keeps its own', () => {
  const flags = troubleFlags([
    finding('loop', [10, 20], [40, 50]),
    finding('failure-streak', [10, 20], [35, 50]),
    { kind: 'repeated-fetch', thread: 'main' },
  ]);
  expect(flags.map(({ kind, step }) => `${kind} ${step}`)).toEqual([
    'loop 10',
    'loop 40',
    'failure-streak 35',
  ]);
});

test('the notes of one step share a flag', () => {
  const notes = ['main', 'main', 'agent'].map((thread) => ({ thread, step: 3, text: 'Odd' }));
  expect(noteFlags(notes).map(({ text }) => text)).toEqual(['Odd (and 1 other note)', 'Odd']);
});

test('a name with no free place is left out, and its mark stays', () => {
  const flags = troubleFlags([finding('interruption', [48, 48], [50, 50], [52, 52])]);
  expect(draw(flags, [0, 100])).toEqual({ names: ['Interrupted', 'Interrupted'], marks: 3 });
});

test('thousands of flags are drawn by the width of the chart, and all of them on a close zoom', () => {
  const spans = Array.from({ length: 2000 }, (_, index) => [index * 5 + 1, index * 5 + 3]);
  const flags = troubleFlags([finding('failure-streak', ...spans)]);
  expect(draw(flags, [0, 10_000]).marks).toBeLessThan(450);
  expect(draw(flags, [500, 550]).marks).toBe(10);
});
