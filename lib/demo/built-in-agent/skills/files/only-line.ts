import { escapeRegExp } from '../../../../core/text/strings';
import { search } from '../../retrieve';
import { DeadEnd, type Work } from '../../skill';
import type { View } from '../../view';
import { withoutColour } from './gather';
import { openSource } from './records/open-file';

const WHICH_HAS = /^(?:which|what) (\w+) (?:ha[sd]|holds|held|contain(?:s|ed)) ["“]([^"”]+)["”]\??$/i;
const LONGEST_LINE = 500;

/** Answers `Which parcel held "ord-7"?`, if just one line has that text and that line speaks of a parcel. */
export function* onlyLine(view: View, name: string, question: string): Work<string | undefined> {
  const [, noun, text] = WHICH_HAS.exec(question) ?? [];
  if (!text) return undefined;
  try {
    const file = yield* openSource(view, name);
    if (file.place === 'window' && file.isCut) return undefined;
    const query = { patterns: [`\\b${escapeRegExp(text)}\\b`], ignoreCase: true };
    const { lines, total } = yield* search(file, query, `I search ${name} for “${text}”.`);
    const line = total === 1 && lines[0] && withoutColour(lines[0]);
    return line && line.text.length <= LONGEST_LINE && new RegExp(`\\b${noun}\\b`, 'i').test(line.text)
      ? `Just one line of ${name} has “${text}”:\nL${line.number}: ${line.text}`
      : undefined;
  } catch (error) {
    if (error instanceof DeadEnd) return undefined;
    throw error;
  }
}
