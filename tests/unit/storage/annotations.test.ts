import { describe, expect, test } from 'vitest';
import { buildReport } from '@/lib/analysis/report/build-report';
import { reportFile } from '@/lib/analysis/report/report-file';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { anchorOf, placeAnnotations } from '@/lib/core/session/annotations';
import { readSessionFile, writeSessionFile } from '@/lib/core/session/session-file';
import { BrowserAnnotations } from '@/lib/storage/browser/annotations';
import { chain, prompt, reply, result, text, use } from '../import/claude-lines';
import { fileOf, jsonl, open } from '../import/open';
import { freshBrowser } from './fake-browser';

const SECRET = 'plum-4471-orchard';
const at = (second: number, line: object) => ({ ...line, timestamp: new Date(second * 1000).toISOString() });
const turn = (second: number, output = 'ok') => [
  at(second, reply(`m${second}`, use(`t${second}`, 'Bash', { command: `check ${second}` }))),
  at(second + 1, result(`t${second}`, output)),
];
const sessionOf = (...turns: object[][]) =>
  open(
    fileOf(
      's.jsonl',
      jsonl(chain(at(1, prompt('Check')), ...turns.flat(), at(99, reply('end', text('Done.'))))),
    ),
  );
const callOf = (session, id: string) =>
  [...session.blocks.values()].find(({ block }) => block.call?.id === id);
const note = (id: string, fields = {}) => ({ id, thread: 'main', step: 1, text: id, time: 0, ...fields });

describe('a note', () => {
  test('on a call belongs to the step that made the call', async () => {
    const { session } = await sessionOf(turn(10), turn(20));
    expect(anchorOf(session, { block: callOf(session, 't20').block.id })).toMatchObject({ step: 2 });
  });

  test('follows its step or block when a transcript is numbered anew', async () => {
    const { session: before } = await sessionOf(turn(20));
    const { session: after } = await sessionOf(turn(10), turn(20));
    const notes = [
      note('block', anchorOf(before, { block: callOf(before, 't20').block.id })),
      note('step', anchorOf(before, { thread: 'main', step: 1 })),
    ];
    expect(placeAnnotations(before, notes)).toEqual(notes);
    const [onBlock, onStep] = placeAnnotations(after, notes);
    expect(onBlock).toMatchObject({ step: 2, block: callOf(after, 't20').block.id });
    expect([onStep.step, onStep.block, onStep.isAdrift]).toEqual([2, undefined, undefined]);
  });

  test('whose block or thread is gone is kept, and is not put on another block', async () => {
    const { session: before } = await sessionOf(turn(10), turn(20), turn(30));
    const { session: after } = await sessionOf(turn(40));
    const lost = [
      note('a', anchorOf(before, { block: callOf(before, 't10').block.id })),
      note('b', { thread: 'gone', step: 9 }),
    ];
    expect(
      placeAnnotations(after, lost).map(({ thread, step, block, isAdrift }) => [
        thread,
        step,
        block,
        isAdrift,
      ]),
    ).toEqual([
      ['main', 1, undefined, true],
      ['main', 2, undefined, true],
    ]);
  });

  test('travels in a session file, and leaves the log as it was', async () => {
    const { events, contents } = await sessionOf(turn(10));
    const notes = [note('a', { text: 'Two\nlines, “quoted” 🙂' })];
    let read;
    const file = writeSessionFile(events, contents.store, notes);
    const log = await readSessionFile(file, new MemoryPayloadStore(), {
      onAnnotations: (all) => (read = all),
    });
    expect(read).toEqual(notes);
    expect(log).toEqual(events);
  });

  test('that was edited or deleted does not come back with an older file', async () => {
    freshBrowser();
    const [one, two] = [new BrowserAnnotations(), new BrowserAnnotations()];
    await one.change('s', [note('a'), note('b')]);
    await Promise.all([one.change('s', [note('a1')], 'a'), two.change('s', [note('a2')], 'a')]);
    await two.change('s', [], 'b');
    await one.change('s', [note('a'), note('b'), note('c')]);
    await one.change('other', [note('a')]);
    expect((await two.list('s')).map(({ id }) => id)).toEqual(['a1', 'a2', 'c']);
    await one.removeAll('s');
    expect([await two.list('s'), await two.list('other')]).toEqual([[], [note('a')]]);
  });
});

describe('a report', () => {
  async function reportOf(options: object) {
    const source = await sessionOf(turn(10, `DB_PASSWORD=${SECRET}`));
    const annotations = [note('a', { text: `It leaked ${SECRET} </script><img src=x>` })];
    const { report, quoted } = await buildReport([{ ...source, annotations }], options);
    return { quoted, html: await reportFile('<!--report-->', report) };
  }

  test.each([{}, { includeText: true }])('with %j has no notes', async (options) => {
    expect((await reportOf(options)).html).not.toContain('It leaked');
  });

  test.each([false, true])('masks a secret that a note repeats, with text: %s', async (includeText) => {
    const { html, quoted } = await reportOf({ includeNotes: true, includeText });
    expect(html).toContain('It leaked');
    expect(html).not.toContain(SECRET);
    expect(html).not.toContain('<img');
    expect(html.includes('check 10')).toBe(includeText);
    expect(quoted.join()).toContain('It leaked');
  });
});
