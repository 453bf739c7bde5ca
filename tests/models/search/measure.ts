// Prints the table in docs/digests-and-retrieval.md: how often a search finds the answer, with and without embeddings.
// Name some of the texts as arguments to measure only those.
import { keywordsOf } from '@/lib/core/retrieval/search/keywords';
import { addModel, openApp } from '../in-browser';
import { MODELS } from '../model-files';
import { openInLab, search } from './lab';
import { TEXTS } from './questions';

const WORDINGS = ['in other words', 'in its words'];

interface Result {
  method: string;
  text: string;
  wording: string;
  question: string;
  /** From 1, or 0 if the answer is not on the first page. */
  rank: number;
}

const names = process.argv.slice(2);
const chosen = TEXTS.filter(({ name }) => names.length === 0 || names.includes(name));
const app = await openApp();
const results: Result[] = [];

async function askAll(method: string, ranking: RegExp) {
  for (const { name, text, questions } of chosen) {
    await openInLab(app, name, text);
    for (const [at, wording] of WORDINGS.entries()) {
      for (const [answer, ...asked] of questions) {
        const started = performance.now();
        const { heading, passages } = await search(app.page, asked[at]);
        const words = keywordsOf(asked[at]).map(({ word }) => word);
        if (!ranking.test(heading) || !heading.includes(words.join(', ')))
          throw new Error(`"${asked[at]}" got the reply "${heading}"`);
        const rank = passages.findIndex((passage) => passage.includes(answer)) + 1;
        results.push({ method, text: name, wording, question: asked[at], rank });
        console.error(`rank ${rank}, ${Math.round(performance.now() - started)} ms: ${heading}`);
      }
    }
  }
}

function tally(some: Result[]) {
  const within = (places: number) => some.filter(({ rank }) => rank > 0 && rank <= places).length;
  return {
    questions: some.length,
    first: within(1),
    'first three': within(3),
    'first page': within(Infinity),
  };
}

function printBy(keyOf: (result: Result) => string) {
  const keys = [...new Set(results.map(keyOf))].sort();
  console.table(
    Object.fromEntries(keys.map((key) => [key, tally(results.filter((one) => keyOf(one) === key))])),
  );
}

try {
  await askAll('keywords', /ranked by keywords/);
  await addModel(app.page, MODELS.embeddings, 'Search by meaning');
  await askAll('keywords and meaning', /ranked by meaning/);
} finally {
  await app.close();
}
printBy(({ wording, method }) => `${wording}: ${method}`);
printBy(({ wording, text, method }) => `${wording}, ${text}: ${method}`);
const [before, after] = [results.slice(0, results.length / 2), results.slice(results.length / 2)];
for (const [at, { question, rank }] of before.entries()) {
  const now = after[at].rank;
  if (rank > 0 && (now === 0 || now > rank))
    console.log(`Fell from ${rank} to ${now || 'a later page'}: ${question}`);
}
