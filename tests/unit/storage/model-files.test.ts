import 'fake-indexeddb/auto';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CATALOGUE, type CatalogueModel } from '@/lib/agent/models/browser/catalogue';
import { copyModel } from '@/lib/storage/browser/model-copy';
import { downloadModel } from '@/lib/storage/browser/model-download';
import { deleteModelFile, listModelFiles, openModelFile } from '@/lib/storage/browser/model-files';
import { PART_BYTES } from '@/lib/storage/browser/model-transfer';
import { browserStorage } from '@/lib/storage/browser/storage';
import { CHAT, EMBEDDINGS, ggufFile, sha256, startModelHost } from '@/tests/support/model-host';

const FILE = ggufFile(EMBEDDINGS, 2 * PART_BYTES + 500_000);
const HELD = PART_BYTES + 300_000;
const CHECKSUM = sha256(FILE);

let host: Awaited<ReturnType<typeof startModelHost>>;
let model: CatalogueModel;
beforeEach(async () => {
  host = await startModelHost(FILE);
  const facts = { name: 'Tiny', about: '', licence: '', bytes: FILE.length, sha256: CHECKSUM };
  model = { id: 'tiny', kind: 'embeddings', source: host.url, ...facts };
});
afterEach(async () => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  await host.close();
  for (const { id } of await listModelFiles()) await deleteModelFile(id);
});

const quietly = { signal: new AbortController().signal, onProgress() {} };
const download = () => downloadModel(model, quietly);
const received = async () => (await listModelFiles()).map((file) => file.received);

async function expectWhole(id = model.id) {
  expect(sha256(new Uint8Array(await (await openModelFile(id)).arrayBuffer()))).toBe(CHECKSUM);
}

/** Starts a download, and waits until it has all that the server sends before it goes silent. */
async function heldDownload() {
  host.holdAt = HELD;
  const controller = new AbortController();
  let outcome: Promise<Error | void>;
  await new Promise<void>((arrived) => {
    const onProgress = ({ done }) => done === HELD && arrived();
    outcome = downloadModel(model, { signal: controller.signal, onProgress }).catch((error) => error);
  });
  return { outcome, cancel: () => (controller.abort(), outcome) };
}

function failOnPart(offset: number) {
  const { put } = IDBObjectStore.prototype;
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (value, key) {
    if (Array.isArray(key) && (key[1] as number) >= offset) throw new DOMException('', 'QuotaExceededError');
    return put.call(this, value, key);
  });
}

describe('a download', () => {
  it('is fetched once, outlasts a sweep, and can be deleted', async () => {
    await download();
    await download();
    expect(host.ranges).toEqual([undefined]);
    await browserStorage().sweep();
    await expectWhole();
    await deleteModelFile(model.id);
    expect([await openModelFile(model.id), await received()]).toEqual([undefined, []]);
  });

  it('keeps every byte at a cancel, cannot be opened yet, and asks only for the rest', async () => {
    expect(await (await heldDownload()).cancel()).toMatchObject({ name: 'AbortError' });
    expect([await openModelFile(model.id), await received()]).toEqual([undefined, [HELD]]);
    await download();
    expect(host.ranges).toEqual([undefined, `bytes=${HELD}-`]);
    await expectWhole();
  });

  it('says how far it came when the connection breaks, and resumes', async () => {
    const { outcome } = await heldDownload();
    host.cut();
    expect(String(await outcome)).toContain('stopped after 4.5 MB of 8.9 MB');
    await download();
    await expectWhole();
  });

  it('starts again where the server ignores the range', async () => {
    await (await heldDownload()).cancel();
    host.ignoresRanges = true;
    await download();
    await expectWhole();
  });

  it.each([
    ['other bytes', Buffer.from(FILE).fill(7, FILE.length - 1), 'its checksum differs'],
    ['another size', FILE.subarray(0, -1), 'its size differs'],
    ['less than is stored', FILE.subarray(0, 1000), 'it is smaller'],
  ])('drops what it has if the file now has %s', async (_, file, why) => {
    await (await heldDownload()).cancel();
    host.file = file;
    await expect(download()).rejects.toThrow(why);
    expect(await received()).toEqual([]);
  });

  it('refuses more than the size that the user agreed to', async () => {
    host.file = Buffer.concat([FILE, FILE]);
    await expect(download()).rejects.toThrow('it is larger');
    expect(await received()).toEqual([]);
  });

  it.each([
    ['a sign-in page', 200, 'text/html; charset=utf-8', 'may want you to sign in'],
    ['a page that hides its type', 200, 'application/octet-stream', 'is not a model file'],
    ['an error page', 503, 'text/html', 'answered with error 503'],
  ])('names %s, and keeps what it had', async (_, status, type, why) => {
    await (await heldDownload()).cancel();
    host.intercept = (response) => response.writeHead(status, { 'content-type': type }).end('<h1>Hello</h1>');
    await expect(download()).rejects.toThrow(why);
    expect(await received()).toEqual([HELD]);
  });

  it('names a server that cannot be reached, and stores nothing', async () => {
    host.intercept = (response) => response.destroy();
    await expect(download()).rejects.toThrow('could not be reached');
    expect(await received()).toEqual([]);
  });

  it('asks for nothing if the room is too small', async () => {
    vi.stubGlobal('navigator', { storage: { estimate: async () => ({ quota: 9e6, usage: 7e6 }) } });
    await expect(download()).rejects.toThrow('Tiny needs 8.9 MB, and the browser has only 2 MB left');
    expect(host.ranges).toEqual([]);
  });

  it('says when the disk fills up, and resumes once there is room', async () => {
    failOnPart(PART_BYTES);
    await expect(download()).rejects.toThrow('storage is full. Delete models');
    vi.restoreAllMocks();
    await download();
    expect(host.ranges[1]).toMatch(/^bytes=4\d{6}-$/);
    await expectWhole();
  });

  it('passes to a second tab, and the first can then change nothing', async () => {
    const { outcome } = await heldDownload();
    await download();
    host.release();
    expect(String(await outcome)).toContain('Another tab has taken over');
    await expectWhole();
  });

  it('does not bring back a file that another tab deleted', async () => {
    const { outcome } = await heldDownload();
    await deleteModelFile(model.id);
    host.release();
    expect(String(await outcome)).toContain('deleted in another tab');
    expect(await received()).toEqual([]);
  });
});

describe('a file from disk', () => {
  const copy = (bytes: BlobPart, kind: 'chat' | 'embeddings', name = 'Mine.GGUF') =>
    copyModel({ name, blob: new Blob([bytes]) }, kind, quietly);

  it('has its own name, and an id that follows its bytes', async () => {
    const id = await copy(FILE, 'embeddings');
    await expectWhole(id);
    expect(await copy(FILE, 'embeddings', 'Mine (1).gguf')).toBe(id);
    expect(await copy(ggufFile(CHAT), 'chat')).not.toBe(id);
    expect((await listModelFiles()).map(({ name }) => name)).toEqual(['Mine', 'Mine']);
  });

  it("stands for the catalogue's download if it is the same file, whatever its name", async () => {
    await (await heldDownload()).cancel();
    vi.spyOn(CATALOGUE, 'find').mockImplementation((matches) => [model].find(matches));
    expect(await copy(FILE, 'embeddings')).toBe(model.id);
    await expectWhole();
  });

  it('leaves nothing behind when the disk fills up', async () => {
    failOnPart(PART_BYTES);
    await expect(copy(FILE, 'embeddings')).rejects.toThrow('storage is full');
    expect(await received()).toEqual([]);
  });

  it.each([
    ['chat', '', 'It is empty'],
    ['chat', 'PK\x03\x04', 'unpack it first'],
    ['chat', '\ufeff\n<!doctype html>', 'a web page'],
    ['chat', 'version https://git-lfs.github.com/spec/v1\n', 'Download the file itself'],
    ['chat', '\x10\0\0\0\0\0\0\0{"weights": []}', 'safetensors and ONNX'],
    ['chat', ggufFile(CHAT).subarray(0, 60), 'cut short'],
    ['chat', ggufFile(CHAT).subarray(0, 2096), 'cut short: its last 2 kB is missing'],
    ['chat', ggufFile(CHAT).subarray(0, -1), 'cut short'],
    ['chat', ggufFile({ ...CHAT, 'split.count': 3 }), 'split over several files'],
    ['chat', ggufFile({ ...CHAT, 'llama.pooling_type': 3 }), 'is an embeddings model'],
    ['chat', ggufFile({ 'general.architecture': 'clip' }), 'no chat template'],
    ['embeddings', ggufFile(CHAT), 'is a chat model'],
    ['embeddings', ggufFile({ ...EMBEDDINGS, 'bert.pooling_type': 4 }), 'is not an embeddings model'],
  ] as const)('is refused for %s with a reason (%#)', async (kind, bytes, why) => {
    await expect(copy(bytes, kind)).rejects.toThrow(why);
    expect(await received()).toEqual([]);
  });
});
