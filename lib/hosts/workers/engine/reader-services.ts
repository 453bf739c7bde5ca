import { connectEmbedder, type EmbeddingsSource } from '../../../agent/embedder';
import { WorkerSandbox } from '../../../core/retrieval/sandbox/worker-sandbox';
import type { Embeddings } from '../../../core/retrieval/search/embeddings';
import type { WorkDone } from '../protocol';
import { storage } from './host';

/** All sessions share one sandbox, so that at most one payload's table is in memory. */
export const sandbox = new WorkerSandbox((onCrash) => {
  const worker = new Worker(new URL('../sandbox.worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('error', (event) => {
    // Otherwise the error would reach the page, and look like a crash of the engine's worker.
    event.preventDefault();
    onCrash(event.message || 'it could not be loaded');
  });
  return { send: (port) => worker.postMessage(port, [port]), terminate: () => worker.terminate() };
});

export async function embeddingsFor(
  source: EmbeddingsSource | undefined,
  onProgress?: (progress: WorkDone) => void,
): Promise<Embeddings | undefined> {
  if (!source) return undefined;
  const { vectors } = await storage();
  if (!('file' in source)) return { embedder: await connectEmbedder(source), vectors };
  const { browserEmbedder, BROWSER_PACE } = await import('./browser-embedder');
  return {
    embedder: browserEmbedder(source),
    vectors,
    pace: BROWSER_PACE,
    onProgress: (share) => onProgress?.({ label: 'Reading passages for their meaning', share }),
  };
}
