import { describe, expect, it } from 'vitest';
import { BUILT_IN_LESSONS } from '@/lib/demo/lessons/built-in';
import { attemptChange, openPart } from '@/lib/demo/lessons/marking';
import { parseLesson, textsOf } from '@/lib/demo/lessons/parse-lesson';
import { fill, holds } from '@/lib/demo/lessons/values';
import { changesOnOffer } from '../../support/lessons';
import { runner } from './runner';

/** What each lesson's explanations take to have happened. If the engine changes that, the text must change too. */
const RIGHT_OPTIONS = {
  budget: [2, 0],
  offloading: [1, 0],
  pointers: [1, 0],
  retrieval: [1, 1],
  compaction: [2, 1],
  cache: [0, 2],
  'when-not': [2, 0],
  memory: [1, 1],
  'sub-agents': [2, 0],
  'editable-context': [0, 2],
};

/** Saved progress holds positions: of a part, a look, a prediction and a choice. So none of them may move. */
const SHAPES = {
  budget: ['3 2 budget', '3 1 -+-'],
  offloading: ['3 2 -+-', '3 1 +--'],
  pointers: ['3 1 --+', '2 1 offload.pointerTokens'],
  retrieval: ['3 1 -++', '3 2 -++'],
  compaction: ['3 1 -++', '2 1 --+'],
  cache: ['3 2 clear.batchTokens', '3 1 -+-'],
  'when-not': ['3 2 offload.over.tokens', '3 1 offload.over.tokens'],
  memory: ['3 2 -+-', '3 1 -+-'],
  'sub-agents': ['3 1 --+', '3 1 +--'],
  'editable-context': ['3 2 -+-', '3 1 +--'],
};

describe.each(BUILT_IN_LESSONS)('the lesson $key', ({ key, data }) => {
  const lesson = parseLesson(data);

  it('has the shape that saved progress refers to', () => {
    const shapeOf = ({ predict, look, change }) =>
      `${predict.options.length} ${look.length} ${change.choices?.map(({ hint }) => (hint ? '-' : '+')).join('') ?? change.number.setting}`;
    expect(lesson.parts.map(shapeOf)).toEqual(SHAPES[key]);
  });

  it('has no figure typed into its text', () => {
    const texts = lesson.parts.flatMap(textsOf).map(({ content }) => content);
    expect([...texts, lesson.summary, lesson.takeaway].filter((text) => /\d/.test(text))).toEqual([]);
  });

  it.each(lesson.parts.map((part, index) => ({ ...part, part, index })))(
    'is true of its runs: $title',
    async ({ part, index }) => {
      const open = await openPart(part, index, runner);
      expect(open.rightOption).toBe(RIGHT_OPTIONS[key][index]);
      // A text that counts a finding's cases stands beside that finding's own sentence.
      for (const [figure, kind] of JSON.stringify(part).matchAll(/\{first\.findings\.([\w-]+)\}/g)) {
        const { message } = open.scope.first.findings.find((finding) => finding.kind === kind);
        expect(message.split(' ')[0]).toBe(
          fill(figure, open.scope)
            .map(({ text }) => text)
            .join(''),
        );
      }
      expect(
        part.change.check.every((check) => holds(check, { ...open.scope, yours: open.scope.first })),
      ).toBe(false);

      const passes = [];
      for (const tried of changesOnOffer(part)) {
        const { passed, scope, hint } = await attemptChange(open, tried, runner);
        passes.push(passed);
        expect(!!hint).toBe(!passed);
        // A choice's own hint says why it fails.
        if (part.change.choices) expect(passed).toBe(!part.change.choices[tried].hint);
        for (const { content, stage } of textsOf(part)) {
          if (stage === 'change' && content !== (hint ?? part.change.explain)) continue;
          const pieces = fill(content, { ...scope, shown: open.places[stage] });
          expect(pieces.map(({ text }) => text).join('')).not.toMatch(/[{}]|NaN|undefined|Infinity/);
        }
        if (part.change.number && new Set(passes).size === 2) break;
      }
      expect(new Set(passes)).toEqual(new Set([true, false]));
    },
    120_000,
  );
});
