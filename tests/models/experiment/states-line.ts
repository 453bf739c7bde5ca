import { stripAnsi } from '@/lib/core/digest/clean-ups';

/** Some labelled lines are as short as "1" or "FAILED", which an answer could hold by chance. */
const SHORTEST_LINE = 12;
const PHRASE_WORDS = 5;
/** A phrase may be spread over this many words of an answer, in any order. */
const SPREAD_WORDS = 7;

const wordsOf = (text: string): string[] => stripAnsi(text).toLowerCase().match(/\w+/g) ?? [];

const runsOf = (words: string[], length: number) =>
  words.slice(0, Math.max(1, words.length - length + 1)).map((_, at) => words.slice(at, at + length));

/** Whether an answer has five words in a row of a log's line, or all of it, or all of its message after a colon. */
export function statesLine(answer: string, line: string) {
  const passages = runsOf(wordsOf(answer), SPREAD_WORDS);
  return [line, line.split(': ').at(-1)!]
    .filter(({ length }) => length >= SHORTEST_LINE)
    .flatMap((text) => runsOf(wordsOf(text), PHRASE_WORDS))
    .some((phrase) => passages.some((passage) => phrase.every((word) => passage.includes(word))));
}
