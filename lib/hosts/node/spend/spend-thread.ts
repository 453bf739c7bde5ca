import { parentPort } from 'node:worker_threads';
import { readGroup } from './read-group';
import type { FileOnDisk } from './walk';

// The next group is sent before this one is done, so that the thread never waits for work.
let queue = Promise.resolve();
parentPort!.on('message', (files: FileOnDisk[]) => {
  queue = queue.then(async () => {
    const result = await readGroup(files);
    parentPort!.postMessage(result, [result.json.buffer as ArrayBuffer]);
  });
});
