import type { DigestLine, Line } from '../../formats';
import { read, search, type Source } from '../../retrieve';
import { DeadEnd, type Work } from '../../skill';
import type { Question, Term } from './terms';
import { ENDING_PATTERN, TROUBLE_PATTERN } from './trouble';

const OUTLIER_SECTION = /severe|fail|error|rare|unusual|extreme/i;
const OUTLIERS_OPENED = 3;
const [LINES_BEFORE, LINES_AFTER] = [2, 5];
const LINES_BEFORE_ENDING = 25;
const PAGES = 2;

export interface Evidence {
  /** Every line that was read or found. */
  lines: Line[];
  outliers: DigestLine[];
  /** How many lines hold these terms together. */
  counts: { terms: Term[]; total: number }[];
  /** The line at which the run said that it had failed. */
  ending?: number;
  /** Why a part of the search was not finished. */
  gap?: string;
}

interface Search {
  name: string;
  file: Source;
  evidence: Evidence;
}

export const quoteTerms = (terms: Term[], joint = 'and'): string =>
  terms.map(({ word }) => `“${word}”`).join(` ${joint} `);

/** Removes terminal escape sequences, including those that `cat -v` has written as `^[`. */
export const withoutColour = (line: Line): Line => ({
  ...line,
  text: line.text.replace(/(?:\x1b|\^\[)\[[0-?]*[ -/]*[@-~]/g, ''),
});

/** Reads the digest's outliers, then searches for what the question names. If one part fails, the rest still run. */
export function* gather(name: string, file: Source, { terms, isAboutTrouble }: Question): Work<Evidence> {
  const items = file.place === 'handle' ? file.items : [];
  const outliers = items.filter(({ section }) => OUTLIER_SECTION.test(section));
  const evidence: Evidence = { lines: [], outliers, counts: [] };
  const inFile = { name, file, evidence };
  const parts = [openOutliers(inFile), searchTerms(inFile, terms)];
  if (isAboutTrouble || terms.length === 0) parts.push(searchTrouble(inFile));
  if (isAboutTrouble) parts.push(readEnding(inFile));

  for (const part of parts) {
    try {
      yield* part;
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      evidence.gap = error.message;
    }
  }
  return { ...evidence, lines: evidence.lines.map(withoutColour) };
}

/** Pushes one line at a time: spreading a whole file's matches into `push` would overflow the stack. */
function keep(evidence: Evidence, lines: Line[]): void {
  for (const line of lines) evidence.lines.push(line);
}

function* openOutliers({ name, file, evidence }: Search): Work<void> {
  const opened: number[] = [];
  for (const { number } of evidence.outliers) {
    if (opened.length === OUTLIERS_OPENED) break;
    if (opened.some((other) => number >= other - LINES_BEFORE && number <= other + LINES_AFTER)) continue;
    opened.push(number);
    const why = `The digest singles out line ${number} of ${name}, so I read around it.`;
    keep(evidence, yield* read(file, Math.max(1, number - LINES_BEFORE), number + LINES_AFTER, why));
  }
}

/** Searches for lines that have all the terms. If there are none, it searches for each term alone. */
function* searchTerms({ name, file, evidence }: Search, terms: Term[]): Work<void> {
  function* count(wanted: Term[]): Work<number> {
    const query = { patterns: wanted.map(({ pattern }) => pattern), ignoreCase: true };
    const { lines, total } = yield* search(file, query, `I search ${name} for ${quoteTerms(wanted)}.`);
    keep(evidence, lines);
    evidence.counts.push({ terms: wanted, total });
    return total;
  }
  if (terms.length > 1 && (yield* count(terms)) > 0) return;
  for (const term of terms) yield* count([term]);
}

/** A digest's outliers cover the whole file, so one page of matches is enough. Without them, it reads more. */
function* searchTrouble({ name, file, evidence }: Search): Work<void> {
  const query = { patterns: [TROUBLE_PATTERN], pages: evidence.outliers.length > 0 ? 1 : PAGES };
  const why = `I search ${name} for lines that are marked as errors or failures.`;
  keep(evidence, (yield* search(file, query, why)).lines);
}

function* readEnding({ name, file, evidence }: Search): Work<void> {
  const inDigest = file.place === 'handle' && /^Failed at L(\d+)/.exec(file.verdict ?? '')?.[1];
  const looking = `Early errors are often harmless, so I look for where the run in ${name} gave up.`;
  const ending = inDigest
    ? Number(inDigest)
    : (yield* search(file, { patterns: [ENDING_PATTERN] }, looking)).lines.at(0)?.number;
  if (!ending) return;
  evidence.ending = ending;
  const why = `The run in ${name} gives up at line ${ending}, so I read what led to that.`;
  keep(evidence, yield* read(file, Math.max(1, ending - LINES_BEFORE_ENDING), ending, why, PAGES));
}
