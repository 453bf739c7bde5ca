// A transcript that was copied from a chat or an issue comes inside a Markdown code fence, often with words around it.

import { countNewlines } from '../core/text/strings';

/** A fence that opens later than this is not looked for. */
const HEAD_CHARACTERS = 20_000;
/** With more prose than this, and more than there is JSON, a file is a document that has an example in it. */
const PROSE_CHARACTERS = 2000;

const OPENING = /(?<=^|\n)[ \t\ufeff]*(?:`{3,}|~{3,})[^\n`]{0,100}\n(?=\s*(?:\{\s*["}]|\[\s*[{[]))/g;
/** No line of JSON ends like this, since a string cannot hold a line break. */
const CLOSING = /(?<![`~])[`~]{3,}[ \t\r]*(?:\n|$)/g;

export const hasFence = (head: string): boolean => head.slice(0, HEAD_CHARACTERS).search(OPENING) >= 0;

/** The longest JSON in a fence, on the lines that it had. Empty if the text is mostly something else. */
export function unfence(text: string): string {
  let longest = { start: 0, end: 0 };
  let passed = 0;
  for (const opening of text.matchAll(OPENING)) {
    if (opening.index < passed) continue;
    const start = (CLOSING.lastIndex = opening.index + opening[0].length);
    const closing = CLOSING.exec(text);
    const end = closing?.index ?? text.length;
    if (end - start > longest.end - longest.start) longest = { start, end };
    passed = end + (closing?.[0].length ?? 0);
  }
  const json = text.slice(longest.start, longest.end);
  if (text.length - json.length > Math.max(PROSE_CHARACTERS, json.length)) return '';
  return '\n'.repeat(countNewlines(text.slice(0, longest.start))) + json;
}
