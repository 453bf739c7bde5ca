import { countTokens as countCl100k } from 'gpt-tokenizer/encoding/cl100k_base';
import { countTokens as countO200k } from 'gpt-tokenizer/encoding/o200k_base';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { toUtf8 } from '@/lib/core/text/strings';
import { loadCounter } from '@/lib/core/tokens/counter';
import { ENCODINGS, oncePerEncoding } from '@/lib/core/tokens/encodings';
import { MAX_EXACT_PIECE_BYTES } from '@/lib/core/tokens/scanner';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { awkwardAscii, awkwardText, referenceCounter } from './reference';
import fc from 'fast-check';

const chinese = (length: number) =>
  Array.from({ length }, (_, index) => String.fromCharCode(0x4e00 + ((index * 7919) % 3000))).join('');

describe.each(ENCODINGS)('%s', async (encoding) => {
  const counter = await loadCounter(encoding);
  const reference = referenceCounter(encoding);
  const expectExact = (text: string) => void expect(counter.count(text)).toBe(reference(text));
  // tiktoken is quadratic on a long run, and gpt-tokenizer is not.
  const longRunReference = encoding === 'o200k_base' ? countO200k : countCl100k;

  it('agrees with tiktoken on awkward text', () => {
    fc.assert(fc.property(fc.oneof(awkwardText, awkwardAscii), expectExact), { numRuns: 4000 });
  });

  it('agrees with tiktoken on any code points', () => {
    fc.assert(fc.property(fc.string({ unit: 'binary' }), expectExact), { numRuns: 2000 });
  });

  it('keeps to Unicode 16, whatever the engine knows', () => {
    // A letter since Unicode 16, then a letter, a mark and a digit that came in Unicode 17.
    for (const character of ['\u{10d50}', '\u{323b0}', '\u1acf', '\u{11de0}']) {
      for (const text of [`${character}'s`, `${character}.a`, `1${character}234`]) expectExact(text);
    }
  });

  it('counts the spelling of a special token as ordinary text', () => {
    expect(counter.count('<|endoftext|>')).toBe(7);
    expectExact('It ends with <|endoftext|> or <|endofprompt|>.');
  });

  it('counts a lone surrogate as U+FFFD', () => {
    expect(counter.count('a\ud83d b\ude00')).toBe(counter.count('a\ufffd b\ufffd'));
  });

  it('is right to take every group of up to three digits for one token', () => {
    const numbers = Array.from({ length: 1000 }, (_, number) => String(number));
    expectExact(
      numbers.flatMap((number) => [number, number.padStart(2, '0'), number.padStart(3, '0')]).join(),
    );
  });

  it('tells apart pieces that differ only in trailing zero bytes', () => {
    for (let zeros = 0; zeros < 14; zeros++) expectExact(`-${'\0'.repeat(zeros)}`);
  });

  it('stays exact when its caches overflow', () => {
    const word = (index: number) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);
    const text = Array.from(
      { length: 20_000 },
      (_, index) => `${word(index)} configuration${word(index)} `,
    ).join('');
    const tokens = reference(text);
    expect([counter.count(text), counter.count(text)]).toEqual([tokens, tokens]);
  });

  it.each([
    ['one letter', 'a'.repeat(50_000)],
    ['dashes', '-'.repeat(50_000)],
    ['spaces', ' '.repeat(50_000)],
    ['Chinese without punctuation', chinese(15_000)],
    ['the longest exact length', 'abc'.repeat(1e5).slice(0, MAX_EXACT_PIECE_BYTES)],
  ])('counts an unbroken run exactly: %s', (_, text) => {
    expect(counter.measure(toUtf8(text))).toEqual({ tokens: longRunReference(text), approximate: false });
  });

  it('splits a longer run, says so, and is still close', () => {
    const text = chinese(90_000);
    const { tokens, approximate } = counter.measure(toUtf8(text));
    expect(approximate).toBe(true);
    expect(tokens / longRunReference(text)).toBeCloseTo(1, 3);
  });

  it.skipIf(!hasSharedData).each(['log', 'json', 'html', 'prose', 'diff', 'table'])(
    'agrees with tiktoken on the sample data: %s',
    (kind) => {
      for (const name of readdirSync(sharedData('payloads', kind))) {
        expectExact(readFileSync(sharedData('payloads', kind, name), 'utf8').slice(0, 400_000));
      }
    },
  );
});

describe('loading', () => {
  it('shares one counter for each encoding, and defaults to o200k_base', async () => {
    expect(await loadCounter()).toBe(await loadCounter('o200k_base'));
  });

  it('tries again after a failure', async () => {
    const outcomes = [() => Promise.reject(new Error('offline')), () => Promise.resolve('table')];
    const load = oncePerEncoding(() => outcomes.shift()!());
    await expect(load('o200k_base')).rejects.toThrow('offline');
    expect(await load('o200k_base')).toBe('table');
  });
});
