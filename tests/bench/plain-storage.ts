// The least that a browser could do with a session file: no checks, no counts, no screen, and one record for each entry.

import type { Page } from '@playwright/test';

const SCRIPT = `
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const opening = indexedDB.open('plain');
  opening.onupgradeneeded = () => opening.result.createObjectStore('entries');
  const entries = async (mode) => (await connected).transaction('entries', mode).objectStore('entries');
  const connected = done(opening);
  const through = (blob, stream) => new Response(blob.stream().pipeThrough(stream)).arrayBuffer();
  const text = (bytes) => new TextDecoder().decode(bytes).replace(/\\0.*/s, '');
  const names = [];

  globalThis.plain = {
    async open() {
      const file = document.querySelector('#plain').files[0];
      const tar = new Uint8Array(await through(file, new DecompressionStream('gzip')));
      const store = await entries('readwrite');
      for (let at = 0, name; (name = text(tar.subarray(at, at + 100))); ) {
        const size = parseInt(text(tar.subarray(at + 124, at + 136)), 8);
        const bytes = tar.slice(at + 512, at + 512 + size);
        if (name === 'events.jsonl') text(bytes).trimEnd().split('\\n').forEach((line) => JSON.parse(line));
        store.put(bytes, name);
        names.push(name);
        at += 512 + Math.ceil(size / 512) * 512;
      }
      await done(store.transaction);
    },
    async export() {
      const all = await done((await entries('readonly')).getAll());
      await through(new Blob(all), new CompressionStream('gzip'));
    },
    async delete() {
      const store = await entries('readwrite');
      for (const name of names) store.delete(name);
      await done(store.transaction);
    },
  };
  document.body.insertAdjacentHTML('beforeend', '<input id="plain" type="file">');
`;

export async function plainStorage(page: Page, path: string) {
  await page.evaluate(SCRIPT);
  await page.setInputFiles('#plain', path);
  return (task: string) => page.evaluate(`plain.${task}()`);
}
