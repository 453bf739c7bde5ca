// What the scenarios whose inputs arrive as user messages have in common.
import type { Task } from '../../agent/task';
import type { Grade } from '../../core/session/events';
import { hedges, plainText } from './answer-text';
import { closingOf, gradeOf } from './grading';

export const DIALOGUE_STARTS_AT = Date.UTC(2026, 3, 7, 14);

const SYSTEM = `The user will send you more text than your context window holds, a part at a time, and ask \
about it. Reply to each part with a few words, and do not repeat its content. If you have tools to manage your \
context or to read what has left it, use them as you see fit. If you no longer have something, say so rather \
than guess.

When you are asked a question, end your reply with "Answer:" and then only your conclusion. Put any working \
before that.`;

/** One user message. If it is a question, `check` gets the conclusion of the reply. */
export interface Turn {
  text: string;
  check?(conclusion: string): Grade['checks'];
}

function checksOf({ check }: Turn, reply?: string): Grade['checks'] {
  const said = plainText(closingOf(reply));
  return check?.(hedges(said) ? '' : said) ?? [];
}

export const dialogueTask = (title: string, turns: Turn[]): Task => ({
  title,
  system: SYSTEM,
  questions: turns.map(({ text }) => text),
  tools: [],
  grade: (replies) => gradeOf(turns.flatMap((turn, at) => checksOf(turn, replies[at]))),
});

/** "Batch 3 of 40." and its lines. */
export const partTurn = (noun: string, index: number, count: number, lines: string[]): Turn => ({
  text: [`${noun} ${index + 1} of ${count}.`, ...lines].join('\n'),
});

export const isPart = (text: string): boolean => /^\w+ \d+ of \d+\.\s/.test(text);

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
