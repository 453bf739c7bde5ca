import { CANNOT_ANSWER } from '../../../../core/session/answers';
import { formatList, plural } from '../../../../core/text/format';
import { oneLine } from '../../../../core/text/strings';
import { parsePointer } from '../../formats';
import { note, notesOf } from '../../notes';
import { DeadEnd, type Skill, type Work } from '../../skill';
import type { View } from '../../view';
import { fromNotes } from '../knowledge';
import { answerFile } from './answer-file';
import { askedOf, attachedNames, type Asked } from './attached';
import { onlyLine } from './only-line';
import { kindOf } from './question/kinds';
import { NotUnderstood, Unsure } from './question/plan';
import type { Answer } from './records/carry-out';
import { counted } from './records/rows';
import { describeFile, openSource } from './records/open-file';
import { loadSql } from './records/query';
import { namesFailure, quotesIn } from './report';
import { searchesWorthKeeping, searchFiles } from './search-files';
import { parseQuestion } from './terms';

const NO_PLAN = 'I have no exact answer to “{question}”, so I search for its words.';
const NOTHING_FOUND = {
  cause: 'I see no clear sign of a failure.',
  outliers: 'My rules picked out no unusual line.',
};
const NEEDS_MODEL = 'It takes understanding, and I only count, compare and match words.';
const OFFER = 'I am a program with fixed rules. A language model may be able to answer.';

/**
 * Answers exactly if it understands every word of the question. Otherwise it says that it cannot, and shows lines that
 * mention the question's words.
 */
export const filesSkill: Skill = {
  suits: (view) => view.offers('open_file'),
  async prepare({ request }) {
    const isInWindow = request.messages.some(
      (message) => message.role === 'tool' && message.tool === 'open_file' && !parsePointer(message.text),
    );
    if (isInWindow || request.messages.some(({ text }) => text.includes('open_file{'))) await loadSql();
  },
  *answer(view) {
    const all = attachedNames(view);
    const reply =
      all.length > 0
        ? yield* answer(view, askedOf(view, all), all)
        : `${CANNOT_ANSWER}. No file is attached.`;
    // The answer is ready, so this step's notes need not be said.
    view.remarks.length = 0;
    return reply;
  },
  worthKeeping(view) {
    const { question, names } = askedOf(view, attachedNames(view));
    return searchesWorthKeeping(view, names, termsOf(question));
  },
};

/** A question about the cause or about outliers has no words to look for, whatever it calls the run or the file. */
function termsOf(question: string): ReturnType<typeof parseQuestion> {
  const kind = kindOf(question);
  return kind === 'cause' || kind === 'outliers'
    ? { terms: [], isAboutTrouble: kind === 'cause' }
    : parseQuestion(question, []);
}

function* answer(view: View, asked: Asked, all: string[]): Work<string> {
  const { question, names } = asked;
  const kind = kindOf(question);
  if (kind === 'files' && (all.length > 1 || /attach/i.test(question)))
    return `I have ${plural(all.length, 'file')}: ${formatList(all)}.`;
  if (kind === 'cause' || kind === 'outliers') {
    const found = yield* searchFiles(view, names, termsOf(question));
    const isSure = kind === 'cause' ? namesFailure(found) : quotesIn(found).length > 0;
    return isSure ? found : [`${CANNOT_ANSWER}. ${NOTHING_FOUND[kind]}`, found, OFFER].join('\n\n');
  }

  const label = oneLine(question, 80).replaceAll('”', '"');
  const hasTried = names.length > 1 && notesOf(view, NO_PLAN).some((noted) => noted.question === label);
  let reason = kind === 'open' ? NEEDS_MODEL : 'My rules found no exact answer in these files.';
  if (kind !== 'open' && !hasTried) {
    const exact = yield* answerEach(view, asked);
    if ('answer' in exact) return exact.answer;
    reason = exact.reason;
    // With many files, what showed this may leave the window during the search.
    if (names.length > 1) note(view, NO_PLAN, { question: label });
  }
  const only = names.length === 1 && (yield* onlyLine(view, names[0], question));
  if (only) return only;
  const terms = termsOf(question);
  const isSearchable = kind !== 'overview' && (terms.terms.length > 0 || terms.isAboutTrouble);
  const found = isSearchable
    ? [yield* searchFiles(view, names, terms), ...(yield* fromNotes(view, question))]
    : [];
  return [`${CANNOT_ANSWER}. ${reason}`, ...found, OFFER].join('\n\n');
}

/** A file that the question does not fit is passed over, but one that could not be read leaves it unanswered. */
function* answerEach(view: View, { question, names }: Asked): Work<{ answer: string } | { reason: string }> {
  const answers: Answer[] = [];
  const misfits = new Map<string, string>();
  let isPart = false;
  for (const name of names) {
    try {
      const source = yield* openSource(view, name);
      answers.push(yield* answerFile(question, describeFile(name, source, view.offers('query_handle'))));
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      if (!(error instanceof NotUnderstood)) return { reason: error.message };
      misfits.set(name, error.message);
      isPart ||= error instanceof Unsure;
    }
  }
  if (answers.length === 0) {
    const reasons = new Set(misfits.values());
    return {
      reason:
        reasons.size === 1
          ? [...reasons][0]
          : [...misfits].map(([name, why]) => `\n${name}: ${why}`).join(''),
    };
  }
  const opening = answers.length > 1 ? [grandTotal(answers) ?? 'I took each file on its own.'] : [];
  return {
    answer: [
      ...(isPart ? [`${CANNOT_ANSWER} for every file.`] : opening),
      ...answers.map(({ lines }) => lines.join('\n')),
      ...[...misfits].map(([name, why]) => `I have no answer for ${name}. ${why}`),
    ].join('\n\n'),
  };
}

/** The sum of the files' counts, if all count the same thing. */
function grandTotal(answers: Answer[]): string | undefined {
  const counts = answers.flatMap(({ count }) => count ?? []);
  if (counts.length < answers.length || new Set(counts.map(({ scope }) => counted(scope, 0))).size > 1)
    return undefined;
  const sum = counts.reduce((total, { value }) => total + value, 0);
  return `Together, these ${counts.length} files have ${counted(counts[0].scope, sum)}.`;
}
