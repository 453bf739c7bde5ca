import type { Line } from '../../formats';
import type { Evidence } from './gather';
import type { Question, Term } from './terms';
import { severityOf } from './trouble';

const MAX_QUOTES = 6;
/** A line must score this share of the best one's score to be quoted beside it. */
const WORTH_QUOTING = 0.65;
const KEY_LENGTH = 70;
/** Matches text that may be only part of a line: it is long enough to have been cut, or has a reader's byte range. */
const PART_OF_LINE = /^.{1000}| \[bytes \d+-\d+\]$/s;

/** The further an error is above the line where the run failed, the less likely it is to be the cause. */
const WEIGHT_BY_DISTANCE = [
  { lines: 30, weight: 1.3 },
  { lines: 150, weight: 1.15 },
  { lines: 600, weight: 1 },
];
const FAR_WEIGHT = 0.6;

/** The lines that best answer the question, the best first. */
export function chooseLines(evidence: Evidence, question: Question): Line[] {
  // If the question asks about a name that the file does not have, no line answers it.
  if (question.terms.some((term) => term.isName && totalOf(term, evidence) === 0)) return [];
  const ranked = evidence.lines
    .map((line) => ({ line, score: scoreOf(line, evidence, question) }))
    .sort((a, b) => b.score - a.score);
  const chosen = new Map<string, Line>();
  for (const { line, score } of ranked) {
    if (chosen.size === MAX_QUOTES || score === 0 || score < ranked[0].score * WORTH_QUOTING) break;
    // Failures repeat, so similar ones are quoted once. Every line that matches the question's words is distinct.
    const key = question.isAboutTrouble ? similarityKey(line.text) : `${line.number} ${line.text}`;
    if (!chosen.has(key)) chosen.set(key, line);
  }
  return [...chosen.values()];
}

function scoreOf(
  { number = 0, text }: Line,
  evidence: Evidence,
  { terms, isAboutTrouble }: Question,
): number {
  // The digest singles out whole lines, so it says nothing about one part of a long line.
  const outlier = PART_OF_LINE.test(text)
    ? undefined
    : evidence.outliers.find((item) => item.number === number);
  const standsOut = outlier ? 2 : 0;
  const match = matchOf(text, terms, evidence);
  if (!isAboutTrouble) return terms.length > 0 ? match * (outlier ? 1.1 : 1) : severityOf(text) + standsOut;
  const severity = Math.max(severityOf(text), severityByDigest(outlier?.section ?? ''));
  return severity && (severity + standsOut) * (1 + match) * nearness(number, evidence.ending);
}

/** A line that the digest lists as a failure is severe even if it has no error mark, as in "pnpm: not found". */
const severityByDigest = (section: string): number =>
  /^fail/i.test(section) ? 4 : /severe|fail|error/i.test(section) ? 2 : 0;

/** How many lines have the term, if it was searched for alone. */
const totalOf = (term: Term, { counts }: Evidence): number | undefined =>
  counts.find(({ terms }) => terms.length === 1 && terms[0] === term)?.total;

/** Rarer terms score higher, as do terms that start a word: "version" inside "conversion" is a weak match. */
function matchOf(text: string, terms: Term[], evidence: Evidence): number {
  const weights = terms.map((term) => {
    if (!new RegExp(term.pattern, 'i').test(text)) return 0;
    const commoner = terms.filter(
      (other) => (totalOf(other, evidence) ?? 0) > (totalOf(term, evidence) ?? 0),
    );
    const startsWord = new RegExp(`(?<![a-z])${term.pattern}`, 'i').test(text);
    const isAsWritten = text.toLowerCase().includes(term.word.toLowerCase());
    return (1 << commoner.length) * (startsWord ? 1 : 0.3) * (isAsWritten ? 1 : 0.8);
  });
  return weights.reduce((total, weight) => total + weight, 0);
}

function nearness(line: number, ending: number | undefined): number {
  if (ending === undefined) return 1;
  return (
    WEIGHT_BY_DISTANCE.find(({ lines }) => line <= ending && ending - line <= lines)?.weight ?? FAR_WEIGHT
  );
}

/** A key that similar lines share: their first words, leaving out any with a number, a path or a quotation. */
const similarityKey = (text: string): string =>
  text
    .slice(0, 1000)
    .split(/\s+/)
    .filter((word) => /^[\p{L}:,.]+$|^[A-Z]+\d+:?$/u.test(word))
    .join(' ')
    .slice(0, KEY_LENGTH) || text;
