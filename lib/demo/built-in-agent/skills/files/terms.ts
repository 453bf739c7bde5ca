import { escapeRegExp } from '../../../../core/text/strings';

export interface Term {
  /** As the user wrote it. */
  word: string;
  /** A proper name, an identifier or a phrase in quotation marks. */
  isName: boolean;
  pattern: string;
}

export interface Question {
  /** The words to search for: names first, and then the longest. */
  terms: Term[];
  /** Whether it asks what went wrong. If so, the search is for error marks, and not for the question's own words. */
  isAboutTrouble: boolean;
}

const MAX_TERMS = 3;
const TERM_LENGTH = 100;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const STOP_WORDS =
  words(`a about after all also am an and any anything are as at attached be because been before being
  between but by can cause caused causes contain contains could describe did didn't do does doesn't during each
  ever explain file files find first for from get give go going got had happen happened happening happens has have
  here how i if important in interesting into is isn't it it's its last line lines list log logs long look many me
  mean mention mentioned mentions most much my near no not of often on one or our out output overview please reason root
  said say says see should show so some something stands summarise summarize summary tell than that the their
  them then there these they this those times to unusual up us use used was wasn't we went were what what's when
  where which while who whose why will with won't would you your anomalies anomaly odd outlier outliers strange suspicious
  weird`);

const TROUBLE =
  /^(fail|error|crash|br(eak|oke)|wrong$|problem|exception|bugs?$|red$|die[ds]?$|abort|unhealthy)/;

/** In "Why did the build fail?", the build is the whole file, and not a word to look for in it. */
const WHOLE_RUN =
  words(`app application build builds check checks ci code compile job jobs pipeline program run
  runs service step suite task test tests workflow`);

/** A phrase in quotation marks, or a word with any marks inside it, as in `a.b-c` or `/api/v2`. */
const TOKEN = /["“`]([^"”`\n]+)["”`]|[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_.:/@'’+-]*[\p{L}\p{M}\p{N}_])?/gu;

/** A word with a digit, a mark or a capital inside it, or a phrase, is searched for just as it stands. */
const EXACT = /[\d_.:/@]|\p{Ll}\p{Lu}/u;

export function parseQuestion(text: string, fileNames: string[]): Question {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: whole, 1: phrase, index }) => {
    const word = (phrase ?? whole.replaceAll('’', "'")).slice(0, TERM_LENGTH);
    const isExact = phrase !== undefined || EXACT.test(word);
    const isName = isExact || (/^\p{Lu}/u.test(word) && /[^\s.?!] +$/.test(text.slice(0, index)));
    return {
      word,
      isName,
      plain: isExact ? '' : word.toLowerCase(),
      pattern: isExact ? escapeRegExp(word) : stemPattern(word),
    };
  });
  const isAboutTrouble = tokens.some(({ plain }) => TROUBLE.test(plain));
  const isIgnored = (plain: string): boolean =>
    STOP_WORDS.has(plain) || TROUBLE.test(plain) || (isAboutTrouble && WHOLE_RUN.has(plain));
  const terms = tokens
    .filter(({ word, plain }) => !fileNames.includes(word) && !isIgnored(plain))
    .sort((a, b) => Number(b.isName) - Number(a.isName) || b.word.length - a.word.length)
    .map(({ word, isName, pattern }): Term => ({ word, isName, pattern }));
  const distinct = new Map(terms.map((term) => [term.pattern.toLowerCase(), term]));
  return { terms: [...distinct.values()].slice(0, MAX_TERMS), isAboutTrouble };
}

/** "timeouts" finds "timeout". A short word must stand alone, or "id" would find "valid". */
function stemPattern(word: string): string {
  if (/^\w{1,3}$/.test(word)) return `\\b${word}s?\\b`;
  return escapeRegExp(word.replace(/(?<=\w{4})(?:'s|ies|ing|ed|es)$|(?<=\w{2}[^isu])s$/, ''));
}
