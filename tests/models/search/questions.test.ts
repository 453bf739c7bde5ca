import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keywordsOf } from '@/lib/core/retrieval/search/keywords';
import { splitChunks } from '@/lib/core/retrieval/search/passages';
import { sessionWith } from '../../unit/retrieval/session';
import { TEXTS } from './questions';

async function passagesOf(text: string) {
  const { contents, handles } = await sessionWith(text);
  const passages: string[] = [];
  for await (const { decoded, ends } of splitChunks([await contents.open(handles[0].content)]))
    passages.push(...ends.map((end, at) => decoded.slice(ends[at - 1] ?? 0, end)));
  return passages;
}

const sharedWords = (question: string, passage: string) =>
  keywordsOf(question).flatMap(({ word, uses }) => (uses(passage).length > 0 ? word : []));

test('there are as many questions as the docs say', () => {
  const docs = readFileSync('docs/digests-and-retrieval.md', 'utf8');
  const count = TEXTS.flatMap(({ questions }) => questions).length;
  expect(count).toBeGreaterThanOrEqual(40);
  expect(docs).toContain(`${count} questions`);
});

test.each(TEXTS)(
  'the questions on $name share words with their answers, or none',
  async ({ text, questions }) => {
    const passages = await passagesOf(text);
    for (const [answer, inOtherWords, inItsWords] of questions) {
      const holding = passages.filter((passage) => passage.includes(answer));
      expect.soft(holding.length, answer).toBe(1);
      expect.soft(sharedWords(inOtherWords, holding.join()), inOtherWords).toEqual([]);
      expect.soft(sharedWords(inItsWords, holding.join()), inItsWords).not.toEqual([]);
    }
  },
);
