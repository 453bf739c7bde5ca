// This computer's sessions, for the spend page. A request can reach only the files that a scan has found.

import { once } from 'node:events';
import { open } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { Worker } from 'node:worker_threads';
import { SCAN_PATH, scannedFilePath, SPEND_ROOT } from '../../analysis/spend/view/served';
import { admit } from './admit';
import { reply, type Route } from './http-server';
import type { ScanMessage } from './scan-thread';

/** `home` is the folder of the store. By default, the user's. */
export function spendRoute(home?: string): Route {
  /** Each file's path, by its address. */
  const found = new Map<string, string>();

  async function sendScan(response: ServerResponse): Promise<void> {
    const env = { ...process.env, ...(home && { SPILLWAY_HOME: home }) };
    const worker = new Worker(new URL('./scan-thread.js', import.meta.url), { env, execArgv: [] });
    response.setHeader('Content-Type', 'application/x-ndjson');
    // Asked to stop and not terminated, since it may be writing the cache.
    response.once('close', () => worker.postMessage('stop'));
    worker.on('message', (message: ScanMessage) => {
      if (!Array.isArray(message)) return void response.write(message);
      for (const [hash, path] of message) found.set(scannedFilePath(hash), path);
    });
    await once(worker, 'exit');
    response.end();
  }

  return async (request, response) => {
    const { url = '' } = request;
    if (!url.startsWith(SPEND_ROOT)) return false;
    if (await admit(request, response))
      await (url === SCAN_PATH ? sendScan(response) : sendFile(response, found.get(url)));
    return true;
  };
}

async function sendFile(response: ServerResponse, path?: string): Promise<void> {
  const file = path && (await open(path).catch(() => undefined));
  if (!file) {
    return reply(
      response,
      404,
      'The file has gone, or the server was restarted. Go back to the spend page, and press “Read again”.',
    );
  }
  await pipeline(file.createReadStream(), response.setHeader('Content-Type', 'application/octet-stream'));
}
