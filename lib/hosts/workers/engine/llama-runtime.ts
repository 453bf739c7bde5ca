// llama.cpp in the browser, through wllama. It computes in a worker of its own: on WebGPU if there is one, and otherwise
// in WebAssembly, with several threads if the page is cross-origin isolated.
import type { CacheManager, LoadModelParams, Wllama } from '@wllama/wllama';
import { untilAborted } from '../../../agent/stop';
import { InputError } from '../../../core/text/errors';
import { RuntimeLog } from './runtime-log';

const WASM = new URL('@wllama/wllama/esm/wasm/wllama.wasm', import.meta.url);
/** A slower build for browsers that lack newer parts of WebAssembly, such as Safari. By default it comes from a CDN. */
const COMPAT_WASM = new URL('@wllama/wllama-compat/wasm/wllama.wasm', import.meta.url);
const COMPAT_SCRIPT = new URL('@wllama/wllama-compat/wasm/wllama.js', import.meta.url);

const absolute = (asset: URL): string => new URL(asset.href, location.href).href;

export interface LoadedGguf {
  wllama: Wllama;
  log: RuntimeLog;
}

/** Throws an `InputError` that says why, if the model cannot be loaded. Call `exit` to free its memory. */
export async function loadGguf(
  file: Blob,
  settings: LoadModelParams,
  signal?: AbortSignal,
): Promise<LoadedGguf> {
  const { Wllama } = await import('@wllama/wllama');
  // `exit` does nothing until wllama has a worker, so a load that began now could not be ended.
  signal?.throwIfAborted();
  // Each try has its own log, or a crash on the graphics card would end the try on the processor too.
  const log = new RuntimeLog();
  // We store the files ourselves, and wllama's own store would refuse to start on a page served over plain HTTP.
  const wllama = new Wllama({ default: absolute(WASM) }, { logger: log, cacheManager: {} as CacheManager });
  wllama.setCompat({ wasm: absolute(COMPAT_WASM), worker: absolute(COMPAT_SCRIPT) });
  try {
    const loading = wllama.loadModel([file], { n_parallel: 1, ...settings });
    await untilAborted(Promise.race([loading, log.crashed]), signal);
    // wllama does not throw when llama.cpp refuses the file.
    if (!wllama.getLoadedContextInfo().n_vocab) throw new Error('no model was loaded');
    return { wllama, log };
  } catch (error) {
    await wllama.exit();
    signal?.throwIfAborted();
    // A graphics card may have less memory than the computer, or lack something that the model needs.
    if (wllama.isSupportWebGPU() && settings.n_gpu_layers !== 0)
      return loadGguf(file, { ...settings, n_gpu_layers: 0 }, signal);
    throw new InputError(log.explain(error));
  }
}
