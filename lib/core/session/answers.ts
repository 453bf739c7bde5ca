import type { Session } from './session';
import { actionsOf, type PlacedBlock, type Thread } from './thread';

/** The text of each response that was complete and called no tool. */
export function answerBlocks(thread: Thread): PlacedBlock[] {
  const actions = actionsOf(thread);
  const stepsWithCalls = new Set(
    actions.filter(({ block }) => block.kind === 'call' && !block.estimated).map(({ from }) => from),
  );
  return actions.filter(
    ({ block, from }) => block.kind === 'assistant' && !block.unfinished && !stepsWithCalls.has(from),
  );
}

/** How a reply opens when the question is beyond the agent. */
export const CANNOT_ANSWER = "I can't answer that";

export const isRefusal = ({ block }: PlacedBlock): boolean => block.label.startsWith(CANNOT_ANSWER);

const LONGEST_QUESTION_TOKENS = 1000;

export interface Exchange {
  question?: PlacedBlock;
  answer: PlacedBlock;
  /** The question is a long document from a scenario, and the answer only confirms that it arrived. */
  isAcknowledgement: boolean;
}

/** Each answer, with the message that it replies to. */
export function exchangesOf(session: Session, thread: Thread): Exchange[] {
  const messages = actionsOf(thread).filter(
    ({ block }) => block.kind === 'user' && !block.reminder && !block.memory,
  );
  const isInput = ({ block }: PlacedBlock): boolean =>
    session.start.origin.type === 'scenario' &&
    !block.pinned &&
    !block.followUp &&
    block.tokens > LONGEST_QUESTION_TOKENS;
  return answerBlocks(thread).map((answer) => {
    const question = messages.findLast(({ from }) => from < answer.from);
    return { question, answer, isAcknowledgement: question !== undefined && isInput(question) };
  });
}
