// Columns of dates, however they are written, and the years, months, days and hours in them.
import type { Work } from '../../../skill';
import type { OpenFile } from './open-file';
import { BLANKS, mainDate, type Field } from './table';

const isoDate = ({ sql }: Field, first: 'day' | 'month'): string => `iso_date(${sql}, '${first}')`;

/** Makes a date of each candidate whose values can all be read as dates in just one way. */
export function* withDates(file: OpenFile, fields: Field[], candidates: Field[]): Work<Field[]> {
  if (candidates.length === 0) return fields;
  const tests = candidates.map((field) => {
    const [day, month] = [isoDate(field, 'day'), isoDate(field, 'month')];
    const always = (test: string): string =>
      `min(${test}) FILTER (WHERE lower(${field.sql}) NOT IN (${BLANKS}))`;
    return [`julianday(${day}) NOT NULL`, `julianday(${month}) NOT NULL`, `${day} IS ${month}`].map(always);
  });
  const [{ cells }] = yield* file.query(
    `SELECT ${tests.flat().join(', ')} FROM records`,
    `I find out how the dates in ${file.name} are written.`,
  );
  return fields.map((field) => {
    const at = candidates.indexOf(field);
    const [isDayFirst, isMonthFirst, isSame] = at < 0 ? [] : cells.slice(3 * at);
    if (!isDayFirst && !isMonthFirst) return field;
    if (isDayFirst && isMonthFirst && !isSame) return { ...field, hasUnclearDates: true };
    return {
      ...field,
      type: 'date',
      sql: isoDate(field, isDayFirst ? 'day' : 'month'),
      number: undefined,
      values: [],
    };
  });
}

export function partsOfDate(fields: Field[]): Field[] {
  const date = mainDate(fields);
  if (!date) return [];
  return Object.entries({ year: '1, 4', month: '1, 7', day: '1, 10', hour: '12, 2' }).map(([part, span]) => ({
    name: `${part} (of ${date.name})`,
    partOfDate: part,
    sql: `iif(julianday(${date.sql}), substr(${date.sql}, ${span}), NULL)`,
    depth: 0,
    type: 'text',
    isUnique: part === 'day' && date.isUnique && /^(date|day)$/i.test(date.name),
    values: [],
  }));
}
