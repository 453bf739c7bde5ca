// Says what a question asks of the rows that its conditions choose, from the order of its remaining words.
import {
  isAboutTime,
  isFlag,
  isMeasure,
  mainDate,
  onlyOne,
  ownWords,
  spending,
  TIME,
  type Field,
  type Table,
} from '../records/table';
import { numberOf } from './conditions';
import { checkEvents, checkQuantities, checkScales } from './doubts';
import { noDate } from './filters';
import { idOf, isRowNoun } from './names';
import { refuse, type Ask, type Condition, type Measure } from './plan';
import { isLinked, type Token } from './tokens';

const NO_RULE = 'I know its words, but have no rule for that kind of question.';
const RANKS = /^(max|min|top|bottom|most|fewest|common|rare|first|last|latest|earliest)$/;
const MONEY = /^(sales|expenses|earnings|costs|savings|donations)$/i;
const LARGE = /^(max|top|most|common|last|latest)$/;

interface Sentence {
  table: Table;
  /** All of its tokens, and those that the rule's pattern matched. */
  all: Token[];
  core: Token[];
  conditions: Condition[];
  fields: Field[];
  /** The word for the rows, if there is one. */
  noun?: Token;
  /** The 5 of "top 5". */
  count?: number;
  /** Which end its superlative means. */
  isLargest: boolean;
}

/** A pattern matches the tags that are left once the conditions, the word for the rows and "what" are taken out. */
const RULES: [pattern: RegExp, build: (sentence: Sentence) => Ask | undefined | false][] = [
  [/^$/, list],
  [/^(count|sum rows)$/, count],
  [/^(count )?(columns )?blank$/, blanks],
  [/^(common|(count )?distinct|top)$/, messages],
  [
    /^(count )?(duplicate( field)?|field duplicate)$/,
    ({ table, all, fields: [field], noun }) =>
      table.unit !== 'line' &&
      // It can count them, but not list them.
      all[0].tag !== 'list' && { type: 'duplicates', field: field ?? noun?.field },
  ],
  [/^share$/, ({ conditions }) => conditions.length === 1 && { type: 'share' }],
  [
    /^(count words|words)$/,
    ({ table, conditions, core }) =>
      table.unit === 'line' &&
      conditions.length === 0 &&
      /count|many|number/i.test(core[0].text) && { type: 'words' },
  ],
  [
    /^(count )?columns$/,
    ({ table, conditions }) =>
      conditions.length === 0 &&
      (table.unit === 'line' ? refuse('I found no table in the file.') : { type: 'columns' }),
  ],
  [
    /^count( and)? columns( and)?$/,
    ({ table, conditions }) => conditions.length === 0 && table.unit !== 'line' && { type: 'columns' },
  ],
  [/^period$/, timeSpan],
  [/^number( number)?$/, numbered],
  [/^(first|last|earliest|latest)( field)?$/, (sentence) => end(sentence)],
  [
    /^field (first|last|earliest|latest)$/,
    (sentence) =>
      (sentence.fields[0].isUnique || !!sentence.noun) && end({ ...sentence, fields: [] }, sentence.fields),
  ],
  [/^count (distinct field|field distinct|field)$/, distinct],
  [/^(distinct )?field$/, values],
  [
    /^field( and)? field( and field)?$/,
    ({ fields, conditions, core }) =>
      conditions.length > 0 && core.some(({ tag }) => tag === 'and') && { type: 'list', fields },
  ],
  [
    /^((count )?(breakdown )?by field|breakdown field|field breakdown|by field count)$/,
    ({ core, fields: [by] }) =>
      // "Orders by amount" asks for sorting.
      (core[0].tag !== 'by' || !isMeasure(by)) && groups(by, ['count']),
  ],
  [/^((common|rare) field|field (common|rare)|field (most|fewest)( rows)?)$/, commonest],
  [/^((sum|mean|median|range)( count)? field|field (sum|mean|median|range))$/, measure],
  [/^sum$/, total],
  [/^(max|min|most|fewest|top|bottom)( by)? field$/, extreme],
  [
    /^(max|min) rows$|^(max|min)$/,
    (sentence) => {
      const field = sentence.noun && onlyOne(sentence.table.fields.filter(isMeasure));
      return field && extreme({ ...sentence, fields: [field] });
    },
  ],
  [
    /^((sum|mean|max|min) )?field by field$/,
    ({ core, fields: [field, by] }) =>
      groups(by, measuresIn(core[0].tag === 'field' ? [] : core, ['sum', 'mean']), field),
  ],
  [
    /^field (max|min) field mean$/,
    ({ fields: [by, field], isLargest, count = 1 }) => groups(by, ['mean'], field, { isLargest, count }),
  ],
  [/^(field (max|min|most|fewest)|(top|bottom) field by)( sum| mean)? field$/, leader],
];

export function askOf(all: Token[], table: Table, isYesOrNo: boolean): Ask {
  const conditions = all.flatMap(({ condition }) => condition ?? []);
  const isKept = ({ tag, text }: Token, at: number): boolean => {
    if (tag === 'rows')
      return (
        /^(most|fewest|by)$/.test(all[at - 1]?.tag) ||
        (at === all.length - 1 && /^(sum|mean|median)$/.test(all[at - 1]?.tag))
      );
    if (tag === 'list') return at > 0 && all[at - 1].tag !== 'list' && !/^(which|who)$/i.test(text);
    if (tag === 'by') return !(text === 'by' && all[at + 1]?.condition?.values);
    if (tag === 'all') return isYesOrNo;
    return (
      !/^(test|any|appears)$/.test(tag) &&
      !(tag === 'when' && at === 0) &&
      !(tag === 'contains' && at === all.length - 1)
    );
  };
  const { core, count } = withoutCount(all.filter(isKept));
  const sentence: Sentence = {
    table,
    all,
    core,
    conditions,
    count,
    fields: core.flatMap(({ tag, field }) => (tag === 'field' ? field! : [])),
    noun: all.find(({ tag }) => tag === 'rows'),
    isLargest: core.some(({ tag }) => LARGE.test(tag)),
  };
  const shape = core.map(({ tag }) => tag).join(' ');
  const ask =
    isYesOrNo && !/^blank$|duplicate/.test(shape)
      ? shape === '' && any(sentence)
      : RULES.find(([pattern]) => pattern.test(shape))?.[1](sentence);
  if (!ask) refuse(NO_RULE);
  if (ask.type === 'any' && all.some(({ isPair }) => isPair)) return { type: 'list' };
  if (all.some(({ isPair }) => isPair) && !/^(count|list|groups|messages)$/.test(ask.type))
    refuse('Ask about one value at a time.');
  checkEvents(all, ask);
  checkQuantities(all, table, ask);
  checkScales(all, table, ask);
  if (all[0].tag === 'when' && table.unit !== 'line' && !table.fields.some(isAboutTime))
    refuse('I found no column of dates or times.');
  return ask;
}

/** Takes the number out of "top 5", "the 5 largest" and "the last 10". */
function withoutCount(core: Token[]): { core: Token[]; count?: number } {
  const at = core.findIndex(({ tag }) => tag === 'number');
  const isCount =
    at >= 0 &&
    /^[1-9]\d*$/.test(core[at].digits!) &&
    (at === 0
      ? core.some(({ tag }) => RANKS.test(tag))
      : RANKS.test(core[at - 1].tag) && !isLinked(core[at]));
  if (!isCount) return { core };
  const rest = core.toSpliced(at, 1);
  const isSaidTwice = rest[0].tag === 'top' && rest.slice(1).some(({ tag }) => RANKS.test(tag));
  return { core: rest.slice(isSaidTwice ? 1 : 0), count: Number(core[at].digits) };
}

const meansLines = ({ noun }: Sentence): boolean => /lines?$/i.test(noun?.text ?? '');

function list({ all, conditions, noun }: Sentence): Ask | false {
  const asksMeaning =
    !noun &&
    /^what/i.test(all[0].text) &&
    conditions.some(({ phrase }) => phrase) &&
    all[1]?.before.some((word) => /^(is|was)$/.test(word));
  return (conditions.length > 0 || !!noun) && !asksMeaning && { type: 'list' };
}

function messages({ table, conditions, core }: Sentence): Ask | false {
  if (conditions.length === 0) return false;
  if (table.isLog) return { type: 'messages' };
  const field = onlyOne(table.fields.filter(({ name }) => /^(msg|message)$/i.test(name)));
  const isOfLevel = conditions.some((each) => /^(level|severity)$/i.test(each.field?.name ?? ''));
  return !!field && isOfLevel && { type: 'values', field, wantsCount: core[0].tag === 'count' };
}

function blanks({ all, table, noun }: Sentence): Ask | false {
  // "Empty rows" are not rows with an empty cell.
  const isOfRows = !!noun && all[all.indexOf(noun) - 1]?.tag === 'blank';
  return table.unit !== 'line' && !isOfRows && { type: 'blanks' };
}

function any({ all, conditions }: Sentence): Ask | false {
  // "Did the orders ship?" may mean all of them, and "Are there no errors?" turns yes into no.
  const meansAny =
    all.some(({ tag, before }) => tag === 'any' || before.includes('there')) ||
    conditions.some(({ field, phrase }) => field?.isUnique || phrase);
  return conditions.length > 0 && meansAny && !/^(no|not)$/i.test(all[0].text) && { type: 'any' };
}

function count(sentence: Sentence): Ask | false {
  const { all, core, conditions, noun, table } = sentence;
  // "Total rows" is a count, but "total sales" is not.
  if (core[0].tag === 'sum' && (/much/i.test(core[0].text) || !isRowNoun(core[1].text.toLowerCase())))
    return false;
  if (!noun && conditions.some(({ field, values }) => values && field?.isUnique)) return false;
  if (conditions.length === 0)
    return !!noun && { type: meansLines(sentence) || table.unit === 'line' ? 'lineCount' : 'count' };
  const [{ phrase, suitsOnlyRows }] = conditions;
  const isAboutText =
    table.unit === 'line' &&
    conditions.length === 1 &&
    phrase &&
    !suitsOnlyRows &&
    !noun &&
    all.some(({ text }) => /times|often|occurrences|mentions/i.test(text));
  return { type: isAboutText ? 'occurrences' : 'count' };
}

function timeSpan({ table, conditions }: Sentence): Ask | false {
  if (table.unit === 'line') return !!table.isLog && conditions.length === 0 && { type: 'timeSpan' };
  return { type: 'measure', measure: 'range', field: mainDate(table.fields) ?? refuse(noDate(table.fields)) };
}

/** "Line 500" and "rows 3 to 7". */
function numbered(sentence: Sentence): Ask | false {
  const { all, core, noun, conditions, table } = sentence;
  const [from, to = from] = core.map(({ digits }) => Number(digits));
  const isRange = core.length === 1 || core[1].before.includes('to');
  const isPlace =
    !!noun &&
    isRowNoun(noun.text.toLowerCase()) &&
    all[all.indexOf(noun) + 1] === core[0] &&
    core[0].before.every((word) => word === 'from');
  if (
    !isPlace ||
    !isRange ||
    conditions.length > 0 ||
    ![from, to].every(Number.isSafeInteger) ||
    from < 1 ||
    to < from
  )
    return false;
  return { type: meansLines(sentence) || table.unit === 'line' ? 'lines' : 'rows', from, to };
}

function end(sentence: Sentence, shown: Field[] = sentence.fields): Ask | false {
  const { all, core, table, conditions, noun, fields, isLargest: isLast, count = 1 } = sentence;
  const word = core.find(({ tag }) => RANKS.test(tag))!;
  const isByPlace = word.tag === 'first' || word.tag === 'last';
  const earlier = all.slice(0, all.indexOf(word));
  // "Errors in the last 100 lines" are not the last 100 errors, and "orders last year" are not the last order.
  if (
    earlier.some(({ tag }) => tag === 'test' || tag === 'rows') &&
    (sentence.count || fields.length > 0 || (noun && !earlier.includes(noun)))
  )
    return false;
  if (
    fields[0] &&
    (fields[0].partOfDate || fields[0].type === 'number' || sentence.count) &&
    fields[0].partOfDate !== 'day' &&
    fields[0].type !== 'date'
  )
    return false;
  if (!noun && conditions.length === 0 && fields.length === 0) return false;
  if (table.unit === 'line' || (meansLines(sentence) && conditions.length === 0)) {
    if (conditions.length === 0 && isByPlace)
      return { type: 'lines', from: isLast ? -count : 1, to: isLast ? -1 : count };
    if (table.unit !== 'line') return false;
    return isByPlace
      ? { type: 'end', isLast, count }
      : { type: 'extreme', isLargest: isLast, count, field: TIME };
  }
  const meansPlace =
    isByPlace &&
    ((noun && isRowNoun(noun.text.toLowerCase()) && fields.length === 0) || !table.fields.some(isAboutTime));
  if (meansPlace) return { type: 'end', isLast, count, fields: shown };
  const date = fields[0]?.type === 'date' ? fields[0] : mainDate(table.fields);
  return {
    type: 'extreme',
    isLargest: isLast,
    count,
    field: date ?? refuse(noDate(table.fields)),
    fields: shown,
  };
}

/** A condition such as "no failures" holds for a row, which says nothing of a customer who has many rows. */
function checkGrouping(field: Field, conditions: Condition[]): void {
  if (field.type === 'nested')
    refuse(`${field.name} holds lists or objects, and I can count and compare only plain values.`);
  if (!field.isUnique && conditions.some((each) => each.suitsOnlyRows && each.field !== field))
    refuse(`One ${field.name} may have many rows, and I can test only a row at a time. Ask which rows.`);
}

function distinct({ core, fields: [field], conditions, table }: Sentence): Ask | false {
  const isPlain = core.length === 2;
  if (isPlain && isMeasure(field) && /^total/i.test(core[0].text))
    return measure({ core: [{ ...core[0], tag: 'sum' }], fields: [field] });
  if (isPlain && isMeasure(field))
    refuse(`That could mean the total of ${field.name}, or how many different values it has. Ask for one.`);
  if (
    isPlain &&
    (isFlag(field) ||
      field.type === 'date' ||
      (isLinked(core[1]) && !/number of|count/i.test(core[0].text)) ||
      /times|often/i.test(core[0].text))
  )
    return false;
  checkGrouping(field, conditions);
  return field.isUnique && field.partOfDate && conditions.length > 0
    ? { type: 'count' }
    : { type: 'values', field: idOf(field, table), wantsCount: true };
}

function values(sentence: Sentence): Ask | false {
  const {
    all,
    core,
    fields: [field],
    conditions,
    noun,
  } = sentence;
  // "The total cost" may be the whole name of the column `Cost Total`.
  const [, implied] = /^(total|max|min)(?:imum)? /i.exec(core[0].text) ?? [];
  if (implied && field.type === 'number' && !conditions.some((each) => each.field?.isUnique)) {
    return /total/i.test(implied)
      ? { type: 'measure', measure: 'sum', field }
      : extreme({ ...sentence, isLargest: /max/i.test(implied) });
  }
  // The revenue of a month is that of all its rows.
  if (
    core.length === 1 &&
    !noun &&
    field.number &&
    /^(revenue|sales)$/.test(ownWords(field)) &&
    conditions.length > 0
  )
    return measure({ core: [{ ...core[0], tag: 'sum' }], fields: [field] });
  // "Which orders have a discount?" asks for rows.
  const isProperty = !!noun && all.indexOf(noun) < all.indexOf(core[0]) && isLinked(core[0]);
  if (isFlag(field) || isProperty || (field.partOfDate && all[0].tag !== 'list')) return false;
  const isOfOneRow = conditions.some((each) => each.field?.isUnique && !each.suitsOnlyRows);
  if (field.isUnique && conditions.length > 0 && field.type === 'text' && !isOfOneRow)
    return { type: 'list', fields: [field] };
  if (field.type === 'nested') return { type: 'values', field, wantsOne: true };
  if (!isOfOneRow) checkGrouping(field, conditions);
  return { type: 'values', field, wantsOne: core.length === 1 && isMeasure(field) };
}

function groups(
  by: Field,
  measures: Measure[],
  field?: Field,
  rank?: { isLargest: boolean; count: number },
): Ask {
  checkGrouping(by, []);
  if (field) numberOf(field);
  return { type: 'groups', by, measures, field, rank };
}

function commonest({ core, fields: [by], conditions, isLargest, count = 1 }: Sentence): Ask | false {
  const hasObject =
    core.at(-1)!.tag === 'rows' ||
    conditions.length > 0 ||
    core.some(({ tag }) => tag === 'common' || tag === 'rare');
  // A group in which no row meets the conditions has the fewest, but would not be in the result.
  if (!isLargest && conditions.length > 0) return false;
  // Each day has one row, so "the day with the most rain" cannot be asking for a count of rows.
  if (by.isUnique || (!hasObject && isMeasure(by))) return false;
  if (MONEY.test(core.at(-1)!.text))
    refuse('That could mean the most rows or the most money. Say "rows", or name a column.');
  return groups(by, ['count'], undefined, { isLargest, count });
}

function measure({ core, fields: [field] }: Pick<Sentence, 'core' | 'fields'>): Ask {
  const word = core.find((token) => token.tag !== 'field')!;
  const { tag } = word;
  if (word !== core[0] && isLinked(word)) refuse(NO_RULE);
  if (tag !== 'range' || field.type !== 'date') numberOf(field);
  return { type: 'measure', measure: tag as 'sum' | 'mean' | 'median' | 'range', field };
}

/** "The total for March", where there is only one thing to add up. */
function total({ core, conditions, table }: Sentence): Ask | false {
  const field =
    /^total$/i.test(core[0].text) && conditions.length > 0 && onlyOne(table.fields.filter(isMeasure));
  return !!field && field === spending(table.fields) && measure({ core, fields: [field] });
}

function extreme({ core, fields: [field, ...fields], isLargest, count, table }: Sentence): Ask {
  if (field.type === 'text' && core[0].tag === 'top' && core.length === 2 && !field.isUnique) {
    if (table.unit !== 'request' && table.fields.some(isMeasure))
      refuse('Say by which column to rank them, or ask for the most common.');
    return groups(field, ['count'], undefined, { isLargest, count: count ?? 5 });
  }
  // The biggest customer is the one with the most money in all.
  const worth =
    /customer|client/.test(ownWords(field)) && !field.isUnique && core.length === 2 && spending(table.fields);
  if (worth && field.type === 'text' && /^(max|min)$/.test(core[0].tag))
    return groups(field, ['sum'], worth, { isLargest, count: count ?? 1 });
  if (field.type !== 'date') numberOf(field);
  return { type: 'extreme', field, isLargest, count: count ?? 1, fields };
}

function measuresIn(core: Token[], otherwise: Measure[]): Measure[] {
  const named = core.find(({ tag }) => /^(sum|mean|max|min)$/.test(tag));
  return named ? [named.tag as Measure] : otherwise;
}

/** "Which region has the highest revenue?" may mean in total or in one row, so both are given. */
function leader(sentence: Sentence): Ask | false {
  const {
    core,
    fields: [by, field],
    isLargest,
    count = 1,
  } = sentence;
  // "The salary of the oldest employee" is about one row.
  const isOfOneRow =
    by.isUnique || isMeasure(by) || (!!sentence.noun && core.length === 3 && core[1].tag !== 'field');
  if (isOfOneRow) return field.type !== 'text' && extreme({ ...sentence, fields: [field, by] });
  const measures = measuresIn(
    core.slice(-2, -1).filter(({ tag }) => tag === 'sum' || tag === 'mean'),
    ['sum', 'mean', isLargest ? 'max' : 'min'],
  );
  return groups(by, measures, field, { isLargest, count });
}
