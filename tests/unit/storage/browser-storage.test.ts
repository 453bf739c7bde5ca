import { deleteDB, openDB } from 'idb';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { inBulk } from '@/lib/core/payload/bulk-writes';
import { MISSING } from '@/lib/core/payload/content';
import { ingest } from '@/lib/core/payload/ingest';
import { forkLog } from '@/lib/core/session/fork';
import { Session } from '@/lib/core/session/session';
import { payloadsOf } from '@/lib/core/session/session-store';
import { browserStorage, type BrowserStorage } from '@/lib/storage/browser/storage';
import { toUtf8 } from '@/lib/core/text/strings';
import { exceedQuotaAt, freshBrowser, storedValues } from './fake-browser';
import { isIntact, longLog, put, startEvent, stepEvent, twoThreadLog, type Stored } from './sample-session';

const summary = { title: 'A run', detail: 'spillway', steps: 2, stop: null, passed: null };
let storage: BrowserStorage;
let locks: ReturnType<typeof freshBrowser>;
const isKept = ({ content }: Stored) => isIntact(storage.payloads('reader'), content.payload);

beforeEach(() => {
  locks = freshBrowser();
  storage = browserStorage();
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** Stores a long log, and runs `midway` when some of its chunks are written and it is not yet committed. */
async function putInterrupted(ownerId: string, midway: () => Promise<void>) {
  async function* source() {
    yield* [longLog('a'), longLog('b')];
    expect(await storedValues('chunks')).not.toHaveLength(0);
    await midway();
  }
  return (await ingest(storage.payloads(ownerId), source())).record.id;
}

describe('sessions', () => {
  it('are there after a reload, with their payloads and size', async () => {
    const events = await twoThreadLog(storage.payloads('a'), longLog());
    for (const event of events) await storage.append('a', [event], summary);

    const reloaded = browserStorage();
    await reloaded.sweep();
    expect(await reloaded.load('a')).toEqual(events);
    for (const id of payloadsOf(events)) expect(await isIntact(reloaded.payloads('a'), id)).toBe(true);
    const eventBytes = toUtf8(events.map((event) => `${JSON.stringify(event)}\n`).join('')).length;
    const bytes = eventBytes + longLog().length + 700 + 23 + 9 + 10;
    expect(await reloaded.list()).toEqual([{ id: 'a', savedAt: expect.any(Number), bytes, summary }]);
    expect(await reloaded.load('b')).toBeUndefined();
  });

  it('keep their order over many pages, even if appends are not awaited', async () => {
    const events = [startEvent(), ...Array.from({ length: 9999 }, (_, time) => stepEvent(time))];
    const batches = Array.from({ length: 101 }, (_, index) => events.slice(index * 100, index * 100 + 100));
    await Promise.all(batches.map((batch) => storage.append('a', batch, summary)));
    expect(await storage.load('a')).toEqual(events);
    expect((await storedValues('pages')).length).toBeLessThan(20);
  });

  it('are listed newest first, with their latest summary', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    for (const [time, id] of ['a', 'b', 'c'].entries()) {
      vi.setSystemTime(time);
      await storage.append(id, [startEvent()], summary);
    }
    vi.setSystemTime(3);
    await storage.append('b', [], { ...summary, stop: 'answered' });
    const listed = (await storage.list()).map(({ id, summary }) => `${id} ${summary.stop}`);
    expect(listed).toEqual(['b answered', 'c null', 'a null']);
  });

  it('can be replaced, which lets go of the old payloads', async () => {
    const old = await put(storage.payloads('a'), 'old');
    await storage.append('a', [startEvent(old), stepEvent(1)], summary);
    await storage.replace('a', [startEvent()], summary);
    await storage.sweep();
    expect(await storage.load('a')).toEqual([startEvent()]);
    expect(await isKept(old)).toBe(false);
  });

  it('can have their start and end revised, unless someone else has written them since', async () => {
    const events = [startEvent(), ...Array.from({ length: 3000 }, (_, time) => stepEvent(time))];
    const start = { ...startEvent(), title: 'A longer title' };
    const revision = { start, kept: 900, events: [stepEvent(-1)] };
    await storage.replace('a', events, summary, 'tab');
    expect(await storage.revise('a', revision, summary, 'tab')).toBe(true);
    const revised = [start, ...events.slice(1, 900), stepEvent(-1)];
    expect([await storage.load('a'), await storage.eventCount('a')]).toEqual([revised, 901]);
    await storage.append('whole', revised, summary);
    expect(new Set((await storage.list()).map(({ bytes }) => bytes)).size).toBe(1);

    await storage.append('a', [stepEvent(-2)], summary);
    expect(await storage.revise('a', revision, summary, 'tab')).toBe(false);
    expect(await storage.load('a')).toEqual([...revised, stepEvent(-2)]);
  });

  it('are not brought back in part once deleted', async () => {
    await storage.append('a', [startEvent()], summary);
    await storage.remove('a');
    await expect(storage.append('a', [stepEvent(1)], summary)).rejects.toThrow('deleted in another tab');
    expect(await storage.list()).toEqual([]);
  });

  it('stay as they were if new events name a payload that is not stored', async () => {
    const gone = await put(storage.payloads('lab'), 'gone');
    await storage.sweep();
    await storage.append('a', [startEvent()], summary);
    await expect(storage.replace('a', [startEvent(gone)], summary)).rejects.toThrow('was not saved');
    expect(await storage.load('a')).toEqual([startEvent()]);
  });
});

describe('payloads', () => {
  it('are stored once, even when written twice at the same time', async () => {
    const [first] = await Promise.all(['a', 'b'].map((owner) => put(storage.payloads(owner), longLog())));
    expect(await isKept(first)).toBe(true);
    expect(await storedValues('chunks')).toHaveLength(3);
  });

  it('can still be read by one who had opened them, once another has stored them again', async () => {
    const reader = storage.payloads('a');
    const { payload } = (await put(reader, longLog())).content;
    const before = await reader.chunk(payload, 2);
    await put(storage.payloads('b'), longLog());
    expect(before.length).toBeGreaterThan(0);
    expect(Buffer.compare(await reader.chunk(payload, 2), before)).toBe(0);
  });

  it('do not take the rest of a buffer with them', async () => {
    const writer = await storage.payloads('a').begin();
    await writer.append(new Uint8Array(1000).subarray(0, 10));
    await writer.commit({ id: '0'.repeat(64), bytes: 10, lines: 1, charset: 'binary', chunks: [] });
    expect((await storedValues('chunks'))[0].buffer.byteLength).toBe(10);
  });

  it('leave nothing behind when their source fails', async () => {
    await expect(putInterrupted('a', () => Promise.reject(new Error('It died.')))).rejects.toThrow(
      'It died.',
    );
    expect([await storedValues('chunks'), await storedValues('writes')]).toEqual([[], []]);
    expect(await locks.query()).toEqual({ held: [] });
  });
});

describe('payloads written in bulk', () => {
  const texts = Array.from({ length: 300 }, (_, index) => `text ${index >> 1}`);
  async function putAll(after = () => undefined) {
    const ids = new Set<string>();
    await inBulk(storage.payloads('a'), async (store) => {
      for (const text of texts) ids.add((await ingest(store, [toUtf8(text)])).record.id);
      after();
    });
    return [...ids];
  }

  it('share transactions, and are each stored once', async () => {
    const transactions = vi.spyOn(IDBDatabase.prototype, 'transaction');
    const ids = await putAll();
    expect(transactions.mock.calls.length).toBeLessThan(10);
    for (const id of ids) expect(await isIntact(storage.payloads('reader'), id)).toBe(true);
    const stored = await storedValues('chunks');
    expect([ids.length, stored.length]).toEqual([150, 2]);
    await putAll();
    expect(await storedValues('chunks')).toEqual(stored);
  });

  const logOf = (ids: string[]) => [
    startEvent(...ids.map((payload) => ({ ...MISSING, content: { type: 'stored', payload } }) as Stored)),
  ];

  it('stay while any session or pin needs one of them, and then go with their vectors', async () => {
    const ids = await putAll();
    await storage.append('a', logOf(ids), summary);
    await storage.append('fork', logOf([ids[0]]), summary);
    await storage.vectors.put([[[ids[0], 'model', '0:0-1'], Float32Array.of(1)]]);
    const release = await storage.pin([ids[149]]);
    const otherTab = browserStorage();
    await otherTab.remove('a');
    for (const id of [ids[0], ids[149]]) expect(await isIntact(storage.payloads('reader'), id)).toBe(true);
    expect(await storedValues('vectors')).toHaveLength(1);

    release();
    await otherTab.remove('fork');
    expect(await storage.payloads('reader').record(ids[0])).toBeUndefined();
    for (const store of ['payloads', 'chunks', 'vectors', 'references', 'leases'])
      expect(await storedValues(store)).toEqual([]);
  });

  it('are not kept for a session that stored the same text by itself', async () => {
    await storage.append('a', logOf(await putAll()), summary);
    const own = await put(storage.payloads('b'), texts[0]);
    await storage.append('b', [startEvent(own)], summary);
    await storage.remove('a');
    expect(await isKept(own)).toBe(true);
    expect(await storedValues('chunks')).toEqual([toUtf8(texts[0])]);
  });

  it('are mended by being written again', async () => {
    const ids = await putAll();
    const database = await openDB('spillway');
    for (const key of await database.getAllKeys('chunks'))
      await database.put('chunks', new Uint8Array(9), key);
    database.close();
    await expect(isIntact(storage.payloads('reader'), ids[0])).rejects.toThrow('damaged');
    await putAll();
    expect(await isIntact(storage.payloads('reader'), ids[0])).toBe(true);
  });

  it('report a commit that fails after the last was asked for', async () => {
    await expect(putAll(() => void exceedQuotaAt('payloads'))).rejects.toThrow('storage is full');
  });
});

describe('vectors', () => {
  const vector = Float32Array.of(0.5, -1);

  it('survive a reload, and go when their payload goes', async () => {
    const keys = [];
    for (const id of ['a', 'b']) {
      const stored = await put(storage.payloads(id), id);
      await storage.append(id, [startEvent(stored)], summary);
      keys.push([stored.content.payload, 'model', '0:0-1']);
    }
    await storage.vectors.put(keys.map((key) => [key, vector]));
    expect(await browserStorage().vectors.get(keys)).toEqual([vector, vector]);
    await storage.remove('a');
    expect(await storage.vectors.get(keys)).toEqual([undefined, vector]);
  });

  it('are not kept for a payload that has already gone', async () => {
    await storage.vectors.put([[['0'.repeat(64), 'model', '0:0-1'], vector]]);
    expect(await storedValues('vectors')).toEqual([]);
  });
});

describe('a sweep', () => {
  it("spares a fork's payloads when its parent goes, and frees them with the fork", async () => {
    const events = await twoThreadLog(storage.payloads('a'), longLog());
    const fork = forkLog(Session.from(events), { session: 'a', thread: 'sub', step: 1 });
    await storage.append('a', events, summary);
    await storage.append('ab', fork, summary);

    await storage.remove('a');
    const kept = await Promise.all(payloadsOf(events).map((id) => isIntact(storage.payloads('ab'), id)));
    expect(kept).toEqual([true, true, true, true, true, false]);
    expect(await storage.load('ab')).toEqual(fork);

    await storage.remove('ab');
    for (const store of ['sessions', 'pages', 'references', 'payloads', 'chunks', 'leases', 'writes']) {
      expect(await storedValues(store)).toEqual([]);
    }
  });

  it("spares an owner's payloads while it is held, a duplicate included", async () => {
    await put(storage.payloads('gone'), 'shared');
    const payload = await storage.hold('lab', async () => {
      const payload = await put(storage.payloads('lab'), 'shared');
      await storage.sweep();
      expect(await isKept(payload)).toBe(true);
      return payload;
    });
    await storage.sweep();
    expect(await isKept(payload)).toBe(false);
  });

  it('spares an owner that is taken up again just as it starts', async () => {
    await put(storage.payloads('lab'), 'earlier');
    const sweeping = storage.sweep();
    await storage.hold('lab', async () => {
      const payload = await put(storage.payloads('lab'), 'earlier');
      await sweeping;
      expect(await isKept(payload)).toBe(true);
    });
  });

  it('spares a write in progress, held or not', async () => {
    const id = await putInterrupted('a', () => storage.sweep());
    expect(await isIntact(storage.payloads('a'), id)).toBe(true);
  });

  it('frees the chunks of a write whose tab has gone, and that write can never commit', async () => {
    const writing = putInterrupted('a', async () => {
      locks.releaseAll();
      await storage.sweep();
      expect(await storedValues('chunks')).toEqual([]);
    });
    await expect(writing).rejects.toThrow('cleared from storage');
  });

  it("waits a day where other tabs' locks cannot be seen, except for a deleted session", async () => {
    freshBrowser({ hasLocks: false });
    storage = browserStorage();
    vi.useFakeTimers({ toFake: ['Date'] });
    const [leased, saved] = [
      await put(storage.payloads('lab'), 'one'),
      await put(storage.payloads('a'), 'two'),
    ];
    await storage.append('a', [startEvent(saved)], summary);
    await storage.remove('a');
    expect([await isKept(leased), await isKept(saved)]).toEqual([true, false]);

    vi.setSystemTime(Date.now() + 25 * 3600_000);
    await storage.sweep();
    expect(await isKept(leased)).toBe(false);
  });
});

describe.each([true, false])('holding, with Web Locks: %s', (hasLocks) => {
  it('takes turns, and lets go after a failure', async () => {
    freshBrowser({ hasLocks });
    storage = browserStorage();
    const seen: unknown[] = [];
    const first = storage.hold('a', async () => {
      await storage.list();
      seen.push(await storage.isHeld('a'), await storage.isHeld('b'));
      throw new Error('It failed.');
    });
    const second = storage.hold('a', async () => seen.push('second'));
    await expect(first).rejects.toThrow('It failed.');
    await second;
    await storage.list();
    expect([...seen, await storage.isHeld('a')]).toEqual([true, false, 'second', false]);
  });

  it('does not take a sweep for a run', async () => {
    freshBrowser({ hasLocks });
    storage = browserStorage();
    await put(storage.payloads('a'), 'A lease, for the sweep to end.');
    const { getAll } = IDBObjectStore.prototype;
    const answers = [];
    vi.spyOn(IDBObjectStore.prototype, 'getAll').mockImplementation(function (...values) {
      if (this.name === 'leases') answers.push(storage.isHeld('a'));
      return getAll.apply(this, values);
    });
    await storage.sweep();
    expect(await Promise.all(answers)).toEqual([false]);
  });
});

describe('failures', () => {
  it.each(['pages', 'sessions'])('a quota abort at %s rejects, and nothing is saved', async (store) => {
    await storage.append('a', [startEvent()], summary);
    exceedQuotaAt(store);
    await expect(storage.append('a', [stepEvent(1)], summary)).rejects.toThrow(/full.*Delete saved sessions/);
    expect(await storage.load('a')).toEqual([startEvent()]);
  });

  it.each(['chunks', 'leases'])('a quota abort at %s leaves no part of the payload', async (store) => {
    exceedQuotaAt(store);
    await expect(put(storage.payloads('a'), longLog())).rejects.toThrow('storage is full');
    expect([await storedValues('payloads'), await storedValues('chunks')]).toEqual([[], []]);
  });

  it('refused storage says what to do', async () => {
    vi.spyOn(indexedDB, 'open').mockImplementation(() => {
      throw new DOMException('The user denied permission.', 'SecurityError');
    });
    await expect(browserStorage().list()).rejects.toThrow(/denied permission.*Allow site data/);
  });

  it('a newer database is named and left untouched', async () => {
    await storage.append('a', [startEvent()], summary);
    (await openDB('spillway', 7)).close();
    await expect(browserStorage().list()).rejects.toThrow(/format version 7.*up to version 1/);
    expect(await storedValues('sessions')).toHaveLength(1);
  });

  it('a database that is cleared while open is made anew', async () => {
    await storage.append('a', [startEvent()], summary);
    await deleteDB('spillway');
    await storage.append('b', [startEvent()], summary);
    expect((await storage.list()).map(({ id }) => id)).toEqual(['b']);
  });
});
