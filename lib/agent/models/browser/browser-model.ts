// A model that runs in the browser. Its runtime is llama.cpp's server without the socket, so it is a connected model
// with a `fetch` of its own, and its requests are built, logged and shown as any other's are.
import { z } from 'zod';
import { formatRate } from '../../../core/session/speed';
import { messageOf } from '../../../core/text/errors';
import { plural } from '../../../core/text/format';
import type { Model } from '../../model';
import { ModelFault } from '../../model-fault';
import { ConnectedModel } from '../connect-model';
import { IN_BROWSER } from '../connection';
import { Secrets } from '../secrets';

const ADVICE = 'That is all that a model gets in the browser. One on a server can have more.';

/** The other fields of the API go through as they are. */
interface ChatRequest {
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[];
}

/** A call that fails throws an error that is written for the user. */
export interface ChatRuntime {
  /** Loads the model if need be, and gives the size of its context window. */
  windowTokens(signal?: AbortSignal): Promise<number>;
  /** Takes a request of the Chat Completions API, and streams its response. */
  complete(request: ChatRequest, onChunk: (chunk: object) => void, signal?: AbortSignal): Promise<void>;
}

/** What the model is doing now. */
export interface ModelProgress {
  label: string;
  detail: string;
  share?: number;
}

type ProgressListener = (progress: ModelProgress) => void;

export function browserModel(name: string, runtime: ChatRuntime, onProgress?: ProgressListener): Model {
  return new ConnectedModel(name, 'openai-compatible', {
    endpoint: { baseUrl: IN_BROWSER, query: '', shownUrl: name, apiKey: '', secrets: new Secrets([]) },
    fetch: fetchFrom(runtime, onProgress),
    // No model that fits in a browser is large. Its reasoning is switched off, so a schema can guide it.
    traits: async (signal) => ({
      window: { tokens: await runtime.windowTokens(signal), advice: ADVICE },
      isSmall: true,
      isGuided: true,
    }),
  });
}

/** These only add figures to the stream. */
const WITH_PROGRESS = { return_progress: true, timings_per_token: true };

function fetchFrom(runtime: ChatRuntime, onProgress?: ProgressListener): typeof fetch {
  return async (_url, init) => {
    const request = { ...JSON.parse(String(init?.body)), ...WITH_PROGRESS };
    const events = new ReadableStream<string>({
      start(stream) {
        function pass(chunk: object): void {
          const progress = progressIn(chunk);
          if (progress) onProgress?.(progress);
          stream.enqueue(`data: ${JSON.stringify(chunk)}\n\n`);
        }
        runtime
          .complete(request, pass, init?.signal ?? undefined)
          .then(() => stream.close())
          // Any other error would be taken for a broken connection, and the call tried again.
          .catch((error: unknown) =>
            stream.error(error instanceof ModelFault ? error : new ModelFault('other', messageOf(error))),
          );
      },
    });
    return new Response(events.pipeThrough(new TextEncoderStream()));
  };
}

const figuresSchema = z.object({
  prompt_progress: z.object({ total: z.number(), cache: z.number(), processed: z.number() }).optional(),
  timings: z.object({ predicted_n: z.number(), predicted_per_second: z.number() }).optional(),
});

/** The first few tokens say little about the speed, and the page needs no word of each later one. */
const TOKENS_PER_REPORT = 4;

function progressIn(chunk: object): ModelProgress | undefined {
  const { prompt_progress: read, timings } = figuresSchema.safeParse(chunk).data ?? {};
  if (read) {
    const unread = read.total - read.cache;
    const share = (read.processed - read.cache) / (unread || 1);
    return { label: 'The model is reading', detail: plural(unread, 'new token'), share };
  }
  if (!timings?.predicted_n || timings.predicted_n % TOKENS_PER_REPORT !== 0) return undefined;
  return { label: 'The model is writing', detail: formatRate(timings.predicted_per_second) };
}
