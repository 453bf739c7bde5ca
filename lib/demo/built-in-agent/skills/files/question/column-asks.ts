// Reads questions about a column: its values, its totals, its extremes and its groups.
import { isFlag, isMeasure, onlyOne, ownWords, spending, type Field } from '../records/table';
import { numberOf } from './conditions';
import { idOf } from './names';
import { refuse, type Ask, type Condition, type Measure } from './plan';
import { NO_RULE, type Sentence } from './sentence';
import { isLinked, type Token } from './tokens';

const MONEY = /^(sales|expenses|earnings|costs|savings|donations)$/i;

/** A condition such as "no failures" holds for a row, which says nothing of a customer who has many rows. */
function checkGrouping(field: Field, conditions: Condition[]): void {
  if (field.type === 'nested')
    refuse(`${field.name} holds lists or objects, and I can count and compare only plain values.`);
  if (!field.isUnique && conditions.some((each) => each.suitsOnlyRows && each.field !== field))
    refuse(`One ${field.name} may have many rows, and I can test only a row at a time. Ask which rows.`);
}

export function distinct({ core, fields: [field], conditions, table }: Sentence): Ask | false {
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

export function values(sentence: Sentence): Ask | false {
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

export function groups(
  by: Field,
  measures: Measure[],
  field?: Field,
  rank?: { isLargest: boolean; count: number },
): Ask {
  checkGrouping(by, []);
  if (field) numberOf(field);
  return { type: 'groups', by, measures, field, rank };
}

export function commonest({ core, fields: [by], conditions, isLargest, count = 1 }: Sentence): Ask | false {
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

export function measure({ core, fields: [field] }: Pick<Sentence, 'core' | 'fields'>): Ask {
  const word = core.find((token) => token.tag !== 'field')!;
  const { tag } = word;
  if (word !== core[0] && isLinked(word)) refuse(NO_RULE);
  if (tag !== 'range' || field.type !== 'date') numberOf(field);
  return { type: 'measure', measure: tag as 'sum' | 'mean' | 'median' | 'range', field };
}

/** "The total for March", where there is only one thing to add up. */
export function total({ core, conditions, table }: Sentence): Ask | false {
  const field =
    /^total$/i.test(core[0].text) && conditions.length > 0 && onlyOne(table.fields.filter(isMeasure));
  return !!field && field === spending(table.fields) && measure({ core, fields: [field] });
}

export function extreme({ core, fields: [field, ...fields], isLargest, count, table }: Sentence): Ask {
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

export function measuresIn(core: Token[], otherwise: Measure[]): Measure[] {
  const named = core.find(({ tag }) => /^(sum|mean|max|min)$/.test(tag));
  return named ? [named.tag as Measure] : otherwise;
}

/** "Which region has the highest revenue?" may mean in total or in one row, so both are given. */
export function leader(sentence: Sentence): Ask | false {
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
