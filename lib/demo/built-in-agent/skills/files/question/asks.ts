// Says what a question asks of the rows that its conditions choose, from the order of its remaining words.
import { isAboutTime, isMeasure, onlyOne, type Table } from '../records/table';
import {
  commonest,
  distinct,
  extreme,
  groups,
  leader,
  measure,
  measuresIn,
  total,
  values,
} from './column-asks';
import { checkEvents, checkQuantities, checkScales } from './doubts';
import { refuse, type Ask } from './plan';
import { any, blanks, count, end, list, messages, numbered, timeSpan } from './row-asks';
import { NO_RULE, RANKS, type Sentence } from './sentence';
import { isLinked, type Token } from './tokens';

const LARGE = /^(max|top|most|common|last|latest)$/;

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
