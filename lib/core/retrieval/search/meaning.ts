import { fromUtf8 } from '../../text/strings';
import type { Opened } from '../open-handle';
import type { Embeddings, VectorKey } from './embeddings';
import { bestOf, passageId, type Passage, type ScoredPassage } from './passages';
import { mostVaried } from './variety';

/** About 30,000 tokens, which cost under a cent from a hosted model, or some seconds on a laptop. */
export const NEW_VECTORS_PER_CALL = 256;
/** About 700 kB of text. More than that is covered only in part, however often it is searched. */
const MAX_VARIED_PASSAGES = 2048;
const USUAL_PACE = { perSearch: NEW_VECTORS_PER_CALL, perCall: 64 };
/** Keyword matches get at most this share of a search's new vectors, since keywords find them anyway. */
const KEYWORD_SHARE = 1 / 4;

/**
 * A local server may by now be serving another model under the same name. So each stored vector ends with a mark:
 * the first numbers that its model gave for this text. It is used only while the model still gives those.
 */
export const MARK_TEXT = 'Which model made this vector?';
const MARK_LENGTH = 32;
/** One model's numbers differ a little from call to call, and those of two models by about their whole size. */
const MARK_TOLERANCE = 0.1;

export interface MeaningSearch {
  query: string;
  opened: Opened[];
  /** These are embedded first, so that the two rankings can agree on them. */
  keywordMatches: Passage[];
  /** Only the first page embeds new passages. Otherwise the ranking would change between pages. */
  isFirstPage: boolean;
  signal?: AbortSignal;
}

export interface MeaningRanking {
  /** Every passage that has a vector, closest to the query first. */
  ranked: ScoredPassage[];
  /** Whether another search would embed more. */
  canGrow: boolean;
}

export async function rankByMeaning(search: MeaningSearch, embeddings: Embeddings): Promise<MeaningRanking> {
  const { query, opened, keywordMatches, isFirstPage, signal } = search;
  const { perSearch } = embeddings.pace ?? USUAL_PACE;
  const [target, marked] = await embeddings.embedder.embed([query.toWellFormed(), MARK_TEXT], signal);
  const texts = opened.map(({ text }) => text);
  const varied = await mostVaried(texts, MAX_VARIED_PASSAGES, signal);
  const wanted = [...keywordMatches.slice(0, perSearch * KEYWORD_SHARE), ...varied];
  const candidates = [...new Map(wanted.map((one) => [passageId(one), one])).values()];

  const vectors = new PassageVectors(search, embeddings, target.length, marked.slice(0, MARK_LENGTH));
  await vectors.load(candidates);
  const missing = candidates.filter((passage) => !vectors.known.has(passage));
  // An inline text is too short to have a payload, so it has to be embedded for every page.
  await vectors.embed(
    isFirstPage ? missing.slice(0, perSearch) : missing.filter((one) => !vectors.keyOf(one)),
  );
  const scored = candidates.flatMap((passage) => {
    const vector = vectors.known.get(passage);
    return vector ? [{ ...passage, score: cosine(target, vector) }] : [];
  });
  return { ranked: bestOf(scored, scored.length), canGrow: scored.length < candidates.length };
}

class PassageVectors {
  readonly known = new Map<Passage, Float32Array>();
  private lastChunk?: { id: string; decoded: string };

  constructor(
    private readonly search: MeaningSearch,
    private readonly embeddings: Embeddings,
    private readonly dimensions: number,
    private readonly mark: Float32Array,
  ) {}

  keyOf({ text, chunk, start, end }: Passage): VectorKey | undefined {
    const { content } = this.search.opened[text].handle;
    if (content.type !== 'stored') return undefined;
    const part = content.range?.join('-') ?? chunk;
    return [content.payload, this.embeddings.embedder.id, `${part}:${start}-${end}`];
  }

  async load(passages: Passage[]): Promise<void> {
    const keyed = this.withKeys(passages);
    const stored = await this.embeddings.vectors.get(keyed.map(([key]) => key));
    stored.forEach((vector, at) => {
      if (vector && isSameMark(vector.subarray(this.dimensions), this.mark))
        this.known.set(keyed[at][1], vector.subarray(0, this.dimensions));
    });
  }

  /** Each reply is stored as it comes, so that a later failure or a cancel wastes nothing. */
  async embed(passages: Passage[]): Promise<void> {
    const inOrder = passages.toSorted((a, b) => a.text - b.text || a.chunk - b.chunk);
    const { pace: { perCall } = USUAL_PACE, onProgress } = this.embeddings;
    for (let at = 0; at < inOrder.length; at += perCall) {
      onProgress?.(at / inOrder.length);
      const batch = inOrder.slice(at, at + perCall);
      const texts: string[] = [];
      for (const passage of batch) texts.push(await this.textOf(passage));
      const vectors = await this.embeddings.embedder.embed(texts, this.search.signal);
      if (vectors.some((vector) => vector.length !== this.dimensions)) {
        throw new Error('The embeddings endpoint sent vectors of different lengths.');
      }
      batch.forEach((passage, index) => this.known.set(passage, vectors[index]));
      await this.embeddings.vectors.put(
        this.withKeys(batch).map(([key, one]) => [
          key,
          Float32Array.of(...this.known.get(one)!, ...this.mark),
        ]),
      );
    }
  }

  private withKeys(passages: Passage[]): [VectorKey, Passage][] {
    return passages.flatMap((passage) => {
      const key = this.keyOf(passage);
      return key ? [[key, passage]] : [];
    });
  }

  private async textOf({ text, chunk, start, end }: Passage): Promise<string> {
    const id = `${text}/${chunk}`;
    if (this.lastChunk?.id !== id) {
      this.lastChunk = { id, decoded: fromUtf8(await this.search.opened[text].text.read(chunk)) };
    }
    return this.lastChunk.decoded.slice(start, end);
  }
}

const isSameMark = (stored: Float32Array, mark: Float32Array): boolean =>
  stored.length === mark.length &&
  Math.hypot(...stored.map((value, at) => value - mark[at])) <= MARK_TOLERANCE * Math.hypot(...mark);

function cosine(a: Float32Array, b: Float32Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    product += a[at] * b[at];
    squaresA += a[at] * a[at];
    squaresB += b[at] * b[at];
  }
  return product / Math.sqrt(squaresA * squaresB) || 0;
}
