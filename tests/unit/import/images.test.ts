import { expect, test } from 'vitest';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { storedBytes } from '@/lib/core/payload/payload-text';
import { readSessionFile, writeSessionFile } from '@/lib/core/session/session-file';
import { chain, prompt, reply, result, use } from './claude-lines';
import { fileOf, jsonl, open } from './open';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

async function imported(part: object) {
  const lines = chain(prompt('Go'), reply('m', use('t')), result('t', [part]));
  const { session, contents } = await open(fileOf('a', jsonl(lines)));
  return { session, contents, image: session.main.window.at(-1)!.block.opaque![0] };
}

test.each([
  { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } },
  { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG}` } },
  { inlineData: { mimeType: 'image/png', data: PNG.replace(/.{40}/g, '$&\n') } },
])('an image stays out of the log, and travels in a session file: %#', async (part) => {
  const { session, contents, image } = await imported(part);
  expect(JSON.stringify(session.events)).not.toContain(PNG.slice(0, 20));

  const store = new MemoryPayloadStore();
  await readSessionFile(writeSessionFile(session.events, contents.store), store);
  const chunks = [];
  for await (const chunk of storedBytes(store, image.content?.type === 'stored' ? image.content.payload : ''))
    chunks.push(chunk);
  expect(Buffer.concat(chunks).toString('base64')).toBe(PNG);
});

test.each(['https://example.com/a.png', `${PNG.slice(0, 30)}… cut`, btoa('<svg onload="alert(1)"/>')])(
  'an image that is only named, damaged or not a bitmap keeps just its size: %s',
  async (data) => {
    const { image } = await imported({ type: 'image', source: { data } });
    expect(image).toEqual({ type: 'image', bytes: expect.any(Number) });
  },
);
