// What the agent knows of a file before it reads the question: its columns, their types and some of their values.
import { partsOf } from '../question/words';

export type Cell = string | number | bigint | null;

export interface Field {
  /** Such as `status`, or `user.login` inside a JSON record. */
  name: string;
  sql: string;
  /** 0 for a column, 1 for a key inside it, and so on. */
  depth: number;
  type: 'number' | 'date' | 'text' | 'nested';
  /** Every row has one, and no two are the same. */
  isUnique: boolean;
  /** All of its values, if there are few. */
  values: Cell[];
  /** Its values that the question seems to name. */
  named?: Cell[];
  /** Of a column of numbers: SQL that gives a number or NULL, and a value that is neither a number nor blank. */
  number?: string;
  oddValue?: string;
  hasNegatives?: boolean;
  /** It is not in the file, but worked out from a date, and this is the word for it. */
  partOfDate?: string;
  /** It holds dates such as 03/04/2025, and none shows whether the day or the month comes first. */
  hasUnclearDates?: boolean;
}

export interface Table {
  unit: 'row' | 'record' | 'line' | 'request';
  /** The file's name, and for JSON the name of its main array. They often say what a row is. */
  titles: string[];
  columns: string[];
  /** The columns that hold JSON's true and false. */
  booleans?: string[];
  fields: Field[];
  /** A text file that a program wrote, so that "error" and "warning" mean its lines. */
  isLog?: boolean;
}

export const LEVEL: Field = {
  name: 'level',
  sql: 'level',
  depth: 0,
  type: 'text',
  isUnique: false,
  values: [],
};
export const TIME: Field = { ...LEVEL, name: 'time', sql: 'time', type: 'date' };
export const TEXT: Field = { ...LEVEL, name: 'text', sql: 'text' };

/** What people write in place of a value, as an SQL list. */
export const BLANKS = "'', 'n/a', 'na', 'nan', 'null', 'none', '<none>', '-', '?', '.'";

export const literal = (value: Cell): string =>
  typeof value === 'string' ? `'${value.replaceAll("'", "''").replaceAll('\0', '')}'` : String(value);

/** The words of a field's own name, without those of the objects that it is in. */
export const ownWords = ({ name, depth }: Field): string =>
  partsOf(depth > 0 ? name.slice(name.lastIndexOf('.')) : name).join(' ');

export const isId = (field: Field): boolean => /(^| )(id|number|no|code|zip|status)$/.test(ownWords(field));

export const isYes = (value: Cell): boolean => /^(1|true|yes|y)$/i.test(String(value));

export const isFlag = ({ values }: Field): boolean =>
  values.length > 0 && values.every((value) => isYes(value) || /^(0|false|no|n)$/i.test(String(value)));

/** A number that it makes sense to add up or compare. */
export const isMeasure = (field: Field): boolean =>
  field.type === 'number' && !isId(field) && !isFlag(field) && !isAboutTime(field);

/** A row may stand for this many things, so counting rows may not count the things. */
export const isQuantity = (field: Field): boolean =>
  field.type === 'number' && /\b(quantity|qty|units|stock|on hand|sold|^count$)\b/.test(ownWords(field));

export const isPerson = (field: Field): boolean =>
  field.type === 'text' &&
  /^(full )?name$|^(employee|customer|client|user|author|owner|assignee|assigned to|reporter|agent|student|guest|patient|member|person|player|driver|seller|buyer|(sales ?)?(rep|person))( ?name)?$/.test(
    ownWords(field),
  );

/** The column that says what each row cost, if adding it up cannot mix income with spending. */
export function spending(fields: Field[]): Field | undefined {
  const isIncome = (value: Cell): boolean =>
    /credit$|income|deposit|refund|salary|^(cr|in)$/i.test(String(value));
  const field = money(fields);
  return field?.hasNegatives || fields.some(({ values }) => values.some(isIncome)) ? undefined : field;
}

/** The only column of money. A price is not one where rows have a quantity. */
export const money = (fields: Field[]): Field | undefined =>
  onlyOne(
    fields.filter(
      (field) =>
        isMeasure(field) &&
        (/\b(amount|total|cost|salary|revenue)\b/.test(ownWords(field)) ||
          (/price/.test(ownWords(field)) && !fields.some(isQuantity))),
    ),
  );

/** The column of HTTP statuses, if the rows are web requests. */
export const httpStatus = (fields: Field[]): Field | undefined =>
  fields.some((field) => /\b(method|path|url|uri|endpoint|route)$/.test(ownWords(field)))
    ? onlyOne(fields.filter((field) => field.number && /^(http )?status( code)?$/.test(ownWords(field))))
    : undefined;

export const isAboutTime = (field: Field): boolean =>
  field.type === 'date' ||
  !!field.hasUnclearDates ||
  /(^| )(date|time|timestamp|datetime|ts|at|year|month|day)$/.test(ownWords(field));

export const onlyOne = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** Those of the items whose rank is lowest. */
export function best<Item>(items: Item[], rank: (item: Item) => number): Item[] {
  const lowest = Math.min(...items.map(rank));
  return items.filter((item) => rank(item) === lowest);
}

/** The date that says when a row happened, if that is clear. */
export function mainDate(fields: Field[]): Field | undefined {
  const dates = best(
    fields.filter(({ type, hasUnclearDates }) => type === 'date' || hasUnclearDates),
    ({ depth }) => depth,
  );
  const isUsual = (field: Field): boolean => /^(order )?(date|time|timestamp)$|^creat/.test(ownWords(field));
  const date = onlyOne(dates) ?? onlyOne(dates.filter(isUsual));
  return date?.hasUnclearDates ? undefined : date;
}
