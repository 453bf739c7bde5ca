import { CANNOT_ANSWER } from '../../../core/session/answers';
import { clip } from '../../../core/text/strings';
import { memoryFiles } from '../remember';
import { DeadEnd, type Skill, type Work } from '../skill';
import type { View } from '../view';
import { withoutPoliteness } from './files/question/words';
import { parseQuestion } from './files/terms';

const MOST_PASSAGES = 3;
const MOST_LINES = 5;
const LONGEST_QUERY = 2000;

/** For a question that no other skill takes: it quotes the user's own notes and documents. */
export const knowledgeSkill: Skill = {
  suits: (view) => view.offers('search_knowledge') || view.system.includes('<memory-file '),
  *answer(view) {
    const quotes = yield* fromNotes(view, withoutPoliteness(view.question));
    const opening = `${CANNOT_ANSWER}. I can only match words`;
    return quotes.length > 0
      ? [`${opening}.`, ...quotes].join('\n\n')
      : `${opening}, and found yours in no note or document.`;
  },
};

/** The lines of memory files, and the passages of the knowledge base, that have the question's words. */
export function* fromNotes(view: View, question: string): Work<string[]> {
  const patterns = parseQuestion(question, []).terms.map(({ pattern }) => new RegExp(pattern, 'i'));
  const scoreOf = (text: string): number => patterns.filter((pattern) => pattern.test(text)).length;
  const quotes = (yield* memoryFiles(view)).flatMap(({ name, lines }) => {
    const found = lines
      .filter(({ text }) => scoreOf(text) > 0)
      .sort((a, b) => scoreOf(b.text) - scoreOf(a.text));
    const shown = found.slice(0, MOST_LINES).map(({ number, text }) => `Line ${number}: ${clip(text, 260)}`);
    return shown.length > 0
      ? [`Some lines of the memory file ${name} that mention your words:`, ...shown].join('\n')
      : [];
  });
  if (!view.offers('search_knowledge') || !/[\p{L}\p{N}]/u.test(question)) return quotes;

  const query = clip(question, LONGEST_QUERY);
  const why = `I search the knowledge base for “${clip(query, 80)}”.`;
  const { text, failed } = yield { tool: 'search_knowledge', args: { query }, why };
  if (failed) throw new DeadEnd(`${CANNOT_ANSWER}. My search failed: ${text}`);
  const passages = [...text.matchAll(/^\[(.*)\] #\d+.*((?:\nL\d+[:-] .*)+)/gm)].slice(0, MOST_PASSAGES);
  const documents = passages.map(
    ([, name, rows]) =>
      `A passage of ${name}, in the knowledge base, that matches your words:${rows.replace(/^L(\d+)[:-]/gm, 'Line $1:')}`,
  );
  return [...quotes, ...documents];
}
