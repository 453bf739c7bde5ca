// Reads questions about whole rows or lines: which, how many, and the first or last.
import { isAboutTime, mainDate, onlyOne, TIME, type Field } from '../records/table';
import { noDate } from './filters';
import { isRowNoun } from './names';
import { refuse, type Ask } from './plan';
import { RANKS, type Sentence } from './sentence';

const meansLines = ({ noun }: Sentence): boolean => /lines?$/i.test(noun?.text ?? '');

export function list({ all, conditions, noun }: Sentence): Ask | false {
  const asksMeaning =
    !noun &&
    /^what/i.test(all[0].text) &&
    conditions.some(({ phrase }) => phrase) &&
    all[1]?.before.some((word) => /^(is|was)$/.test(word));
  return (conditions.length > 0 || !!noun) && !asksMeaning && { type: 'list' };
}

export function messages({ table, conditions, core }: Sentence): Ask | false {
  if (conditions.length === 0) return false;
  if (table.isLog) return { type: 'messages' };
  const field = onlyOne(table.fields.filter(({ name }) => /^(msg|message)$/i.test(name)));
  const isOfLevel = conditions.some((each) => /^(level|severity)$/i.test(each.field?.name ?? ''));
  return !!field && isOfLevel && { type: 'values', field, wantsCount: core[0].tag === 'count' };
}

export function blanks({ all, table, noun }: Sentence): Ask | false {
  // "Empty rows" are not rows with an empty cell.
  const isOfRows = !!noun && all[all.indexOf(noun) - 1]?.tag === 'blank';
  return table.unit !== 'line' && !isOfRows && { type: 'blanks' };
}

export function any({ all, conditions }: Sentence): Ask | false {
  // "Did the orders ship?" may mean all of them, and "Are there no errors?" turns yes into no.
  const meansAny =
    all.some(({ tag, before }) => tag === 'any' || before.includes('there')) ||
    conditions.some(({ field, phrase }) => field?.isUnique || phrase);
  return conditions.length > 0 && meansAny && !/^(no|not)$/i.test(all[0].text) && { type: 'any' };
}

export function count(sentence: Sentence): Ask | false {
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

export function timeSpan({ table, conditions }: Sentence): Ask | false {
  if (table.unit === 'line') return !!table.isLog && conditions.length === 0 && { type: 'timeSpan' };
  return { type: 'measure', measure: 'range', field: mainDate(table.fields) ?? refuse(noDate(table.fields)) };
}

/** "Line 500" and "rows 3 to 7". */
export function numbered(sentence: Sentence): Ask | false {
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

export function end(sentence: Sentence, shown: Field[] = sentence.fields): Ask | false {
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
