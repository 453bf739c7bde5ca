import Papa from 'papaparse';

/** Without it, Excel reads UTF-8 as a legacy character set. */
const BYTE_ORDER_MARK = '\ufeff';

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const MONTH = /^\s*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d/i;
const OTHER_VALUE = /^\s*([\p{Sc}(.,]*\d|#|(true|false)\s*$)/iu;

/** Text that a spreadsheet would take for something else gets an apostrophe first, and so does text that starts with one. */
const NEEDS_GUARD = new RegExp(
  [/^'/, FORMULA, MONTH, OTHER_VALUE].map(({ source }) => source).join('|'),
  'iu',
);

export const isText = (value: unknown): value is string => typeof value === 'string';

/** A CSV file in which every text stays text when a spreadsheet opens it. */
export function spreadsheetCsv(header: string[], rows: unknown[][]): string {
  const lines = rows.map((row) => Papa.unparse([row], { quotes: isText, escapeFormulae: NEEDS_GUARD }));
  return (
    BYTE_ORDER_MARK + [Papa.unparse([header], { escapeFormulae: NEEDS_GUARD }), ...lines, ''].join('\r\n')
  );
}
