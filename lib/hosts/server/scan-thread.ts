// One scan for the spend page. Walking folders and reading the cache would hold up the server's own thread.

import { createHash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import type { ScanLine } from '../../analysis/spend/view/served';
import { messageOf } from '../../core/text/errors';
import { scan } from '../node/spend/scan';

/** A piece of the answer, or the paths that it names, each with its hash. */
export type ScanMessage = Uint8Array | [hash: string, path: string][];

const post = (message: ScanMessage): void => parentPort!.postMessage(message);
const write = (line: ScanLine): void => post(new TextEncoder().encode(`${JSON.stringify(line)}\n`));

const controller = new AbortController();
parentPort!.once('message', () => controller.abort()).unref();

let percent = 0;
function onProgress(share: number): void {
  if (Math.floor(share * 100) > percent) write({ share });
  percent = Math.floor(share * 100);
}

try {
  const { summaries, skipped } = await scan([], { signal: controller.signal, onProgress });
  const paths = summaries.flatMap(({ source }) => ('files' in source ? source.files : []));
  post(paths.map((path) => [createHash('sha256').update(path).digest('hex'), path]));
  for (const summary of summaries) write({ summary });
  write({ skipped });
} catch (error) {
  write({ error: messageOf(error) });
}
