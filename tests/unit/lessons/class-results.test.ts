import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { classCsv, newestOfEach } from '@/lib/demo/lessons/class-results';
import { readHandIns } from '@/lib/demo/lessons/read-hand-ins';
import { makeHandIn } from '@/lib/state/hand-in';
import { addGuess, passPart, useLessonProgress } from '@/lib/state/lesson-library';

// Files share a worker, and so this store.
useLessonProgress.setState({ byLesson: {} });
addGuess('budget', 0, 2, true);
passPart('budget', 0);
addGuess('budget', 1, 1, false);
addGuess('budget', 1, 0, true);
const mine = makeHandIn(' Étudiant 一 ', 'Why?\n"Because", it said.');
const json = (changes = {}) => JSON.stringify({ ...mine, ...changes }, null, 2);
const fileOf = (name: string, content: string | Uint8Array) => ({ name, blob: new Blob([content]) });

it('a student’s file counts only first predictions as right', () => {
  expect(mine.lessons).toMatchObject([
    { key: 'budget', parts: 2, partsPassed: 1, predictions: 2, rightFirstTime: 1 },
  ]);
});

it('reads files however they were saved or zipped, and names each that it cannot', async () => {
  const { handIns, faults } = await readHandIns([
    fileOf('a.json', Buffer.from(`\ufeff${json().replaceAll('\n', '\r\n')}`, 'utf16le')),
    fileOf('all.zip', zipSync({ 'b/b.json': Buffer.from(json()), '__MACOSX/._b.json': Buffer.from('x') })),
    fileOf('cut.json', json().slice(0, 50)),
    fileOf('lesson.json', '{"spillwayLesson": 1}'),
    fileOf('later.json', json({ spillwayResults: 2 })),
    fileOf('edited.json', json({ lessons: [{ ...mine.lessons[0], partsPassed: 3 }] })),
    fileOf('film.mp4', new Uint8Array(200_000).fill(1)),
  ]);
  expect(handIns).toEqual([mine, mine]);
  expect(faults).toEqual(
    [
      /^cut\.json: It is not JSON/,
      /^lesson\.json: It is not a student’s results/,
      /^later\.json: .*expected 1, the only version/,
      /^edited\.json: .*more parts passed than parts/,
      /^film\.mp4: It is over 100 kB/,
    ].map((fault) => expect.stringMatching(fault)),
  );
});

it('reads a time with an offset as the moment that it is', async () => {
  const times = ['2030-01-01T12:00:00+05:30', '2030-01-01T07:00:00Z'];
  const { handIns } = await readHandIns(times.map((savedAt) => fileOf('a.json', json({ savedAt }))));
  expect(handIns).toHaveLength(2);
  expect(newestOfEach(handIns.toReversed())).toMatchObject([{ savedAt: times[1] }]);
});

it('keeps a student’s newest file, and both of two students who share a name or a browser', () => {
  const earlier = { ...mine, savedAt: '2020-01-01T00:00:00Z' };
  const [namesake, neighbour] = [
    { ...earlier, browser: 'other' },
    { ...earlier, name: 'A' },
  ];
  expect(newestOfEach([mine, earlier, namesake, neighbour])).toEqual([neighbour, mine, namesake]);
});

it('gives a spreadsheet in which students’ text stays text', () => {
  const own = { ...mine.lessons[0], key: 'own-abcdef123456', title: '=SUM(A1)', partsPassed: 2 };
  const other = { ...mine, name: '007', comment: '@cmd', lessons: [own] };
  expect(Papa.parse(classCsv([mine, other]).trimEnd()).data).toEqual([
    [
      ...['Name', 'Saved at', 'Lessons finished', 'Predictions made', 'Right first time', 'Comment'],
      'Lesson 1: The window fills up, % of parts passed',
      "'=SUM(A1) (version abcdef), % of parts passed",
    ],
    ['Étudiant 一', mine.savedAt, '0', '2', '1', mine.comment, '50', '0'],
    ["'007", mine.savedAt, '1', '2', '1', "'@cmd", '0', '100'],
  ]);
});
