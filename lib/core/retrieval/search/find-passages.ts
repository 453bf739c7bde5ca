import { messageOf } from '../../text/errors';
import { formatInteger, plural } from '../../text/format';
import { clip, oneLine } from '../../text/strings';
import type { Opened } from '../open-handle';
import type { PageContext } from '../page';
import type { Keyword } from './keywords';
import { rankByMeaning, type MeaningRanking } from './meaning';
import { bestOf, passageId, type Passage, type ScoredPassage } from './passages';
import { rankPassages, type Ranking } from './ranking';

/** How many of each ranking are fused. It is fixed, so that every page sees the same order. */
const FUSED_DEPTH = 48;

export interface Search {
  opened: Opened[];
  query: string;
  keywords: Keyword[];
  /** How many passages are needed, from the best on. */
  limit: number;
  isFirstPage: boolean;
}

export interface FoundPassages {
  best: (Passage & { why: string })[];
  total: number;
  /** The totals, and how the passages were ranked. */
  summary: string;
}

/** Ranks by keywords, and by meaning too if there is an embeddings model and it works. */
export async function findPassages(search: Search, context: PageContext): Promise<FoundPassages> {
  const { embeddings, signal } = context;
  const texts = search.opened.map(({ text }) => text);
  const ranking = await rankPassages(texts, search.keywords, Math.max(search.limit, FUSED_DEPTH), signal);
  if (!embeddings || ranking.passages === 0) return byKeywords(search, ranking);

  const keywordMatches = ranking.best.slice(0, FUSED_DEPTH);
  try {
    const meaning = await rankByMeaning({ ...search, keywordMatches, signal }, embeddings);
    // If embedding failed on the first page, later pages have no vectors.
    return meaning.ranked.length > 0 ? byBoth(search, ranking, meaning) : byKeywords(search, ranking);
  } catch (error) {
    const found = byKeywords(search, ranking);
    return { ...found, summary: `${found.summary}. Not by meaning: ${oneLine(messageOf(error), 200)}` };
  }
}

const wordsOf = ({ keywords }: Search): string => clip(keywords.map(({ word }) => word).join(', '), 160);

function byKeywords(search: Search, { best, matching, passages }: Ranking): FoundPassages {
  return {
    best: best.slice(0, search.limit).map((one) => ({ ...one, why: `score ${one.score.toFixed(1)}` })),
    total: matching,
    summary: `${plural(matching, 'matching passage')} of ${formatInteger(passages)}, ranked by keywords: ${wordsOf(search)}`,
  };
}

function byBoth(search: Search, ranking: Ranking, { ranked, canGrow }: MeaningRanking): FoundPassages {
  const fused = fuseRankings({
    keywords: ranking.best.slice(0, FUSED_DEPTH),
    meaning: ranked.slice(0, FUSED_DEPTH),
  });
  const coverage =
    ranked.length === ranking.passages
      ? 'Every passage was searched both ways.'
      : `All were searched by keywords, but only ${formatInteger(ranked.length)} by meaning: the best keyword matches and the most varied.` +
        (canGrow ? ' Searching again covers more.' : '');
  return {
    best: fused.slice(0, search.limit).map((one) => ({ ...one, why: one.ranks.join(', ') })),
    total: fused.length,
    summary:
      `best ${formatInteger(fused.length)} of ${plural(ranking.passages, 'passage')}, ranked by meaning and ` +
      `by keywords: ${wordsOf(search)} (${formatInteger(ranking.matching)} matching). ${coverage}`,
  };
}

/** With the customary 60, passages that are middling in both rankings push the best of one off the first page. */
const RANK_OFFSET = 2;

interface FusedPassage extends ScoredPassage {
  /** Such as "keywords #3". */
  ranks: string[];
}

/** Reciprocal rank fusion. It uses only ranks, since BM25 scores and cosines have no common scale. */
export function fuseRankings(rankings: Record<string, Passage[]>): FusedPassage[] {
  const fused = new Map<string, FusedPassage>();
  for (const [name, passages] of Object.entries(rankings)) {
    passages.forEach((passage, index) => {
      const entry = fused.get(passageId(passage)) ?? { ...passage, score: 0, ranks: [] };
      entry.score += 1 / (RANK_OFFSET + index + 1);
      entry.ranks.push(`${name} #${index + 1}`);
      fused.set(passageId(passage), entry);
    });
  }
  return bestOf([...fused.values()], fused.size);
}
