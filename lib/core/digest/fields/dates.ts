import { fromEpoch } from '../log/timestamps';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** Dates that sort as text. */
const YEAR_FIRST = /^\d{4}[-/]\d\d[-/]\d\d/;
const YEAR_LAST =
  /^(\d\d?|[a-z]{3,9})[-/. ](\d\d?|[a-z]{3,9}),?[-/. ](\d{4}|\d\d)(?:,?[ T](\d\d?):(\d\d)(?::(\d\d))?.*)?$/i;
/** A field whose texts are this often no date is not searched for more. */
const MAX_MISSES = 20;

interface Span {
  first: string;
  last: string;
  from: number;
  to: number;
}

/** The earliest and the latest of a field's dates, as they were written. */
export class Dates {
  private sorted: { first: string; last: string } | undefined;
  /** 03/04/2025 can be read in two ways. Both are followed, until some date rules one out. */
  private readonly readings: Record<'day' | 'month', Span | false | undefined> = {
    day: undefined,
    month: undefined,
  };
  private hits = 0;
  private misses = 0;

  add(text: string): void {
    if (text[4] === '-' || text[4] === '/') {
      const { sorted } = this;
      if (sorted && text >= sorted.first && text <= sorted.last) return;
      if (YEAR_FIRST.test(text)) {
        if (!sorted) this.sorted = { first: text, last: text };
        else if (text < sorted.first) sorted.first = text;
        else sorted.last = text;
        return;
      }
    }
    if (this.misses > MAX_MISSES + this.hits) return;
    if (this.addYearLast(text)) this.hits++;
    else this.misses++;
  }

  /** Such as "31/01/2024 to 02/03/2025". */
  range(): string | undefined {
    if (this.sorted) return `${this.sorted.first} to ${this.sorted.last}`;
    const { day, month } = this.readings;
    const span = day || month;
    if (!span || this.misses > this.hits / 10) return undefined;
    const isUnsure = day && month && (day.first !== month.first || day.last !== month.last);
    return `${span.first} to ${span.last}${isUnsure ? ', if the day comes first' : ''}`;
  }

  private addYearLast(text: string): boolean {
    const [dayFirst, monthFirst] = readYearLast(text);
    if (dayFirst === undefined && monthFirst === undefined) return false;
    this.follow('day', dayFirst, text);
    this.follow('month', monthFirst, text);
    return true;
  }

  private follow(order: 'day' | 'month', time: number | undefined, text: string): void {
    const span = this.readings[order];
    if (span === false || time === undefined) this.readings[order] = false;
    else if (!span) this.readings[order] = { first: text, last: text, from: time, to: time };
    else if (time < span.from) Object.assign(span, { first: text, from: time });
    else if (time > span.to) Object.assign(span, { last: text, to: time });
  }
}

/** The time if the day comes first, and if the month does. */
function readYearLast(text: string): (number | undefined)[] {
  const [, a, b, year, hour = '0', minute = '0', second = '0'] = YEAR_LAST.exec(text) ?? [];
  // 1.2.10 is a version.
  if (!a || (year.length === 2 && /^\d+\./.test(text) && a.length + b.length < 4)) return [];
  const fullYear = Number(year) + (year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900);
  const clock = (Number(hour) % (/[ap]m\b/i.test(text) ? 12 : 24)) + (/pm\b/i.test(text) ? 12 : 0);
  return [
    [a, b],
    [b, a],
  ].map(([day, name]) => {
    const month = Number(name) || MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;
    const isDate = month >= 1 && month <= 12 && Number(day) >= 1 && Number(day) <= 31;
    return isDate
      ? Date.UTC(fullYear, month - 1, Number(day), clock, Number(minute), Number(second))
      : undefined;
  });
}

/** A date in ISO 8601, or null. `first` settles 03/04/2025. A year of two digits is refused, as its century is a guess. */
export function isoDate(value: unknown, first: unknown): string | null {
  if (typeof value === 'number' || typeof value === 'bigint') {
    const time = fromEpoch(Number(value));
    return Number.isNaN(time) ? null : new Date(time).toISOString();
  }
  const text = String(value).trim();
  if (YEAR_FIRST.test(text)) return text.slice(0, 10).replaceAll('/', '-') + text.slice(10);
  if (YEAR_LAST.exec(text)?.[3].length !== 4) return null;
  const [dayFirst, monthFirst] = readYearLast(text);
  const named = /^\d*[-/. ]?[a-z]/i.test(text) ? (dayFirst ?? monthFirst) : undefined;
  const time = named ?? (first === 'day' ? dayFirst : monthFirst);
  return time === undefined ? null : new Date(time).toISOString().slice(0, text.includes(':') ? 19 : 10);
}
