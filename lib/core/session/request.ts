import type { Seal, ToolDefinition } from './blocks';

export interface ToolCall {
  id: string;
  tool: string;
  /** JSON, as the model wrote it. It may not parse. */
  arguments: string;
  seal?: Seal;
}

/** A call in a model's response. The loop gives it an id if it has none. */
export type ResponseCall = Omit<ToolCall, 'id'> & { id?: string };

export interface Reasoning {
  text: string;
  seal?: Seal;
}

export type Message =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: ToolCall[]; reasoning?: Reasoning[] }
  | { role: 'tool'; callId: string; tool: string; text: string; failed: boolean };

/** The most tokens that a response may have, reasoning included, under the run's caps on tokens and cost. */
export interface OutputLimit {
  maxOutputTokens?: number;
}

/** A window as a model gets it. Each call's result comes right after it. A summary is a user message. */
export interface ModelRequest extends OutputLimit {
  system: string;
  tools: ToolDefinition[];
  messages: Message[];
  /** It is for a small model, whose choice of calls is narrowed if it is guided. */
  isSmall?: true;
  /** The task cannot be done without a tool, and none has been called. Only a guided model is held to this. */
  mustCall?: true;
}

/** Notes that the agent wrote itself, with a context tool. */
export const isOwnNotes = ({ role, text }: Message): boolean =>
  role === 'user' && text.startsWith('Your notes from step');

export const isSummary = (message: Message): boolean =>
  isOwnNotes(message) || (message.role === 'user' && message.text.startsWith('Summary of steps'));

/** A message from the harness, though its role is `user`. */
export const isReminder = ({ role, text }: Message): boolean =>
  role === 'user' && /^\[(Reminder|Context)\] /.test(text);
