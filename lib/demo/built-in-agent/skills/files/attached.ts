// Works out which files are attached, and which of them a question is about.
import { z } from 'zod';
import { isSummary } from '../../../../core/session/request';
import { parseJson } from '../../../../core/text/json';
import { escapeRegExp } from '../../../../core/text/strings';
import { isQuestion } from '../../formats';
import type { View } from '../../view';
import { withoutPoliteness } from './question/words';

const ATTACHED = /(?:^|\n)Attached: (\[.*\])\s*$/;
const IN_SUMMARY = /Attached: (\[".*?"\])/g;
const BY_PLACE =
  /\b(?:the|my) (first|second|third|last|new|previous|earlier) (?:file|log|csv|attachment)\b(?! (?:line|entr|message|level|row))/i;

const namesIn = (json = ''): string[] => z.array(z.string()).safeParse(parseJson(json)).data ?? [];

/** The names that came with each message, oldest first. A summary may have taken the place of some messages. */
function batchesIn({ request }: View): string[][] {
  const lists = request.messages.flatMap((message) => {
    if (isSummary(message)) return [...message.text.matchAll(IN_SUMMARY)].map(([, list]) => list);
    return (isQuestion(message) && ATTACHED.exec(message.text)?.[1]) || [];
  });
  return lists.map(namesIn).filter((names) => names.length > 0);
}

export const attachedNames = (view: View): string[] => [...new Set(batchesIn(view).flat())];

export interface Asked {
  /** Without greetings, and with "the file" in place of any file's name. */
  question: string;
  names: string[];
}

export function askedOf(view: View, all: string[]): Asked {
  let question = view.question.replace(ATTACHED, '');
  const named = new Set<string>();
  const spellings = all.flatMap((name) =>
    [name, name.replace(/^.*\//, '')].map((spelling) => ({ name, spelling })),
  );
  for (const { spelling } of spellings.sort((a, b) => b.spelling.length - a.spelling.length)) {
    // A name with no extension, such as "errors", may be just a word.
    if (!spelling.includes('.')) continue;
    const pattern = new RegExp(
      `(?:(?:the )?file |the )?["“\`']?(?<![\\w./-])${escapeRegExp(spelling)}(?![\\w-]|\\.\\w)["”\`']?(?: file)?`,
      'gi',
    );
    if (!pattern.test(question)) continue;
    question = question.replace(pattern, 'the file');
    for (const each of spellings) if (each.spelling === spelling) named.add(each.name);
  }
  question = withoutPoliteness(
    question.replace(/^(?:in )?the file[:,] /i, '').replace(/the file(?:,| and) the file/g, 'the files'),
  );
  if (named.size > 0 || all.length === 1)
    return { question, names: all.filter((name) => named.size === 0 || named.has(name)) };

  const place = BY_PLACE.exec(question)?.[1].toLowerCase();
  const chosen = place && all.at({ first: 0, second: 1, third: 2, last: -1, new: -1 }[place] ?? -2);
  if (chosen) return { question: question.replace(BY_PLACE, 'the file'), names: [chosen] };
  const isAboutNewest = /\bthis (?:file|log|csv|one)\b/i.test(question);
  return {
    question: question.replace(
      /\b(?:(?:in|of|for) )?(?:each|every|per) (?:file|log)\b(?! level)/i,
      'in the files',
    ),
    names: (isAboutNewest && batchesIn(view).at(-1)) || all,
  };
}
