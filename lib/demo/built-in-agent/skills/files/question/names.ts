// Finds the columns, values and rows of a file that some words of a question name.
import {
  best,
  httpStatus,
  isFlag,
  isId,
  isPerson,
  ownWords,
  type Cell,
  type Field,
  type Table,
} from '../records/table';
import { ROW_NOUNS, SYNONYMS } from './vocabulary';
import { keyOf, partsOf, singular, stem } from './words';

/** Parts of a column's name that people leave out, the most telling first. */
const LABELS = ['name', 'login', 'title', 'id', 'number', 'no', 'code'];
const UNITS =
  /^(is|has) | (in \w+|ms|s|sec|seconds|usd|eur|gbp|kg|g|km|m|cm|mm|c|f|pct|percent|count|bytes|mb|gb)$/;
const DATE_WORDS = / (date|at|on|time)$/;
const TITLE_ENDINGS = /( (\d+|data|export|list|table|sample|log|report|final|all|v\d+))+$/;

export const WHOLE_NAME = 0;
const SHORT_NAME = 1;
export const LOOSE_NAME = 2;

/** The same for "total cost" and "Cost Total". */
const bagOf = (words: string[]): string =>
  words
    .filter((word) => word !== 'of' && word !== 'the')
    .map(singular)
    .sort()
    .join(' ');

function closeness(typed: string[], field: Field): number | undefined {
  const bag = bagOf(typed);
  if (field.partOfDate) return bag === field.partOfDate ? LOOSE_NAME : undefined;
  const [whole, own] = [partsOf(field.name), ownWords(field).split(' ')];
  const isSame = (words: string[]): boolean => bag === bagOf(words) || typed.join('') === words.join('');
  if (isSame(whole)) return WHOLE_NAME;

  const short = partsOf(field.name.replace(/[([].*[)\]]/, ''))
    .join(' ')
    .replace(UNITS, '')
    .split(' ');
  const label = LABELS.indexOf(short.at(-1)!);
  if (isSame(short) || isSame(own)) return SHORT_NAME;
  if (label >= 0 && isSame(short.slice(0, -1))) return SHORT_NAME + (label + 1) / 10;
  // "hired" for hire_date, and "closed" for closed_at.
  const event = own.join(' ').replace(DATE_WORDS, '');
  if (field.type === 'date' && bag.endsWith('ed') && stem(bag) === stem(event)) return SHORT_NAME;
  const ends = [
    short.slice(-1),
    short.slice(-2),
    ...(field.type === 'number' || short[1] === 'of' ? [short.slice(0, 1)] : []),
  ];
  return field.depth === 0 && ends.some(isSame) ? LOOSE_NAME : undefined;
}

/** The fields that the words name best. If there are several, the words do not say which is meant. */
export function fieldsNamed(text: string, { fields }: Table): { fields: Field[]; closeness: number } {
  const typed = partsOf(text);
  const named = fields.flatMap((field) => {
    const rank = typed.length > 0 ? closeness(typed, field) : undefined;
    return rank === undefined ? [] : { field, rank };
  });
  const synonym = SYNONYMS.find(([word]) => word.test(typed.map(singular).join(' ')))?.[1];
  if (named.length === 0 && synonym && httpStatus(fields))
    return { fields: fields.filter(({ name }) => name === synonym), closeness: SHORT_NAME };
  // An object such as `user` stands for its `user.name`.
  const chosen = best(
    named,
    ({ field, rank }) =>
      (field.type === 'nested' ? LOOSE_NAME - 0.1 : rank) +
      field.depth / 100 +
      (field.partOfDate ? -0.05 : 0),
  );
  return { fields: chosen.map(({ field }) => field), closeness: chosen[0]?.rank ?? Infinity };
}

export interface ValueMatch {
  field: Field;
  values: Cell[];
}

/** The values that the words name: as written, or else in another form, as "failed" names `failure`. */
export function valuesNamed(key: string, { fields }: Table): ValueMatch[] {
  const stems = (text: string): string => text.split(' ').map(stem).join(' ');
  const tests = [
    (value: string) => value === key,
    (value: string) => stems(value) === stems(key),
    (value: string) => [value, key].every((word) => /^(fail|error)$/.test(stem(word))),
  ];
  for (const test of tests) {
    const matches = fields.flatMap((field) => {
      const known = field.type === 'text' && !isFlag(field) ? [...field.values, ...(field.named ?? [])] : [];
      const values = [...new Set(known)].filter((value) => test(keyOf(String(value))));
      return values.length > 0 ? { field, values } : [];
    });
    if (matches.length > 0) return matches;
  }
  return [];
}

/** A column's other values that hold one of these, as "Trail running" holds "Running". */
export const longerValues = (field: Field, values: Cell[]): Cell[] =>
  field.values.filter(
    (other) =>
      !values.includes(other) &&
      values.some(
        (value) => keyOf(String(value)) && ` ${keyOf(String(other))} `.includes(` ${keyOf(String(value))} `),
      ),
  );

/** The people who have this word as one of their names. */
export const peopleNamed = (key: string, { fields }: Table): ValueMatch[] =>
  fields.filter(isPerson).flatMap((field) => {
    const values = (field.named ?? []).filter((value) => keyOf(String(value)).split(' ').includes(key));
    return values.length > 0 ? { field, values } : [];
  });

export const isRowNoun = (key: string): boolean => ROW_NOUNS.has(key.split(' ').map(singular).join(' '));

/** Whether the file's own name calls its rows this, as `bird-strikes.csv` does "strikes". */
export function isTitleNoun(text: string, { titles, fields }: Table): boolean {
  const noun = singular(partsOf(text).join(''));
  if (/^(people|person)$/.test(noun))
    return fields.some((field) => /^(age|sex|gender|salary)$/.test(ownWords(field)));
  if (/^(request|hit)$/.test(noun) && httpStatus(fields)) return true;
  if (noun === 'transaction' && fields.some((field) => ownWords(field) === 'amount') && !fields.some(isId))
    return true;
  return titles.some((title) => {
    const words = partsOf(title).join(' ').replace(TITLE_ENDINGS, '').split(' ');
    // In a list of named things, as in `get-pods-wide`, any plural says what they are.
    if (
      fields.some(({ name }) => /^name$/i.test(name)) &&
      words
        .filter((word) => singular(word) !== word)
        .map(singular)
        .join() === noun
    )
      return true;
    // A title in the singular, such as "weather", names a subject and not the rows.
    if (singular(words.at(-1)!) === words.at(-1)) return false;
    const endings = words.map((_, at) => singular(words.slice(at).join('')));
    return endings.includes(noun) || (noun.length > 4 && endings[0].endsWith(noun));
  });
}

export const isTitleWord = (key: string, { titles }: Table): boolean => titles.flatMap(partsOf).includes(key);

/** The id that goes with a name, since two customers may have one name. */
export function idOf(field: Field, table: Table): Field {
  const owner = /^(.+) name$/.exec(partsOf(field.name).join(' '))?.[1];
  return (owner && fieldsNamed(`${owner} id`, table).fields.find(isId)) || field;
}
