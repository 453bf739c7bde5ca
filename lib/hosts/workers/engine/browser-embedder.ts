import type { BrowserEmbeddings } from '../../../agent/embedder';
import { IN_BROWSER } from '../../../agent/models/connection';
import { untilAborted } from '../../../agent/stop';
import type { Embedder } from '../../../core/retrieval/search/embeddings';
import { InputError, messageOf } from '../../../core/text/errors';
import { openModelFile } from '../../../storage/browser/model-files';
import { loadGguf, type LoadedGguf } from './llama-runtime';

/** The window of the usual small models. A passage of English takes about a fifth of it. */
const WINDOW_TOKENS = 512;
/** A text is read in one batch. How its tokens are pooled into a vector is left to the file. */
const SETTINGS = { embeddings: true, n_ctx: WINDOW_TOKENS, n_batch: WINDOW_TOKENS, n_ubatch: WINDOW_TOKENS };
const TOO_LONG = /too large to process|larger than the max context|exceeds the available context/;

/** WebAssembly embeds only a few passages a second. A cancel loses at most one call's work. */
export const BROWSER_PACE = { perSearch: 128, perCall: 4 };

interface Loaded extends LoadedGguf {
  file: string;
}

let loaded: Loaded | undefined;
/** The runtime takes one call at a time, and sessions that run side by side share it. */
let queue: Promise<unknown> = Promise.resolve();

/** An embeddings model that runs in this browser. It is loaded by the first search, and stays loaded. */
export function browserEmbedder(source: BrowserEmbeddings): Embedder {
  return {
    // A file's id stands for its exact bytes.
    id: `${IN_BROWSER} ${source.file}`,
    model: { id: source.model, baseUrl: IN_BROWSER },
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        signal?.throwIfAborted();
        const turn = queue.then(() => vectorOf(text, source));
        queue = turn.catch(() => undefined);
        vectors.push(await untilAborted(turn, signal));
      }
      return vectors;
    },
  };
}

async function vectorOf(text: string, source: BrowserEmbeddings): Promise<Float32Array> {
  const { wllama, log } = await load(source);
  try {
    const { data } = await Promise.race([wllama.createEmbedding({ input: text }), log.crashed]);
    return Float32Array.from(data[0].embedding as number[]);
  } catch (error) {
    // Chinese or a row of symbols can take more tokens than the window holds. Its start then stands for it.
    if (TOO_LONG.test(messageOf(error)) && text.length > 1)
      return vectorOf(text.slice(0, text.length * 0.75).toWellFormed(), source);
    await unload();
    throw new InputError(log.explain(error));
  }
}

async function load({ file, model }: BrowserEmbeddings): Promise<Loaded> {
  if (loaded?.file === file) return loaded;
  await unload();
  const blob = await openModelFile(file);
  if (!blob) throw new InputError(`${model} is no longer in this browser. Add it again in Settings.`);
  return (loaded = { file, ...(await loadGguf(blob, SETTINGS)) });
}

async function unload(): Promise<void> {
  await loaded?.wllama.exit();
  loaded = undefined;
}
