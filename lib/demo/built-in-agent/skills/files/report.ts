import { plural } from '../../../../core/text/format';
import { clip } from '../../../../core/text/strings';
import type { Line } from '../../formats';
import type { Source } from '../../retrieve';
import { quoteTerms, type Evidence } from './gather';
import type { Question } from './terms';
import { digestItemsOf, failedTestsIn } from './records/open-file';
import { chooseLines } from './relevance';
import { MARKED, severityOf } from './trouble';

const QUOTE_LENGTH = 260;
/** How much of a long line to show before the word that was found. */
const LEAD_IN = 80;

const MOST_TESTS = 10;

const CLEAR_FAILURE = 3;
/** Matches a digest's opening line. */
export const SAYS_FAILED = /^Failed at L|^[1-9][\d,]* (of [\d,]+ )?tests? failed/;

export interface Report {
  lines: Line[];
  text: string;
}

const isAboutCause = ({ isAboutTrouble, terms }: Question): boolean => isAboutTrouble && terms.length === 0;

/** The digest's verdict, the lines that answer the question, the counts of matches, and any gaps in the search. */
export function fullReport(name: string, file: Source, question: Question, evidence: Evidence): Report {
  const { lines, text } = quoteLines(name, question, chooseLines(evidence, question));
  const wantsVerdict = question.isAboutTrouble || question.terms.length === 0;
  const verdict = file.place === 'handle' && wantsVerdict && file.verdict;
  const isCut = file.place === 'window' && file.isCut;
  const tests = isAboutCause(question) ? failedTestsIn(digestItemsOf(file)) : [];
  const parts = [
    verdict && `The digest of ${name} says: ${verdict}`,
    tests.length > 0 && `The tests that failed in ${name} include:`,
    ...tests.slice(0, MOST_TESTS).map((test) => `• ${test.text} (L${test.number})`),
    text,
    worthSaying(evidence.counts).map(describeCount).join(' '),
    evidence.gap && `My search is incomplete. ${evidence.gap}`,
    isCut && 'The middle of the file was cut out, so I searched only its start and end.',
  ];
  return { lines, text: parts.filter(Boolean).join('\n') };
}

export function quoteLines(name: string, question: Question, lines: Line[]): Report {
  if (lines.length === 0)
    return { lines, text: `I found nothing in ${name}: no lines that I saw ${subjectOf(question, 'and')}.` };
  const quotes = lines.map((line) => quote(line, question));
  return {
    lines,
    text: [
      `Some lines of ${name} that ${subjectOf(question, 'or')}${isAboutCause(question) ? ', with the likeliest cause first' : ''}:`,
      ...quotes,
    ].join('\n'),
  };
}

export const quotesIn = (reports: string): string[] =>
  reports.match(/(?<=^(?:L\d+|After the cut): ).*/gm) ?? [];

/** A line that merely has a word such as "failed" shows no failure, and nor does an error in a run that passed. */
export const namesFailure = (reports: string): boolean =>
  reports.split('\n\n').some((report) => {
    const verdict = /^The digest of .* says: (.*)/.exec(report)?.[1] ?? '';
    const least = SAYS_FAILED.test(verdict) ? 0 : CLEAR_FAILURE;
    return (
      !verdict.startsWith('No test failed') && quotesIn(report).some((line) => severityOf(line) >= least)
    );
  });

function subjectOf({ isAboutTrouble, terms }: Question, joint: 'and' | 'or'): string {
  if (terms.length > 0)
    return `mention ${quoteTerms(terms, 'or')}${isAboutTrouble ? `, ${joint} report a failure` : ''}`;
  return isAboutTrouble ? 'report a failure' : 'stand out';
}

/** `L12: text`, cut down to the part around what was asked for. */
function quote({ number, text }: Line, { terms, isAboutTrouble }: Question): string {
  const line = text.trim();
  const wanted = [
    ...(isAboutTrouble ? [MARKED] : []),
    ...terms.map(({ pattern }) => new RegExp(pattern, 'i')),
  ];
  const found = wanted.map((regex) => line.search(regex)).find((at) => at >= 0) ?? 0;
  const isInSight = found < QUOTE_LENGTH - LEAD_IN || line.length <= QUOTE_LENGTH;
  const excerpt = clip(isInSight ? line : `…${line.slice(found - LEAD_IN)}`, QUOTE_LENGTH);
  return `${number ? `L${number}` : 'After the cut'}: ${excerpt}`;
}

/** If no line has one of the words, it goes without saying that none has them all. */
const worthSaying = (counts: Evidence['counts']): Evidence['counts'] =>
  counts.some(({ terms, total }) => terms.length === 1 && total === 0)
    ? counts.filter(({ terms }) => terms.length === 1)
    : counts;

function describeCount({ terms, total }: Evidence['counts'][number]): string {
  const lines = total === 0 ? 'No line has' : plural(total, 'line has', 'lines have');
  return `${lines} ${quoteTerms(terms)}${terms.length > 1 ? ' together' : ''}.`;
}
