import type { Result } from './formats';
import type { Call, View } from './view';

export interface Move extends Call {
  /** The sentence said with the call. It must be unique in a skill, because repeats of it count as retries. */
  why: string;
}

/**
 * A generator that yields tool calls and receives their results. It is run from the start at every step: a call
 * whose result is in the window gets that result, and the first call that has none is the one that the step makes.
 */
export type Work<Outcome> = Generator<Move, Outcome, Result>;

export interface WorthKeeping {
  /** Whether a line of a message or result must be kept word for word. */
  isNeeded?(line: string): boolean;
  /** All that the skill knows so far, in lines that it can read back from anywhere in a window. */
  state?: string;
}

export interface Skill {
  suits(view: View): boolean;
  /** Loads any code that `answer` will need, since that cannot wait for anything but a tool. */
  prepare?(view: View): Promise<void>;
  answer(view: View): Work<string>;
  /** What to keep when the window is tidied. The agent's own findings and its handles are always kept. */
  worthKeeping?(view: View): WorthKeeping;
}

export const NO_RULE = 'I follow rules, and have none for that question.';

/** Ends a skill's work. Its message is the answer. */
export class DeadEnd extends Error {}
