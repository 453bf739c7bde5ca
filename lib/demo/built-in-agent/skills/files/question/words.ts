// Splits a question into words, and says when two spellings are the same word.

export interface Word {
  /** As typed, without the punctuation around it. */
  text: string;
  key: string;
  isQuoted: boolean;
  /** It had a currency sign. */
  isMoney?: boolean;
}

const OPENING =
  /^(?:(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| spillway| all| team)?|ok(?:ay)?|so|now|please|kindly|sorry|excuse me|thanks|thank you|great|(?:quick|one more|another) question|(?:can|could|would|will) you|do you know|help me|i(?: would|'d)? (?:like|want|need) to (?:know|see)|i(?: was| am|'m)? wonder(?:ing)?|(?:tell me|let me know|find out|check|work out)(?= (?:how|what|which|who|when|why|where|if|whether)\b))(?![\w'-])[\s,.!:;–—-]*/i;
const CLOSING =
  /[\s,.!?]*\b(?:please|pls|(?:many )?thanks(?: a lot| in advance)?|thank you(?: very much| so much)?|thx|cheers|for me)[\s,.!?]*$/i;
const WORD = /["“`]([^"”`\n]+)["”`]|(?<!\S)'([^'\n]+)'(?![\p{L}\p{N}])|\S+/gu;

const ABBREVIATIONS: Record<string, string> = {
  amt: 'amount',
  avg: 'average',
  dept: 'department',
  lat: 'latitude',
  lon: 'longitude',
  mag: 'magnitude',
  max: 'maximum',
  min: 'minimum',
  msg: 'message',
  num: 'number',
  pop: 'population',
  qty: 'quantity',
  temp: 'temperature',
};

export function withoutPoliteness(question: string): string {
  const text = question.trim().replace(/[‘’]/g, "'");
  const shorter = text.replace(OPENING, '').replace(CLOSING, '');
  return shorter === text ? text : withoutPoliteness(shorter);
}

export const keyOf = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/'s\b|[.:!]+(?=\s|$)/g, '')
    .replace(/[\s_(),]+|(?<=\w)-(?=\w)/g, ' ')
    .trim();

export function wordsOf(question: string): Word[] {
  const spaced = question
    .replace(/[\s?.!]+$/, '')
    .replace(/(["“`][^"”`\n]+["”`])|[<>!=]=|[<>=]/g, (mark, quoted) => quoted ?? ` ${mark} `);
  return [...spaced.matchAll(WORD)].flatMap(([whole, double, single]): Word[] => {
    const quoted = double ?? single;
    if (quoted) return [{ text: quoted, key: keyOf(quoted), isQuoted: true }];
    // A question mark in the middle stays as a word, so that a second question is never dropped.
    return whole
      .replace(/^[($€£#]+|[.,:!)]+$/g, '')
      .replace(/n't$/i, ' not')
      .replace(/^[1-9]\d*k$/, (thousands) =>
        /^[$€£]/.test(whole) ? `${thousands.slice(0, -1)}000` : thousands,
      )
      .replace(/(?<=\d)(?=(?:ms|kg|km|cm|mm|mb|gb)$)/i, ' ')
      .replace(/[?;]+$/, ' $&')
      .split(' ')
      .filter(Boolean)
      .map((text) => ({ text, key: keyOf(text), isQuoted: false, isMoney: /^[$€£]/.test(whole) }));
  });
}

export function singular(word: string): string {
  const one = word.replace(/(?<=\w\w)ies?$/, 'y').replace(/(?<=ss|us|x|ch|sh)es$|(?<=\w[^su])s$/, '');
  return Object.hasOwn(ABBREVIATIONS, one) ? ABBREVIATIONS[one] : one;
}

/** The same for "failed", "fails" and "failure". */
export const stem = (word: string): string =>
  singular(word)
    .replace(/^succe(?:ed|ss).*/, 'success')
    .replace(/(?<=\w{3})(?:ed|ing|ure|y|e)$/, '')
    .replace(/(\w)\1$/, '$1');

/** "PassengerId", "passenger_id" and "Passenger ID" all give `passenger` and `id`. */
export const partsOf = (name: string): string[] =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
