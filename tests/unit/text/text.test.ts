import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  formatBytes,
  formatClock,
  formatCompact,
  formatInteger,
  formatList,
  formatPercent,
  formatUsd,
  plural,
} from '@/lib/core/text/format';
import { clip, countCodePoints, escapeRegExp, oneLine } from '@/lib/core/text/strings';

describe('figures', () => {
  it.each([
    [formatInteger, 999, '999'],
    [formatInteger, -1234567.5, '-1,234,567'],
    [formatCompact, 820, '820'],
    [formatCompact, 12_440, '12.4k'],
    [formatCompact, 999_499, '999k'],
    [formatCompact, 999_500, '1M'],
    [formatCompact, -2000, '−2k'],
    [formatBytes, 0, '0 B'],
    [formatBytes, 40_100_000, '40.1 MB'],
    [formatPercent, 0, '0%'],
    [formatPercent, 0.00001, '<0.01%'],
    [formatPercent, 0.0034, '0.3%'],
    [formatPercent, 0.999, '99%'],
    [formatPercent, 1, '100%'],
    [formatUsd, 0.0321, '$0.032'],
    [formatUsd, 12.5, '$12.50'],
    [formatUsd, 0.0004, '<$0.001'],
    [formatUsd, 0.0005, '$0.001'],
    [formatUsd, 0, '$0.00'],
    [formatClock, Date.UTC(2026, 0, 1, 9, 41, 7), '09:41:07Z'],
    [formatList, [4], '4'],
    [formatList, [4, 9, 24], '4, 9 and 24'],
  ])('%o of %j is %s', (format, value, text) => expect(format(value)).toBe(text));

  it('take a plural except at one', () => {
    expect([0, 1, 12_400].map((count) => plural(count, 'line'))).toEqual([
      '0 lines',
      '1 line',
      '12,400 lines',
    ]);
  });
});

describe('strings', () => {
  const awkward = fc.string({
    unit: fc.constantFrom('a', ' ', '\n', '😀', '\ud83d', '\ude00', '.', '(', '\\'),
  });

  it('are clipped within the limit, and never in half a character', () => {
    fc.assert(
      fc.property(awkward, fc.integer({ min: 1, max: 12 }), (text, limit) => {
        for (const clipped of [clip(text, limit), oneLine(text, limit)]) {
          expect(clipped.length).toBeLessThanOrEqual(limit);
          expect(clipped.isWellFormed()).toBe(true);
        }
      }),
    );
    expect(clip('ab😀cd', 4)).toBe('ab…');
    expect(oneLine('\n  two\n\n lines ', 20)).toBe('two lines');
  });

  it('are counted in code points', () => {
    fc.assert(fc.property(awkward, (text) => countCodePoints(text) === [...text].length));
  });

  it('match themselves once escaped', () => {
    fc.assert(fc.property(fc.string(), (text) => new RegExp(`^${escapeRegExp(text)}$`).test(text)));
  });
});
