// Finds the phrases that choose rows, such as "failed", "over 100" or "in March 2024", and makes each a condition.
import { formatList } from '../../../../../core/text/format';
import {
  best,
  isFlag,
  isId,
  isMeasure,
  mainDate,
  money,
  onlyOne,
  ownWords,
  TIME,
  type Field,
  type Table,
} from '../records/table';
import {
  blank,
  both,
  compared,
  containing,
  dated,
  flagged,
  labelled,
  negated,
  oneOf,
  type Sign,
} from './conditions';
import { isRowNoun } from './names';
import { refuse, type Condition } from './plan';
import { isLinked, type Token } from './tokens';
import { MILLISECONDS } from './vocabulary';
import { keyOf, singular } from './words';

const YEAR = /^(19|20)\d\d$/;
const DATE_SIGNS: Partial<Record<Token['tag'], Sign>> = { before: '<', after: '>', since: '>=' };
/** A name that no English sentence has, such as OOMKilled, ERR_42 or 10.0.0.7, can only be text to look for. */
const IDENTIFIER = /^(?=\S+$)(?:.*(?:\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|_|\/\w|\d\.\d+\.\d)|\p{L}+-?\d)/u;

/** The tokens of a phrase, by their part in its pattern. */
type Parts = Partial<Record<string, Token>>;

/** A pattern is a list of tags. `a|b` is either, `?` marks one that may be absent, and `name:` names a part. `next` only looks ahead, and `end` is the question's end. */
type Filter = [pattern: string, build: (parts: Parts, table: Table) => Condition | undefined | false];

const SIGN = 'sign:=|>|<|>=|<=';
const PHRASE = 'phrase:quote|unknown|test|value|number';

/** The first that fits wins. */
const FILTERS: Filter[] = [
  [`field? not? contains literal? ${PHRASE} where:field?`, contains],
  [`literal ${PHRASE}`, contains],
  [
    `${PHRASE} not? appears`,
    (parts, table) => parts.phrase!.tag !== 'value' && parts.phrase!.tag !== 'test' && contains(parts, table),
  ],
  ['field? between? from:date|number and? to:date|number', range],
  ['field? side:before|after|since? when:date|number', period],
  [
    `field not? ${SIGN} number unit:field|unknown`,
    ({ field, not, sign, number, unit }) => {
      const scale = scaleOf(unit!, field!.field!);
      const digits =
        scale === 1 ? number!.digits : String(Number((Number(number!.digits) * scale).toPrecision(12)));
      return scale > 0 && negatedIf(not, equalOr(field!.field!, sign!.tag as Sign, { ...number!, digits }));
    },
  ],
  [
    `field not? ${SIGN} number`,
    ({ field, not, sign, number }) => negatedIf(not, equalOr(field!.field!, sign!.tag as Sign, number!)),
  ],
  [
    `${SIGN} number field`,
    ({ sign, number, field }) =>
      (!isLinked(field!) || (field!.before.join() === 'in' && isMeasure(field!.field!))) &&
      compared(field!.field!, sign!.tag as Sign, number!.digits!),
  ],
  [
    `${SIGN} field number`,
    ({ sign, field, number }) =>
      !isLinked(number!) && compared(field!.field!, sign!.tag as Sign, number!.digits!),
  ],
  [
    `${SIGN} number`,
    ({ sign, number }, { fields }) => {
      const field = number!.isMoney && !fields.some(({ name }) => /currency/i.test(name)) && money(fields);
      // Of payments of -900 and 2,000, "over $500" may mean either or both.
      return field && !field.hasNegatives && compared(field, sign!.tag as Sign, number!.digits!);
    },
  ],
  ['field number side:orMore|orLess', orBeyond],
  ['number side:orMore|orLess field', orBeyond],
  [
    'field not? number',
    ({ field, not, number }) =>
      number!.before.every((word) => /^(is|are|was|were|of|at|an?)$/.test(word)) &&
      negatedIf(not, equalOr(field!.field!, '=', number!)),
  ],
  [
    'number field',
    ({ number, field }) =>
      field!.field!.type === 'number' &&
      !isLinked(field!) &&
      number!.before.some((word) => /^(ha(s|ve|d)|with)$/.test(word)) &&
      equalOr(field!.field!, '=', number!),
  ],
  ['rows number', byId],
  [
    'field end',
    ({ field }) =>
      /^(ha(s|ve|d)|with) an?$/.test(field!.before.slice(-2).join(' ')) &&
      !isFlag(field!.field!) && {
        ...negated(blank(field!.field!, true)),
        words: `${field!.field!.name} has a value`,
      },
  ],
  [
    'field =? truth:true|false',
    ({ field, truth }) => isFlag(field!.field!) && flagged(field!.field!, truth!.tag === 'true'),
  ],
  ['not:not|no? flag', ({ not, flag }) => flagged(flag!.field!, !not)],
  ['field not? blank', ({ field, not }) => negatedIf(not, blank(field!.field!, false))],
  ['blank field', ({ field }) => blank(field!.field!, false)],
  // "Do not have status failed" goes on to say which status.
  [
    'not:no|not any? field next:=|>|<|>=|<=|between|number|value|quote|contains?',
    ({ not, field, next }) =>
      (!next ||
        (next.tag === 'value' &&
          !next.matches!.some((match) => match.field === field!.field) &&
          isLinked(next))) &&
      !isFlag(field!.field!) &&
      (not!.tag === 'no' || field!.before.some((word) => /^ha(ve|d)$/.test(word))) &&
      blank(field!.field!, true),
  ],
  [
    'field not? =? value',
    ({ field, not, value }) => {
      const match = value!.matches!.find((each) => each.field === field!.field);
      // "The manager of Ada" is not "the manager Ada".
      const isOwner = value!.before.some((word) => /^(of|for)$/.test(word)) && value!.matches!.length > 1;
      return match && !isOwner && negatedIf(not, oneOf(match.field, match.values));
    },
  ],
  [
    'value field',
    ({ value, field }) => {
      const match = value!.matches!.find((each) => each.field === field!.field);
      return (
        match &&
        field!.before.every((word) => /^(as|the|an?)$/.test(word)) &&
        oneOf(match.field, match.values)
      );
    },
  ],
  [
    '=? value',
    ({ value }) => {
      const matches = best(value!.matches!, ({ field }) => field.depth);
      const match =
        onlyOne(matches) ??
        refuse(
          `“${value!.text}” is in the columns ${formatList(matches.slice(0, 5).map(({ field }) => field.name))}. Name one.`,
        );
      const isAsWritten = match.values.some((each) => keyOf(String(each)) === keyOf(value!.text));
      return oneOf(match.field, match.values, isAsWritten);
    },
  ],
  [
    'phrase:quote|unknown',
    (parts, table) =>
      (parts.phrase!.tag === 'quote' || (table.unit === 'line' && IDENTIFIER.test(parts.phrase!.text))) &&
      contains(parts, table),
  ],
];

/** Puts a token with the tag `test` in place of each phrase that chooses rows. */
export function withFilters(tokens: Token[], table: Table): Token[] {
  const result: Token[] = [];
  for (let at = 0; at < tokens.length;) {
    const { length, condition } = filterAt(tokens, at, table) ?? { length: 1 };
    result.push(condition ? { ...tokens[at], tag: 'test', condition } : tokens[at]);
    at += length;
  }
  return withNegations(withAlternatives(result));
}

function filterAt(
  tokens: Token[],
  start: number,
  table: Table,
): { length: number; condition?: Condition } | undefined {
  for (const [pattern, build] of FILTERS) {
    const parts: Parts = {};
    let at = start;
    const fits = pattern.split(' ').every((slot) => {
      const [, name, tags, isOptional] = /^(?:(\w+):)?(.+?)(\?)?$/.exec(slot)!;
      if (tags === 'end') return at === tokens.length;
      if (!tags.split('|').includes(tokens[at]?.tag)) return isOptional;
      return (parts[name ?? tags] = tokens[at++]);
    });
    const condition = fits && build(parts, table);
    if (!condition) continue;
    // A column that a pattern allowed for, but that the condition is not about, is left for the rest of the question.
    if (parts.field && parts.field.field !== condition.field) continue;
    const isLastUnused = !!parts.next || (!!parts.where && parts.where.field !== condition.field);
    return { length: at - start - Number(isLastUnused), condition };
  }
  return undefined;
}

/** "failed or cancelled" and "errors and warnings" are each one condition. */
function withAlternatives(tokens: Token[]): Token[] {
  const result: Token[] = [];
  for (const token of tokens) {
    const at = result.length - (/^(and|or)$/.test(result.at(-1)?.tag ?? '') ? 2 : 1);
    const [a, b] = [result[at]?.condition, token.condition];
    if (a?.values && b?.values && a.field === b.field) {
      const values = [...new Set([...a.values, ...b.values])];
      const { looser: _, ...condition } = a.looser
        ? labelled(values as string[], '')
        : oneOf(a.field!, values);
      result.splice(at, 2, {
        ...result[at],
        condition,
        isPair: result.at(-1)!.tag !== 'or' || result.at(-1)!.text !== 'or',
      });
    } else if (
      a &&
      b &&
      result.at(-1)!.tag === 'and' &&
      (isLinked(token) || token.field || /^(contain|mention)/.test(result[at].text))
    ) {
      // A bare "errors and exceptions" means either, so only an "and" that starts a new clause means both.
      result.splice(-1, 1, token);
    } else result.push(token);
  }
  return result;
}

function withNegations(tokens: Token[]): Token[] {
  return tokens.flatMap((token, at) => {
    const isNot = (other?: Token): boolean => other?.tag === 'not' || other?.tag === 'no';
    if (isNot(token) && tokens[at + 1]?.condition) return [];
    if (!token.condition || !isNot(tokens[at - 1])) return token;
    return { ...token, text: tokens[at - 1].text, condition: negated(token.condition) };
  });
}

const negatedIf = (not: Token | undefined, condition: Condition): Condition =>
  not ? negated(condition) : condition;

const equalOr = (field: Field, sign: Sign, { digits, text }: Token): Condition => {
  if (sign !== '=' || field.type === 'number') return compared(field, sign, digits!);
  // Shops write an order's number after a #, and people leave that out.
  const values = [text, `#${text}`].filter((form) => field.named?.some((value) => String(value) === form));
  return values.length > 0
    ? oneOf(field, values)
    : refuse(`The column ${field.name} has no value that is exactly “${text}”.`);
};

/** How many of a column's own units are in the one that was typed, or NaN. */
function scaleOf(unit: Token, field: Field): number {
  const own = ownWords(field).split(' ').slice(1).at(-1) ?? '';
  if (unit.field === field || own === unit.text.toLowerCase()) return 1;
  const lengthOf = (word: string): number => MILLISECONDS.find(([words]) => words.test(word))?.[1] ?? NaN;
  return lengthOf(unit.text) / lengthOf(own);
}

function orBeyond({ field, number, side }: Parts): Condition {
  return compared(field!.field!, side!.tag === 'orMore' ? '>=' : '<=', number!.digits!);
}

function contains(
  { field, not, contains: verb, literal, phrase, where }: Parts,
  table: Table,
): Condition | undefined {
  const { tag, text, before, condition } = phrase!;
  const isQuoted = tag === 'quote' || (!!literal && !text.includes(' '));
  const isMention = !verb || /^(mention|refer|search|look|grep)/i.test(verb.text);
  const isPlural =
    /^\p{Ll}+$|\w(Exception|Error|Warning|Fault)s$/u.test(text) &&
    singular(text) !== text &&
    text.endsWith('s');
  if (!isQuoted && tag === 'test' && isPlural) return negatedIf(not, condition!);
  // "An address" and "numbers" are kinds of thing, and not text to look for.
  const isKind = before.some((word) => /^an?$/.test(word)) || (isPlural && !isMention);
  if (!isQuoted && isKind && !IDENTIFIER.test(text)) return undefined;
  const column =
    table.unit === 'line' ? undefined : [where, field].find((each) => each?.field?.type === 'text')?.field;
  return negatedIf(
    not,
    containing(!isQuoted && isPlural ? text.replace(/(ie|e)?s$/, '') : text, isQuoted, table, column),
  );
}

/** "Order 1042", where one column of ids has that number. */
function byId({ rows, number }: Parts, { fields }: Table): Condition | undefined {
  if (isLinked(number!) || (isRowNoun(rows!.text.toLowerCase()) && !rows!.field)) return undefined;
  const holders = fields.filter(
    (field) =>
      field.depth === 0 &&
      field.isUnique &&
      isId(field) &&
      field.named?.some((value) => String(value) === number!.text),
  );
  const field = rows!.field ?? onlyOne(holders);
  return field && equalOr(field, '=', number!);
}

const isDate = (token: Token): boolean => token.tag === 'date' || YEAR.test(token.text);

function inTime(
  named: Field | undefined,
  sign: Sign,
  { tag, digits }: Token,
  { fields, unit, isLog }: Table,
): Condition {
  if (unit === 'line')
    return isLog ? dated(TIME, sign, digits!) : refuse('I cannot choose the lines of a text by their date.');
  const year =
    tag === 'number' && fields.find((field) => field.type === 'number' && ownWords(field) === 'year');
  if (named?.type !== 'date' && year) return compared(year, sign, digits!);
  if (named?.hasUnclearDates) refuse(noDate([named]));
  const field = named?.type === 'date' ? named : mainDate(fields);
  return dated(field ?? refuse(noDate(fields)), sign, digits!);
}

export function noDate(fields: Field[]): string {
  const unclear = fields.find(({ hasUnclearDates }) => hasUnclearDates);
  if (unclear) return `No date in ${unclear.name} shows whether the day or the month comes first.`;
  const dates = fields.filter(({ type }) => type === 'date').map(({ name }) => name);
  return dates.length > 0
    ? `There are dates in ${formatList(dates.slice(0, 5))}. Name one of those columns.`
    : 'I found no column of dates that I can read, such as 2024-03-31 or 31/03/2024.';
}

function period({ field, side, when }: Parts, table: Table): Condition | undefined {
  const isIn =
    when!.tag === 'date'
      ? !when!.before.includes('to')
      : when!.before.some((word) => /^(in|during|for|from)$/.test(word));
  if (!isDate(when!) || !(side || isIn)) return undefined;
  return inTime(field?.field, side ? DATE_SIGNS[side.tag]! : '=', when!, table);
}

function range({ field, between, and, from, to }: Parts, table: Table): Condition | undefined {
  if (!(between && and) && !(!and && to!.before.includes('to'))) return undefined;
  const areDates = isDate(from!) && isDate(to!);
  const [start, end] = [from!.digits!, to!.digits!];
  if (areDates && (start > end || start.startsWith('T') !== end.startsWith('T')))
    refuse('I need two dates, or two times of one day, with the earlier one first.');
  if (areDates) return both(inTime(field?.field, '>=', from!, table), inTime(field?.field, '<=', to!, table));
  if (!field || from!.tag === 'date' || to!.tag === 'date') return undefined;
  return both(compared(field.field!, '>=', from!.digits!), compared(field.field!, '<=', to!.digits!));
}
