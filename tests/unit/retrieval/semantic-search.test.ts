import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { connectEmbedder } from '@/lib/agent/embedder';
import { READY_SETTINGS } from '@/lib/agent/models/connection';
import { embeddingsFrom } from '@/lib/hosts/cli/run/embeddings';
import { definitionWithEmbeddings, readerDefinition } from '@/lib/core/retrieval/readers';
import { fuseRankings } from '@/lib/core/retrieval/search/find-passages';
import { MARK_TEXT, NEW_VECTORS_PER_CALL } from '@/lib/core/retrieval/search/meaning';
import { MemoryVectors } from '@/lib/storage/memory-vectors';
import { EMBEDDINGS_MODEL, startEmbeddingsServer } from '@/tests/support/embeddings-server';
import { handle, headingOf, numbered, rowsOf, sessionWith } from './session';

const apiKey = 'sk-test-0123456789';
let server: Awaited<ReturnType<typeof startEmbeddingsServer>>;
beforeEach(async () => {
  server = await startEmbeddingsServer({ apiKey });
});
afterEach(() => server.close());

const CLUE = 'the volume is exhausted';
const query = 'disk full';
const podName = (at: number) => (Math.imul(at, 2654435761) >>> 0).toString(36).replace(/[aeiouy]/g, 'x');
const logOf = (lines: number, clueAt: number) =>
  numbered(lines, (at) => (at === clueAt ? CLUE : `pod web-${podName(at)} pulled its image and started`));

async function searching(payloads: string[], endpoint = {}, vectors = new MemoryVectors()) {
  const session = await sessionWith(...payloads);
  const { baseUrl } = server;
  const embedder = await connectEmbedder({ baseUrl, model: EMBEDDINGS_MODEL, apiKey, ...endpoint });
  const embeddings = { embedder, vectors };
  const search = (args: object = {}, signal?: AbortSignal) =>
    session.call('search_handles', { query, ...args }, { embeddings, signal });
  return { ...session, embeddings, search };
}

/** The passages that were sent since this was last called. */
const bought = () =>
  server.requests
    .splice(0)
    .flat()
    .filter((text) => text.includes('\n'));
const firstPassage = ({ text }) => text.split(/\n\[h_\w+\] #2/)[0];

describe('search_handles with embeddings', () => {
  it('finds a passage that shares no keyword with the query', async () => {
    const { call, search } = await searching([logOf(400, 250)]);
    expect(headingOf(await call('search_handles', { query }))).toContain('0 matching passages');
    const reply = await search();
    expect(headingOf(reply)).toMatch(
      /^\[h_0000\] best 48 of \d+ passages, ranked by meaning and by keywords: disk, full \(0 matching\)\. Every passage was searched both ways\.$/,
    );
    expect(firstPassage(reply)).toContain('#1, meaning #1\n');
    expect(firstPassage(reply)).toContain(`\nL250- ${CLUE}\n`);
  });

  it('tells the model which kind of search it has', () => {
    expect(readerDefinition('search_handles').description).toContain('not by meaning');
    expect(definitionWithEmbeddings('search_handles').description).toContain('by meaning and by keywords');
  });

  it('puts first what both rankings like, across handles', async () => {
    const { search } = await searching(['volume exhausted\n', 'all quiet\n', 'the disk is exhausted\n']);
    expect(rowsOf(await search()).filter((row) => row.startsWith('['))).toEqual([
      '[h_0002] #1, keywords #1, meaning #2',
      '[h_0000] #2, meaning #1',
      '[h_0001] #3, meaning #3',
    ]);
  });

  it('asks only for the query once vectors are stored, even from another session', async () => {
    const first = await searching([logOf(400, 250)]);
    const reply = await first.search();
    expect(bought().join('')).toHaveLength(logOf(400, 250).length);

    const second = await searching([logOf(400, 250)], {}, first.embeddings.vectors);
    expect(await second.search()).toEqual(reply);
    await second.search({ query: 'storage' });
    expect(server.requests).toEqual([
      [query, MARK_TEXT],
      ['storage', MARK_TEXT],
    ]);
  });

  it('does not use vectors from another endpoint, or of another length', async () => {
    const { search, embeddings } = await searching([logOf(40, 25)]);
    await search();
    const passages = bought();
    server.dimensions = 32;
    expect(firstPassage(await search())).toContain(CLUE);
    expect(bought()).toEqual(passages);
    embeddings.embedder.id = 'another';
    await search();
    expect(bought()).toEqual(passages);
  });

  it('does not use the vectors of another model that had the same name and length', async () => {
    const { search, embeddings } = await searching([logOf(40, 25)]);
    await search();
    const passages = bought();
    const { embed } = embeddings.embedder;
    const changeTo = (change: (vector: Float32Array) => Float32Array) =>
      (embeddings.embedder.embed = async (texts) => (await embed(texts)).map(change));
    changeTo((vector) => vector.map((value) => value + 0.001));
    await search();
    expect(bought(), 'Rounding is not another model').toEqual([]);
    changeTo((vector) => vector.toReversed());
    expect(firstPassage(await search())).toContain(CLUE);
    expect(bought()).toEqual(passages);
  });

  it("keeps to a slow model's pace, and leaves room for what keywords miss", async () => {
    const { search, embeddings } = await searching([logOf(4000, 2500)]);
    const shares = [];
    Object.assign(embeddings, {
      pace: { perSearch: 32, perCall: 8 },
      onProgress: (share) => shares.push(share),
    });
    const reply = await search({ query: 'image disk full' });
    expect(headingOf(reply)).toContain('only 32 by meaning');
    expect(reply.text).toContain(CLUE);
    expect(shares).toEqual([0, 0.25, 0.5, 0.75]);
  });

  it('embeds a bounded part of a large log, the rare line included, and says so', async () => {
    const { search } = await searching([logOf(60_000, 51_234)]);
    const reply = await search();
    expect(headingOf(reply)).toMatch(
      /of \d,\d{3} passages.* keywords, but only 256 by meaning: .* again covers more\.$/,
    );
    expect(firstPassage(reply)).toContain(`L51234- ${CLUE}`);
    const all = bought();
    expect(all).toHaveLength(NEW_VECTORS_PER_CALL);

    for (let again = 0; again < 8; again++) await search();
    all.push(...bought());
    expect([all.length, new Set(all).size]).toEqual([2048, 2048]);
    expect(headingOf(await search())).toMatch(/only 2,048 by meaning: [^.]*\.$/);
  });

  it('pages through the fused ranking exactly once, and buys nothing for later pages', async () => {
    const { pages, embeddings } = await searching([logOf(4000, 2500)]);
    const replies = await pages('search_handles', { handle, query: 'image volume' }, { embeddings });
    const total = Number(/best (\d+)/.exec(replies[0].text)[1]);
    const rows = rowsOf(...replies);
    expect(rows.filter((row) => row.startsWith('['))).toHaveLength(total);
    expect(new Set(rows).size).toBe(rows.length);
    expect(bought()).toHaveLength(NEW_VECTORS_PER_CALL);
  });

  it('keeps what it bought before a failure', async () => {
    const { search } = await searching([logOf(1000, 900)]);
    server.intercept = () => (server.requests.length > 2 ? [503, {}] : undefined);
    expect(headingOf(await search())).toContain('answered 503');
    const [, kept] = server.requests.splice(0);
    server.intercept = undefined;
    expect(headingOf(await search())).toContain('Every passage was searched');
    expect(bought().filter((text) => kept.includes(text))).toEqual([]);
  });

  it.each([
    ['a wrong key', { apiKey: 'sk-test-wrong' }, undefined, 'refused the key (401)'],
    ['no key', { apiKey: undefined }, undefined, 'needs a key (401)'],
    ['a key that cannot be sent', { apiKey: 'sk-test\nwrong' }, undefined, 'could not be used'],
    ['an unknown model', { model: 'nope' }, undefined, 'answered 404 (The model nope does not exist)'],
    ['a fault that quotes the key', {}, [500, { error: { message: `Bad ${apiKey}` } }], '500 (Bad [key])'],
    ['a reply of another shape', {}, [200, '<html>'], 'sent something other than vectors'],
    ['too few vectors', {}, [200, { data: [{ embedding: [] }] }], 'sent 0 vectors for 2 texts'],
  ])('falls back to keywords after %s, and says why', async (_, endpoint, answer, why) => {
    const { search } = await searching([logOf(40, 25)], endpoint);
    server.intercept = () => answer;
    const reply = await search({ query: 'volume' });
    expect(reply.failed).toBeUndefined();
    expect(headingOf(reply)).toContain('ranked by keywords: volume. Not by meaning: The embeddings endpoint');
    expect(headingOf(reply)).toContain(why);
    expect(reply.text).toContain(`L25: ${CLUE}`);
    expect(reply.text).not.toContain('sk-test');
  });

  it('is cancelled, not answered by keywords, when a cancel comes during a request', async () => {
    const { search } = await searching([logOf(40, 25)]);
    const controller = new AbortController();
    server.intercept = () => void controller.abort(new Error('Cancelled.'));
    await expect(search({}, controller.signal)).rejects.toThrow('Cancelled.');
    expect(server.requests).toHaveLength(1);
  });
});

describe('fusion', () => {
  const ranking = (...starts: number[]) => starts.map((start) => ({ text: 0, chunk: 0, start, end: 9 }));

  it('adds reciprocal ranks', () => {
    const fused = fuseRankings({ keywords: ranking(1, 2), meaning: ranking(3, 2) });
    expect(fused.map(({ start, score, ranks }) => [start, score, ranks])).toEqual([
      [2, 1 / 4 + 1 / 4, ['keywords #2', 'meaning #2']],
      [1, 1 / 3, ['keywords #1']],
      [3, 1 / 3, ['meaning #1']],
    ]);
  });
});

describe('the endpoint', () => {
  it.each(['localhost:11434', 'nonsense', 'http://me:secret@127.0.0.1/v1', 'http://127.0.0.1/v1?key=secret'])(
    'may not be %s',
    async (baseUrl) => {
      const error = await connectEmbedder({ baseUrl, model: 'any' }).catch((error) => error);
      expect(error.message).toContain('must look like');
      expect(error.message).not.toContain('secret');
    },
  );

  it('comes from the command line’s flags', async () => {
    const { baseUrl } = server;
    const idOf = async (flags) => (await embeddingsFrom(flags))?.embedder.id;
    expect(await idOf({ baseUrl })).toBeUndefined();
    expect(await idOf({ baseUrl, embeddingsModel: 'm' })).toBe(`${baseUrl} m`);
    expect(await idOf({ embeddingsUrl: `${baseUrl}/embeddings/`, embeddingsModel: 'm' })).toBe(
      `${baseUrl} m`,
    );
    // It is refused before any request is made.
    const anthropic = READY_SETTINGS.find(({ provider }) => provider === 'anthropic').baseUrl;
    await expect(idOf({ baseUrl: anthropic, embeddingsModel: 'm' })).rejects.toThrow(
      'needs --embeddings-url',
    );
    await expect(idOf({ embeddingsUrl: baseUrl })).rejects.toThrow('needs --embeddings-model');
    await expect(idOf({ baseUrl, provider: 'anthropic', embeddingsModel: 'm' })).rejects.toThrow(
      'needs --embeddings-url',
    );
  });
});
