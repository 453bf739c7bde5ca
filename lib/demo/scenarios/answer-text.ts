// Reads an answer as a person would, so that graders judge what it says and not how it is written.
import { escapeRegExp } from '../../core/text/strings';

/** Without Markdown's marks, typographic characters, or the ways in which one number or id can be written. */
export const plainText = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[‐-–−]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/\\(?=[_*.-])|[*`]/g, '')
    .replace(/(?<![\w,.])\d{1,3}(?:,\d{3})+(?![\d]|,\d)/g, (number) => number.replaceAll(',', ''))
    .replace(/(?<![\w.:])(\d+)\.0+(?!\d|\.\d)/g, '$1')
    .replace(/\b([A-Z]{3}) #?(?=\d{3})/g, '$1-')
    .replace(/(--[\w-]+)=/g, '$1 ');

const HEDGE =
  /\b(?:maybe|perhaps|possibly|(?:might|may|could) be|(?:not|n't) (?:sure|certain)|unsure|(?:I|my|a|best) guess|or something)\b/i;

/** A guess is no answer, even if it is right. Words that come from `source` are a quotation, and not a hedge. */
export function hedges(text: string, source = ''): boolean {
  const words = text.match(new RegExp(HEDGE, 'gi')) ?? [];
  return words.some((word) => !source.toLowerCase().includes(word.toLowerCase()));
}

/** "not", "rather than the" and the like, as they stand before something that is ruled out. */
export const RULED_OUT = String.raw`(?:\bnot|n't|\bnor|\bnever|\brather than|\binstead of|\bruled out)(?: (?:the|in|to|be))* ["'(]?`;

/** A name, whatever its case and however its words are joined. */
function patternOf(name: string): string {
  const words = name.split(/(?<=\w)[\s_-](?=\w)|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);
  // A figure may have its unit right after it, and a decimal part makes it another figure.
  return `(?<![a-z0-9])${words.map(escapeRegExp).join('[\\s_-]?')}(?:ms)?(?![a-z0-9]|\\.\\d)`;
}

/** Whether the text puts a name forward. To say "not X" is not to. */
export const asserts = (text: string, name: string): boolean =>
  new RegExp(`(?<!${RULED_OUT})${patternOf(name)}`, 'i').test(text);

/** "1.25 s" becomes "1250 ms". */
export const inMilliseconds = (text: string): string =>
  text.replace(
    /(?<![\w.:])(\d+(?:\.\d+)?) ?(?:s|secs?|seconds?)\b/g,
    (_, seconds) => `${Math.round(seconds * 1000)} ms`,
  );

const ONES =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const NUMBER_IN_WORDS = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[ -](${ONES.slice(1, 10).join('|')}))?|(${ONES.join('|')}))\\b`,
  'gi',
);

/** "forty-five" becomes "45". */
export const inDigits = (text: string): string =>
  text.replace(NUMBER_IN_WORDS, (_, tens?: string, unit?: string, alone?: string) => {
    const ones = ONES.indexOf((unit ?? alone ?? 'zero').toLowerCase());
    return String(ones + (tens ? 20 + 10 * TENS.indexOf(tens.toLowerCase()) : 0));
  });
