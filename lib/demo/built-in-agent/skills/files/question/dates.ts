// Dates and times of day, as people type them in a question.
import { isoDate } from '../../../../../core/digest/fields/dates';
import { MONTHS } from './vocabulary';

const twoDigits = (part: string | number): string => String(part).padStart(2, '0');

/** The start of an ISO date, as in 2024-03. With no year it is "-03" or "-03-05", and a time of day is "T14:30". */
export function dateOf(text: string): string | undefined {
  if (/^\d{4}-\d\d(-\d\d)?$/.test(text)) return text;
  const [, quarter, year = ''] = /^q([1-4])(?: (?:of )?(\d{4}))?$/i.exec(text) ?? [];
  if (quarter) return `${year}Q${quarter}`;
  return inWords(text) ?? inFigures(text) ?? clock(text);
}

/** "5 March 2024", "March 5th", "the 5th of March", "March 2024" or "March". */
function inWords(text: string): string | undefined {
  const [, early, name = '', late, year = ''] =
    /^(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?([a-z]{3,9})(?: (\d\d?)(?:st|nd|rd|th)?)?(?: (?:of )?(\d{4}))?$/i.exec(
      text,
    ) ?? [];
  const month =
    MONTHS.findIndex((each) =>
      [each, each.slice(0, 3)].some((form) => form.toLowerCase() === name.toLowerCase()),
    ) + 1;
  const day = early ?? late;
  if (month === 0 || (early && late) || Number(day) > 31 || text === 'may') return undefined;
  return [year, twoDigits(month), ...(day ? [twoDigits(day)] : [])].join('-');
}

/** 15/03/2024 and 3/15/2024, but not 3/4/2024, which could be either of two days. */
function inFigures(text: string): string | undefined {
  if (!/^[\d/.-]+$/.test(text)) return undefined;
  const readings = new Set(['day', 'month'].flatMap((first) => isoDate(text, first) ?? []));
  return readings.size === 1 ? [...readings][0] : undefined;
}

/** "14:30", "2:30 pm" or "2pm". */
function clock(text: string): string | undefined {
  const [, hours, rest, half] = /^(\d\d?)((?::[0-5]\d){0,2}) ?(?:([ap])m)?$/i.exec(text) ?? [];
  if ((!rest && !half) || Number(hours) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  return `T${twoDigits(hour)}${rest || ':00'}`;
}
