import type { Embedder } from '../core/retrieval/search/embeddings';
import { InputError, messageOf } from '../core/text/errors';
import { plural } from '../core/text/format';

/** A local server may have to load its model first. */
const TIMEOUT_SECONDS = 120;

export interface EmbeddingsEndpoint {
  /** Such as `http://localhost:11434/v1`. */
  baseUrl: string;
  model: string;
  apiKey?: string;
  /** How to give this server a key, for when it asks for one or refuses this one. */
  keyAdvice?: string;
}

/** An embeddings model whose file is stored in the browser. */
export interface BrowserEmbeddings {
  /** The file's id. */
  file: string;
  model: string;
  baseUrl: string;
}

export type EmbeddingsSource = EmbeddingsEndpoint | BrowserEmbeddings;

/** An OpenAI-compatible `/embeddings` endpoint. Nothing is sent until the first search. */
export async function connectEmbedder(endpoint: EmbeddingsEndpoint): Promise<Embedder> {
  const { baseUrl, model, apiKey, keyAdvice } = endpoint;
  const baseURL = checkedUrl(baseUrl);
  const key = apiKey?.trim();
  const [{ APICallError, embedMany, RetryError }, { createOpenAICompatible }] = await Promise.all([
    import('ai'),
    import('@ai-sdk/openai-compatible'),
  ]);
  const embedding = createOpenAICompatible({
    name: 'embeddings',
    baseURL,
    apiKey: key,
    // A redirect would take the passages, and perhaps the key, to an address that the user never gave.
    fetch: (url, init) => fetch(url, { ...init, redirect: 'manual' }),
  }).embeddingModel(model);

  function faultOf(thrown: unknown): string {
    const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
    const status = APICallError.isInstance(error) ? error.statusCode : undefined;
    const detail = key ? messageOf(error).replaceAll(key, '[key]') : messageOf(error);
    if (status === undefined) return `could not be used (${detail})`;
    // Providers quote part of a wrong key.
    if (status === 401 || status === 403) {
      const refusal = `${key ? 'refused the key' : 'needs a key'} (${status})`;
      return keyAdvice ? `${refusal}. ${keyAdvice.replace(/\.$/, '')}` : refusal;
    }
    // A browser shows a redirect as status 0.
    if (status === 0 || (status >= 300 && status < 400))
      return 'redirects to another address, which is not followed';
    return status < 300 ? 'sent something other than vectors' : `answered ${status} (${detail})`;
  }

  return {
    id: `${baseURL} ${model}`,
    model: { id: model, baseUrl: baseURL },
    async embed(values, signal, onUsage) {
      const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
      const abortSignal = signal ? AbortSignal.any([signal, timeout]) : timeout;
      const { embeddings, usage } = await embedMany({
        model: embedding,
        values,
        abortSignal,
        maxRetries: 1,
      }).catch((error: unknown) => fail(timeout.aborted ? `took over ${TIMEOUT_SECONDS} s` : faultOf(error)));
      // It is NaN where the server reports none.
      if (usage.tokens > 0) onUsage?.(usage.tokens);
      const vectors = embeddings.filter((vector) => vector.length > 0);
      if (vectors.length !== values.length) {
        fail(`sent ${plural(vectors.length, 'vector')} for ${plural(values.length, 'text')}`);
      }
      return vectors.map((vector) => Float32Array.from(vector));
    },
  };
}

function fail(fault: string): never {
  throw new InputError(`The embeddings endpoint ${fault}.`);
}

/** The URL is stored with the vectors and may be quoted in a fault, so it must not carry a secret. */
function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new InputError(
      'The embeddings URL must look like http://localhost:11434/v1, with no password or query in it.',
    );
  }
  return url.origin + url.pathname.replace(/(\/embeddings)?\/*$/, '');
}
