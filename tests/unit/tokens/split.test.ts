import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toUtf8 } from '@/lib/core/text/strings';
import { AsciiSplitter } from '@/lib/core/tokens/ascii-splitter';
import { END_BYTE } from '@/lib/core/tokens/characters';
import { ENCODINGS } from '@/lib/core/tokens/encodings';
import { SPLITTERS } from '@/lib/core/tokens/split';
import { loadRankTable } from '@/lib/core/tokens/vocabulary';
import { awkwardAscii, awkwardText } from './reference';

const terminated = (text: string) => Uint8Array.of(...toUtf8(text), END_BYTE);

// A wrong cut often leaves the count unchanged, so the cuts are checked by themselves.
describe.each(ENCODINGS)('%s', async (encoding) => {
  const { pat_str: source } = await loadRankTable(encoding);
  // JavaScript's \s is not Unicode's, and the table's copy of the pattern forgets that the long s folds to "s".
  const pattern = new RegExp(
    source
      .replaceAll('\\s', '\\p{White_Space}')
      .replaceAll('\\S', '\\P{White_Space}')
      .replaceAll("'S|", "'S|'ſ|"),
    'gu',
  );
  const ascii = new AsciiSplitter(encoding);

  function patternEnds(text: string) {
    let end = 0;
    return (text.toWellFormed().match(pattern) ?? []).map((piece) => (end += toUtf8(piece).length));
  }

  function fastEnds(text: string) {
    const bytes = terminated(text);
    return [...ascii.ends.subarray(0, ascii.split(bytes, 0, bytes.length - 1))];
  }

  it("cuts where the encoding's pattern does", () => {
    const check = (text: string) => {
      const bytes = terminated(text);
      const ends = [0];
      while (bytes[ends.at(-1)!] !== END_BYTE) ends.push(SPLITTERS[encoding](bytes, ends.at(-1)!));
      expect(ends.slice(1)).toEqual(patternEnds(text));
    };
    fc.assert(fc.property(awkwardText, check), { numRuns: 2000 });
  });

  it('finds only true cuts on the fast path, in every short text', () => {
    let texts = [''];
    for (let length = 0; length < 5; length++) {
      texts = texts.flatMap((text) => [..."sA1./' \t\n"].map((character) => text + character));
    }
    const isWrong = (text: string) => {
      const ends = patternEnds(text);
      return fastEnds(text).some((end, index) => end !== ends[index]);
    };
    expect(texts.map((text) => `${text}a1a`).filter(isWrong)).toEqual([]);
  });

  it('finds only true cuts on the fast path, whatever follows', () => {
    const check = (start: string, rest: string) => {
      const ends = fastEnds(start);
      expect(ends).toEqual(patternEnds(start + rest).slice(0, ends.length));
    };
    fc.assert(fc.property(awkwardAscii, awkwardText, check), { numRuns: 1500 });
  });

  it('stays on the fast path through ordinary lines', () => {
    const text = '09:41:07 WARN  {"retry": 3}\n    at main (app.js:120)\n\nThe end';
    expect(fastEnds(text)).toEqual(patternEnds(text).slice(0, -1));
  });
});
