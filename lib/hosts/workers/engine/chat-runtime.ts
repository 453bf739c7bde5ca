// Keeps one chat model loaded for all of this tab's runs, so that they share its memory and its prompt cache.
import { ModelFault } from '../../../agent/model-fault';
import type { ChatRuntime } from '../../../agent/models/browser/browser-model';
import { untilAborted } from '../../../agent/stop';
import { InputError } from '../../../core/text/errors';
import { openModelFile } from '../../../storage/browser/model-files';
import { loadGguf, type LoadedGguf } from './llama-runtime';
import type { RuntimeLog } from './runtime-log';

/** For the catalogue's models, a window this large takes about 1 GB of memory. */
const WINDOW_TOKENS = 8192;
/** The runtime reports progress, and notices a stop, only between batches. */
const BATCH_TOKENS = 128;
/**
 * llama.cpp keeps a copy of each conversation that it leaves, at over 100 kB a token, and wllama cannot switch that off.
 * So once it holds this much, the model is loaded afresh.
 */
const MOST_LEFT_CHARACTERS = 10_000;
/** After this, the model's memory is given back. */
const IDLE_MS = 600_000;

const GONE = 'The model is no longer in this browser. Choose it again to download it, or add it in Settings.';
const NOT_FOR_CHAT =
  'This model file has no chat template, so it cannot hold a conversation. Choose an "instruct" or "chat" model.';

interface Loaded extends LoadedGguf {
  id: string;
  /** The text of the last request, and the length of all those that it does not continue. */
  lastText: string;
  leftCharacters: number;
}

let loaded: Loaded | undefined;
let queue: Promise<unknown> = Promise.resolve();
let idleTimer: ReturnType<typeof setTimeout> | undefined;

export function chatRuntime(id: string, onStage: (label: string) => void): ChatRuntime {
  async function load(signal?: AbortSignal): Promise<Loaded> {
    if (loaded?.id === id) return loaded;
    await unload();
    onStage('Loading the model');
    const file = await openModelFile(id);
    if (!file) throw new InputError(GONE);
    loaded = { id, lastText: '', leftCharacters: 0, ...(await loadGguf(file, CHAT_SETTINGS, signal)) };
    if (loaded.wllama.getChatTemplate()) return loaded;
    await unload();
    throw new InputError(NOT_FOR_CHAT);
  }

  let windowTokens: number | undefined;
  return {
    async windowTokens(signal) {
      return (windowTokens ??= await inTurn(signal, async () => {
        const { n_ctx: given, n_ctx_train: trained } = (await load(signal)).wllama.getLoadedContextInfo();
        return Math.min(given, trained);
      }));
    },
    complete: (request, onData, abortSignal) =>
      inTurn(abortSignal, async () => {
        const text = request.messages.map(({ content }) => content).join('\n');
        if (loaded && !text.startsWith(loaded.lastText)) loaded.leftCharacters += loaded.lastText.length;
        if (loaded && loaded.leftCharacters > MOST_LEFT_CHARACTERS) await unload();
        const { wllama, log } = Object.assign(await load(abortSignal), { lastText: text });
        // The runtime's first report comes only after a batch or two, which can take a slow processor a minute.
        onStage('The model is starting to read');
        const writing = wllama.createChatCompletion({
          ...request,
          stream: true,
          onData,
          abortSignal,
        });
        await Promise.race([writing, log.crashed]).catch(async (error: unknown) => {
          abortSignal?.throwIfAborted();
          throw await faultOf(error, log);
        });
      }),
  };
}

/** A model that reasons first would keep a laptop busy for minutes before each call. */
export const CHAT_SETTINGS = { n_ctx: WINDOW_TOKENS, n_batch: BATCH_TOKENS, jinja: true, reasoning: false };

/** The runtime serves one request at a time. A caller that stops waits for none of them. */
function inTurn<Result>(signal: AbortSignal | undefined, work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(() => {
    signal?.throwIfAborted();
    clearTimeout(idleTimer);
    return work().finally(() => (idleTimer = setTimeout(() => void unload(), IDLE_MS)));
  });
  queue = result.catch(() => undefined);
  return untilAborted(result, signal);
}

async function unload(): Promise<void> {
  const last = loaded;
  loaded = undefined;
  await last?.wllama.exit();
}

async function faultOf(error: unknown, log: RuntimeLog): Promise<ModelFault> {
  if (error instanceof Error && /context size/.test(error.message))
    return new ModelFault('context', `The request is too long for the model: ${error.message}.`);
  // After a crash the runtime cannot be used again, so the next run starts a new one.
  await unload();
  return new ModelFault('other', log.explain(error));
}
