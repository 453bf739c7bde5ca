import type { Summariser } from '../core/policy/summariser';
import type { Sent, Usage } from '../core/session/events';
import type { ModelRequest, Reasoning, ResponseCall } from '../core/session/request';

export interface ModelResponse {
  reasoning?: Reasoning[];
  text: string;
  /** If there are no calls, `text` is the answer. */
  calls: ResponseCall[];
  usage?: Usage;
  /** How the request was sent, if it went to a server. */
  sent?: Sent;
  /** A sentence on why the response is incomplete. It then has no calls, and its text is not an answer. */
  unfinished?: string;
}

export const STOPPED_AT_LIMIT = "The response stopped at the model's limit, before its end.";

export type TextListener = (delta: string, kind: 'assistant' | 'reasoning') => void;

/** The context window that a server gives a model, in the model's own tokens. */
export interface ServerWindow {
  tokens: number;
  /** How to enlarge it, as a sentence. */
  advice: string;
}

/** A model sees its request and nothing else. A call that fails throws a `ModelFault`. */
export interface Model extends Summariser {
  readonly id: string;
  /** It is on a server, and takes real time: caches expire by the real clock, even in a scenario. */
  readonly isConnected?: boolean;
  /** The server's URL, which decides the price. It may hold a secret, so it is never logged. */
  readonly baseUrl?: string;
  /** It runs at a large provider, which refuses a request that is too long instead of cutting it. */
  readonly isHosted?: boolean;
  /** Asks the server for the size of the context window, if it has a way to say. The answer is cached. */
  serverWindow?(signal?: AbortSignal): Promise<ServerWindow | undefined>;
  /** Whether it has so few parameters that it needs the help in small-model.ts. */
  isSmall?(signal?: AbortSignal): Promise<boolean>;
  respond(request: ModelRequest, signal?: AbortSignal, onText?: TextListener): Promise<ModelResponse>;
}
