// Gives each word of a question its meaning. A word with two meanings gives two readings of the question.
import { formatList } from '../../../../../core/text/format';
import {
  best,
  httpStatus,
  isFlag,
  isId,
  isMeasure,
  isQuantity,
  onlyOne,
  ownWords,
  spending,
  type Field,
  type Table,
} from '../records/table';
import { containing, flagged, labelled, ofStatus, oneOf, timedOut } from './conditions';
import { dateOf } from './dates';
import {
  fieldsNamed,
  isRowNoun,
  isTitleNoun,
  isTitleWord,
  LOOSE_NAME,
  peopleNamed,
  valuesNamed,
  WHOLE_NAME,
  type ValueMatch,
} from './names';
import type { Condition } from './plan';
import {
  ADJECTIVES,
  FILLERS,
  KEYWORDS,
  LINKS,
  LOG_WORDS,
  NUMBER_WORDS,
  THE_FILE,
  type Keyword,
} from './vocabulary';
import type { Word } from './words';

const LONGEST_NAME = 10;
const MOST_READINGS = 64;
const NUMBER = /^-?(?:[1-9]\d{0,2}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d+)?$/;
const ROLES = /^(?:(?:log )?(?:message|line|entry|entrie|event)s?|level)$/;

interface Meaning {
  tag:
    | Keyword
    | 'field'
    | 'flag'
    | 'value'
    | 'test'
    | 'rows'
    | 'number'
    | 'date'
    | 'quote'
    | 'unknown'
    | 'filler';
  field?: Field;
  matches?: ValueMatch[];
  condition?: Condition;
  /** A number's digits, or the start of a date as in 2024-03. A month of any year is "-03". */
  digits?: string;
  isMoney?: boolean;
  /** Why an unknown word could not be placed, if there is more to say. */
  doubt?: string;
  /** It counts only if the question makes no sense with the word's other meanings. */
  isLastResort?: boolean;
}

export interface Token extends Meaning {
  text: string;
  /** The links and fillers just before it. */
  before: string[];
  /** It joins values with "and" or "versus", so a figure may be wanted for each. */
  isPair?: boolean;
}

export const isLinked = ({ before }: Token): boolean => before.some((word) => LINKS.has(word));

export function readingsOf(words: Word[], table: Table): Token[][] {
  let readings: Token[][] = [[]];
  for (let at = 0; at < words.length;) {
    const { length, meanings } = longestAt(words, at, table);
    const text = words
      .slice(at, at + length)
      .map((word) => word.text)
      .join(' ');
    readings = readings
      .flatMap((tokens) =>
        meanings.map((phrase) => [...tokens, ...phrase.map((meaning) => ({ ...meaning, text, before: [] }))]),
      )
      .slice(0, MOST_READINGS);
    at += length;
  }
  return readings.map(withoutFillers);
}

function withoutFillers(all: Token[]): Token[] {
  const tokens: Token[] = [];
  let skipped: Token[] = [];
  for (const token of all) {
    const last = tokens.at(-1);
    if (token.tag === 'filler') skipped.push(token);
    else if (token.tag === 'unknown' && last?.tag === 'unknown' && skipped.length === 0)
      last.text += ` ${token.text}`;
    else {
      tokens.push({ ...token, before: skipped.map(({ text }) => text.toLowerCase()) });
      skipped = [];
    }
  }
  if (tokens.length > 0) tokens[0].isLastResort = all.some(({ isLastResort }) => isLastResort);
  return tokens;
}

/** Each of `meanings` is one way to read the words, as one token or more. */
function longestAt(words: Word[], at: number, table: Table): { length: number; meanings: Meaning[][] } {
  for (let length = Math.min(LONGEST_NAME, words.length - at); length > 0; length--) {
    const span = words.slice(at, at + length);
    if (length > 1 && span.some(({ isQuoted }) => isQuoted)) continue;
    const meanings = meaningsOf(span, table, words[at - 1]);
    if (meanings.length > 0) return { length, meanings };
  }
  // "in Seattle" adds nothing to a question about seattle-weather.csv, nor "unemployment" before its column "rate".
  const isSubject =
    isTitleWord(words[at].key, table) &&
    (words[at - 1]?.key === 'in' || fieldsNamed(words[at + 1]?.text ?? '', table).fields.length > 0);
  return { length: 1, meanings: [[isSubject ? { tag: 'filler' } : person(words[at], table)]] };
}

/** "Maria" is Maria Lopez, unless there is another. */
function person({ key, text }: Word, table: Table): Meaning {
  const matches = peopleNamed(key, table);
  const names = [...new Set(matches.flatMap(({ values }) => values))].map(String);
  if (names.length === 1) return { tag: 'value', matches };
  const doubt = `“${text}” is in several names, such as ${formatList(names.slice(0, 3))}. Give the whole name.`;
  return { tag: 'unknown', doubt: names.length > 1 ? doubt : undefined };
}

function meaningsOf(span: Word[], table: Table, previous?: Word): Meaning[][] {
  const text = span.map((word) => word.text).join(' ');
  const key = span.map((word) => word.key).join(' ');
  const each = (meanings: Meaning[]): Meaning[][] => meanings.map((meaning) => [meaning]);
  if (span[0].isQuoted) {
    const named = table.unit === 'line' ? [] : inFile(text, key, table);
    return each([...named, { tag: 'quote', isLastResort: named.length > 0 }]);
  }
  if (THE_FILE.test(key)) return each([{ tag: 'filler' }]);
  const digits = NUMBER.test(text)
    ? text.replaceAll(',', '')
    : NUMBER_WORDS.includes(key) && String(NUMBER_WORDS.indexOf(key));
  const status = httpStatus(table.fields);
  const condition = status && ofStatus(status, key);
  const statuses: Meaning[] = condition ? [{ tag: 'test', condition, isLastResort: true }] : [];
  if (digits) return each([{ tag: 'number', digits, isMoney: span[0].isMoney }, ...statuses]);

  // A value such as IN or A is told from the English word only by its capitals.
  const isSmall = (word: Word): boolean =>
    LINKS.has(word.key) || /^(the|an?|i|me|my|us|we|it|or|and|by|no|not|all)$/.test(word.key);
  // "From us" and "in it" may be either.
  const isPronoun = /^(us|it|me)$/.test(text) && LINKS.has(previous?.key ?? '');
  if (isPronoun) return each([...inFile(text, key, table), { tag: 'filler' }]);
  const isPlain = span.every(isSmall) && !(previous && text === text.toUpperCase() && text !== 'I');
  const hasLooseEnd = span.length > 1 && [span[0], span.at(-1)!].some((word) => /^(the|of)$/.test(word.key));
  const named = isPlain ? [] : inFile(text, key, table).filter(({ tag }) => !hasLooseEnd || tag === 'value');
  if (named.length > 0 && span.every(isSmall)) return each(named);

  const keyword = KEYWORDS.get(key);
  const date = dateOf(text);
  // The value of stock is its quantity times a price.
  const isWorth = key === 'value' && table.fields.some(isQuantity);
  const isFiller =
    LINKS.has(key) ||
    (FILLERS.has(key) && !isWorth) ||
    (/^(score|mark|grade)s?$/.test(key) && fieldsNamed(previous?.text ?? '', table).fields.some(isMeasure)) ||
    (table.isLog && named.length === 0 && ROLES.test(key));
  return [
    ...each(named.length > 0 ? named : statuses),
    ...(named.length > 0 ? [] : spent(key, table)),
    ...adjectives(key, table),
    ...each([
      ...(date ? [{ tag: 'date' as const, digits: date }] : []),
      ...(keyword ? [{ tag: keyword }] : []),
      ...(isFiller ? [{ tag: 'filler' as const, isLastResort: named.length > 0 }] : []),
    ]),
  ];
}

/** What the words name in the file: a column, a value, or its rows. */
function inFile(text: string, key: string, table: Table): Meaning[] {
  if (table.isLog && /^(time ?outs?|timed out)$/.test(key))
    return [{ tag: 'test', condition: timedOut(table) }];
  const logWord = table.isLog && LOG_WORDS.find(([phrase]) => phrase.test(text));
  if (logWord) {
    const [, levels, phrase] = logWord;
    return [
      {
        tag: 'test',
        condition: levels.length > 0 ? labelled(levels, phrase) : containing(phrase, true, table),
      },
    ];
  }
  if (table.isLog && /^(log level|severit(y|ies))s?$/.test(key)) return inFile('level', 'level', table);

  const { fields, closeness } = fieldsNamed(text, table);
  const field = onlyOne(fields);
  const matches = valuesNamed(key, table);
  const values: Meaning[] = matches.length > 0 ? [{ tag: 'value', matches }] : [];
  const isNoun = isRowNoun(key) || isTitleNoun(text, table);
  // With one row for each order_id, "orders" are the rows.
  if (field?.isUnique && isId(field) && closeness > WHOLE_NAME && !/\b(id|number|no|code)s?$/.test(key))
    return [{ tag: 'rows', field }];
  // Not every row of earthquakes.json need have the type "earthquake".
  const kind = matches.find(
    (match) => /^(type|kind)$/.test(ownWords(match.field)) && match.field.values.length !== 1,
  );
  if (isNoun && kind && !isRowNoun(key)) return [{ tag: 'rows', condition: oneOf(kind.field, kind.values) }];
  if (isNoun && closeness >= LOOSE_NAME)
    return [{ tag: 'rows' }, ...values.map((value) => ({ ...value, isLastResort: true }))];
  if (fields.length > 1 && values.length === 0 && !KEYWORDS.has(key))
    return [
      {
        tag: 'unknown',
        doubt: `“${text}” could be the columns ${formatList(fields.slice(0, 5).map(({ name }) => name))}. Name one.`,
      },
    ];
  // "Inactive" is the opposite of the column `active`.
  const opposite = onlyOne(fieldsNamed(/^(?:in|un|non ?)(\w+)$/.exec(key)?.[1] ?? '', table).fields);
  if (!field && values.length === 0 && opposite && isFlag(opposite))
    return [{ tag: 'test', condition: flagged(opposite, false) }];
  if (!field) return values;
  return [
    ...values,
    {
      tag: 'field',
      field,
      isLastResort:
        values.length > 0
          ? closeness >= LOOSE_NAME || key === 'errors'
          : closeness >= LOOSE_NAME && KEYWORDS.has(key),
    },
    ...(isFlag(field) ? [{ tag: 'flag' as const, field }] : []),
    ...(field.isUnique && field.type === 'text' ? [{ tag: 'rows' as const, isLastResort: true }] : []),
    ...(table.isLog ? [{ tag: 'filler' as const, isLastResort: true }] : []),
  ];
}

function spent(key: string, { fields }: Table): Meaning[][] {
  const [, end] = /^spen(?:ds?|t|ding)(?: money)?(?: the (most|least)(?: money)?(?: on)?)?$/.exec(key) ?? [];
  const field = /^spen(ds?|t|ding)$/.test(key) || end ? spending(fields) : undefined;
  if (!field) return [];
  const rank: Meaning[] = end ? [{ tag: end === 'most' ? 'most' : 'fewest' }, { tag: 'sum' }] : [];
  return [[...rank, { tag: 'field', field }]];
}

function adjectives(key: string, { fields }: Table): Meaning[][] {
  if (key === 'busiest' && httpStatus(fields)) return [[{ tag: 'common' }]];
  const [, tag, column] = ADJECTIVES.find(([phrases]) => phrases.has(key)) ?? [];
  const field =
    column &&
    onlyOne(
      best(
        fields.filter((each) => each.type === 'number' && column.test(ownWords(each))),
        ({ depth }) => depth,
      ),
    );
  if (!tag || !field)
    return key === 'oldest' && !fields.some(({ name }) => /hire|join|start/i.test(name))
      ? [[{ tag: 'earliest' }]]
      : [];
  const meanings: Meaning[] = [{ tag }, { tag: 'field', field }];
  return [tag === 'max' || tag === 'min' ? meanings : meanings.toReversed()];
}
