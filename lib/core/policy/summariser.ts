import type { Usage } from '../session/events';
import { callLabel } from '../session/labels';
import { isReminder, isSummary, type Message, type OutputLimit } from '../session/request';
import { oneLine } from '../text/strings';
import { loadCounter } from '../tokens/counter';
import type { TokenCounter } from '../tokens/encodings';

export interface SummaryRequest extends OutputLimit {
  /** The history that is about to go, with any earlier summary. */
  messages: Message[];
  maxTokens: number;
}

export interface DescriptionRequest extends OutputLimit {
  text: string;
  maxTokens: number;
}

export interface WrittenText {
  text: string;
  usage?: Usage;
  /** The usage of earlier attempts, which were paid for but could not be used. */
  discarded?: Usage[];
}

export interface Summariser {
  summarise(request: SummaryRequest, signal?: AbortSignal): Promise<WrittenText>;
  /** Says what a document is about. Only a language model can. */
  describe?(request: DescriptionRequest, signal?: AbortSignal): Promise<WrittenText>;
  /** Records the cost of a call whose text was not used, because its edit failed the checks. */
  discard?(usage: Usage): Promise<void>;
}

const SENTENCE_LENGTH = 320;
const MAX_SENTENCES = 24;

interface Turn {
  speaker: string;
  sentences: string[];
  /** How many of them, from the first, the summary has room for. */
  kept: number;
}

/** Summarises with no language model, by picking sentences. The built-in agent and what-ifs use it. */
export const extractiveSummariser: Summariser = {
  summarise: async (request) => ({ text: summarise(request, await loadCounter()) }),
};

/**
 * Keeps how each turn opened, and drops what tools returned. Every turn gets its first sentence before
 * any gets a second; the user's turns go first, and new turns before old. A call counts as a last sentence.
 */
function summarise({ messages, maxTokens }: SummaryRequest, counter: TokenCounter): string {
  const turns = messages.flatMap(turnsOf);
  const newestFirst = turns.toReversed();
  const byRank = ['User', 'Agent'].flatMap((who) => newestFirst.filter(({ speaker }) => speaker === who));

  const grown: Turn[] = [];
  let room = maxTokens;
  for (let round = 0; round < MAX_SENTENCES; round++) {
    for (const turn of byRank) {
      if (turn.kept !== round || round >= turn.sentences.length) continue;
      const sentence = turn.sentences[round];
      const tokens = counter.count(round === 0 ? `${turn.speaker}: ${sentence}\n` : ` ${sentence}`);
      if (tokens > room) continue;
      room -= tokens;
      turn.kept++;
      grown.push(turn);
    }
  }
  // Sentences were counted one by one, and the whole text may count slightly higher.
  while (grown.length > 0 && counter.count(render(turns)) > maxTokens) grown.splice(-1)[0].kept--;
  return render(turns);
}

const render = (turns: Turn[]): string =>
  turns
    .filter(({ kept }) => kept > 0)
    .map(({ speaker, sentences, kept }) => `${speaker}: ${sentences.slice(0, kept).join(' ')}`)
    .join('\n');

function turnsOf(message: Message): Turn[] {
  if (message.role === 'tool' || isReminder(message)) return [];
  if (message.role === 'assistant') {
    const calls = message.calls.map((call) => `Called ${callLabel(call.tool, call.arguments)}.`);
    return [{ speaker: 'Agent', sentences: [...sentencesOf(message.text), ...calls], kept: 0 }];
  }
  // An earlier summary of ours is its turns again, so that they compete on equal terms.
  const earlier = isSummary(message) ? [...message.text.matchAll(/^(User|Agent): (.*)$/gm)] : [];
  const spoken = earlier.length > 0 ? earlier : [['', 'User', message.text]];
  return spoken.map(([, speaker, text]) => ({ speaker, sentences: sentencesOf(text), kept: 0 }));
}

const sentencesOf = (text: string): string[] =>
  text
    .split(/\n|(?<=[.!?]) (?=\S)/)
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence))
    // The names of attached files go first, since nothing else says which files there are.
    .sort((a, b) => Number(b.startsWith('Attached: [')) - Number(a.startsWith('Attached: [')))
    .slice(0, MAX_SENTENCES)
    .map((sentence) => oneLine(sentence, SENTENCE_LENGTH));
