import { describe, expect, it } from 'vitest';
import template from '@/lib/demo/lessons/built-in/budget.json';
import {
  lessonKey,
  packLesson,
  readLessonFile,
  readLessonLink,
  unpackLesson,
} from '@/lib/demo/lessons/lesson-file';
import { openPart } from '@/lib/demo/lessons/marking';
import { parseLesson } from '@/lib/demo/lessons/parse-lesson';
import { settingsOf } from '@/lib/demo/lessons/settings';
import { fill, holds } from '@/lib/demo/lessons/values';
import { totalsOf } from '@/lib/core/session/totals';
import { formatInteger } from '@/lib/core/text/format';
import { runner } from './runner';

/** The template, with one field of its first part changed. */
function changed(path: string, value: unknown) {
  const lesson = structuredClone(template);
  const keys = path.split('.');
  keys.slice(0, -1).reduce((owner, key) => owner[key], lesson.parts[0])[keys.at(-1)] = value;
  return lesson;
}

describe('a lesson file', () => {
  it.each([
    ['run.scenario', 'orders', /parts\.0\.run: There is no scenario "orders"\. The scenarios are: incident/],
    ['run.policy', 'nothing', /parts\.0\.run: There is no preset "nothing"/],
    ['run.set', { 'compact.at': 0.5 }, /parts\.0\.run: .*"compact"/],
    ['run.set', { '__proto__.rules': [] }, /parts\.0\.run: /],
    ['run.agent', { connection: {} }, /parts\.0\.run: Unrecognized key: "agent"/],
    ['run.servers', [], /parts\.0\.run: Unrecognized key: "servers"/],
    ['intro', '{first.peak}', /parts\.0\.intro: There is no figure "peak".*peakTokens/],
    ['intro', '{first.edits.cut}', /There are: edits\.offload, edits\.truncate/],
    ['intro', '{yours.steps}', /parts\.0\.intro: "yours\.steps" must start with "first\."/],
    ['intro', '{first.trace.lost}', /needs the part to have a "trace"/],
    ['predict.options.1.when.0', { figure: 'first.steps' }, /options\.1\.when\.0: It needs one of is, below/],
    ['change.check.0.is', 'process.exit()', /parts\.0\.change\.check\.0: "process\.exit\(\)" must start/],
    ['change.number', undefined, /parts\.0\.change: It needs "choices" or "number"/],
    ['change.number.min', 0, /parts\.0\.change\.number: A budget .* is a whole number/],
    ['look.0.run', 'baseline', /parts\.0\.look\.0\.run: The part has no "baseline"/],
    ['look.0.pane', 'Chart', /parts\.0\.look\.0\.pane: .*"Timeline"/],
  ])('is refused for its %s, with the field and the cause', (path, value, message) => {
    expect(() => parseLesson(changed(path, value))).toThrow(message);
  });

  it.each([
    ['look.0.select', 'compact', /parts\.0\.look\.0: The run has no last "compact"/],
    ['intro', '{first.policy.compact.at}', /parts\.0\.intro: .* is not a number of that run's policy/],
    [
      'predict.options.2.when.0.is',
      false,
      /predict\.options: Exactly one must be true of the run, and 0 are/,
    ],
    ['predict.options.0.when.0.is', false, /and 2 are/],
    ['run.budget', 3000, /change\.check: The first run passes it with nothing changed/],
  ])('is refused once it has run, if its %s does not fit', async (path, value, message) => {
    await expect(openPart(parseLesson(changed(path, value)).parts[0], 0, runner)).rejects.toThrow(message);
  });

  it('is read in the encodings that Windows saves', async () => {
    const json = JSON.stringify(changed('title', 'Café'), null, 2).replaceAll('\n', '\r\n');
    for (const bytes of [
      Buffer.from(`\ufeff${json}`),
      Buffer.from(`\ufeff${json}`, 'utf16le'),
      Buffer.from(json.replaceAll('’', '\x92'), 'latin1'),
    ]) {
      expect((await readLessonFile(new Blob([bytes]))).parts[0].title).toBe('Café');
    }
    await expect(readLessonFile(new Blob(['{"rules": []}']))).rejects.toThrow('This is not a lesson');
    await expect(readLessonFile(new Blob([]))).rejects.toThrow('The lesson is not JSON');
    await expect(readLessonFile(new Blob([json.padEnd(200_000)]))).rejects.toThrow('100 kB at most');
  });

  it('travels whole in a link, and says so if the link was cut', () => {
    const lesson = parseLesson(changed('title', '窓 🪟'));
    const packed = packLesson(lesson);
    expect(packed).toMatch(/^[\w-]+$/);
    expect(unpackLesson(packed)).toEqual(lesson);
    expect(() => unpackLesson(packed.slice(0, 1000))).toThrow('cut short');
    expect(() => unpackLesson(packLesson({ ...lesson, takeaway: 'a'.repeat(1e6) }))).toThrow(
      '100 kB at most',
    );
  });

  it('refuses a link with any character changed, and ignores punctuation after one', async () => {
    const lesson = parseLesson(template);
    const [key, packed] = [await lessonKey(lesson), packLesson(lesson)];
    expect(await readLessonLink(key, `${packed}).`)).toEqual(lesson);
    for (let at = 0; at < packed.length - 2; at += 23) {
      const altered = packed.slice(0, at) + (packed[at] === 'A' ? 'B' : 'A') + packed.slice(at + 1);
      await expect(readLessonLink(key, altered)).rejects.toThrow('damaged');
    }
  });

  it('takes a whole policy, and drops its own settings when a choice names another', () => {
    const run = {
      scenario: 'small-results',
      policy: { rules: [{ type: 'clear', keepNewest: 2 }] },
      set: { 'clear.keepNewest': 4 },
    };
    const [part] = parseLesson(changed('run', run)).parts;
    expect(settingsOf(part, { budget: 900 })).toMatchObject({
      budget: 900,
      policy: { rules: [{ keepNewest: 4 }] },
    });
    expect(settingsOf(part, { policy: 'masking' })).toMatchObject({
      budget: 12_000,
      policy: { rules: [{ keepNewest: 10 }] },
    });
  });
});

describe('figures', () => {
  it('follow the run, and so does the right prediction', async () => {
    const open = (budget: number) => openPart(parseLesson(changed('run.budget', budget)).parts[0], 0, runner);
    const [tight, roomy] = [await open(2000), await open(8000)];
    expect([tight.rightOption, roomy.rightOption]).toEqual([2, 0]);

    const scope = { first: tight.scope.first, yours: roomy.scope.first };
    const text = '{yours.peakTokens}, {yours.budget / first.budget}, {first.budget/yours.budget}, <b>`x`</b>';
    const filled = fill(text, scope).map((piece) => piece.text);
    expect(filled.join('')).toBe(
      `${formatInteger(totalsOf(scope.yours.session).peakTokens)}, 4 times, 25%, <b>x</b>`,
    );

    const quarter = (comparison: string) =>
      holds({ figure: 'first.budget', [comparison]: 'yours.budget', times: 0.25 }, scope);
    expect(['is', 'below', 'atMost', 'above', 'atLeast'].map(quarter)).toEqual([
      true,
      false,
      true,
      false,
      true,
    ]);
  });
});
