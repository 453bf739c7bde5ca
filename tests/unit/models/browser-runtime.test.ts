import { beforeEach, expect, it, vi } from 'vitest';
import { chatRuntime } from '@/lib/hosts/workers/engine/chat-runtime';
import { loadGguf } from '@/lib/hosts/workers/engine/llama-runtime';

const runtime = vi.hoisted(() => ({ crashesOnGpu: false, calls: [] as string[] }));

vi.mock('@/lib/storage/browser/model-files', () => ({ openModelFile: async () => new Blob(['GGUF']) }));
vi.mock('@wllama/wllama', () => ({
  Wllama: class {
    constructor(
      _paths,
      private readonly config,
    ) {}
    setCompat = () => undefined;
    exit = async () => undefined;
    isSupportWebGPU = () => true;
    getChatTemplate = () => 'template';
    getLoadedContextInfo = () => ({ n_vocab: 100 });
    createChatCompletion = async () => void runtime.calls.push('complete');

    loadModel(_files, { n_gpu_layers }) {
      const device = n_gpu_layers === 0 ? 'cpu' : 'gpu';
      runtime.calls.push(device);
      if (device === 'cpu' || !runtime.crashesOnGpu) return new Promise((resolve) => setTimeout(resolve));
      // As in wllama, an error in the worker is only logged, and the load never ends.
      this.config.logger.warn('failed to allocate a buffer');
      this.config.logger.error(new Event('error'));
      return new Promise(() => undefined);
    }
  },
}));

beforeEach(() => {
  vi.stubGlobal('location', { href: 'http://localhost/' });
  Object.assign(runtime, { crashesOnGpu: false, calls: [] });
});

it('loads on the processor after a crash on the graphics card, and does not blame later faults on that crash', async () => {
  runtime.crashesOnGpu = true;
  const { log } = await loadGguf(new Blob(), {});
  expect(runtime.calls).toEqual(['gpu', 'cpu']);
  expect(log.explain(new Error('bad grammar'))).toContain('bad grammar');
});

it('starts no load if the run is stopped while the runtime is fetched', async () => {
  const stop = new AbortController();
  const loading = loadGguf(new Blob(), {}, stop.signal);
  stop.abort(new Error('stopped'));
  await expect(loading).rejects.toThrow('stopped');
  expect(runtime.calls).toEqual([]);
});

it('says that each request has begun, before the runtime reports anything', async () => {
  const chat = chatRuntime('model', (label) => runtime.calls.push(label));
  const request = { messages: [{ role: 'user' as const, content: 'Hello.' }] };
  await chat.complete(request, () => undefined);
  await chat.complete(request, () => undefined);
  const step = ['The model is starting to read', 'complete'];
  expect(runtime.calls).toEqual(['Loading the model', 'gpu', ...step, ...step]);
});
