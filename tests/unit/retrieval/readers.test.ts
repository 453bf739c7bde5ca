import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MISSING } from '@/lib/core/payload/content';
import { READER_NAMES } from '@/lib/core/retrieval/reader-names';
import { readerDefinition } from '@/lib/core/retrieval/readers';
import { counter, handle, headingOf, numbered, rowsOf, sessionWith } from './session';

/** For each reader that opens a handle, a call whose reply shows the word. */
const callsFor = (word: string) =>
  Object.entries({
    read_handle: { startByte: -200 },
    grep_handle: { pattern: word },
    query_handle: { sql: 'SELECT * FROM records ORDER BY rowid DESC LIMIT 1' },
    run_code: { code: 'return [...lines()].at(-1).slice(-200)' },
    search_handles: { query: word },
  });

describe('definitions', () => {
  it('are plain JSON Schema', () => {
    expect(readerDefinition('query_handle').parameters).toEqual({
      type: 'object',
      properties: { handle: { type: 'string' }, sql: { type: 'string' }, cursor: { type: 'string' } },
      required: ['handle', 'sql'],
    });
  });

  it('cost under 450 tokens together', () => {
    expect(counter.count(JSON.stringify(READER_NAMES.map(readerDefinition)))).toBeLessThan(450);
  });
});

describe('arguments', async () => {
  const { call } = await sessionWith(numbered(2000, (number) => `line ${number}`));

  it.each([
    { handle: '[h_0000]', startLine: '1500', endLine: '1,501', startByte: null },
    { handle: ['H_0000'], start_line: 'L1500', end_line: 1501, endByte: '', cursor: null },
    '{"handle":"h_0000","startLine":1500,"endLine":1501}',
  ])('may be sent as %j', async (args) => {
    expect(headingOf(await call('read_handle', args))).toBe('[h_0000] lines 1500-1501 of 2,000');
  });

  it('may hold a number for a pattern, and a word for a flag', async () => {
    expect(rowsOf(await call('grep_handle', { handle, pattern: 1999, ignoreCase: 'True' }))).toEqual([
      'L1999: line 1999',
    ]);
  });

  it.each([
    [{ handle }, 'pattern is missing or empty'],
    [{ handle, pattern: 'a', invert: true }, 'unknown field invert'],
    [{ handle, pattern: 'a', context: 'some' }, 'context: '],
    [{ handle, pattern: 'a', cursor: 'next' }, 'leave it out, unless a "More:" line gave you one'],
    ['{"handle":', 'not a JSON object'],
  ])('such as %j are refused with the usage', async (args, fault) => {
    const { failed, text } = await call('grep_handle', args);
    expect(failed).toBe(true);
    expect(text).toContain(fault);
    expect(text).toContain('Send {handle: string, pattern: string, ignoreCase?: boolean,');
  });

  it('with a cursor past the end are refused', async () => {
    expect((await call('grep_handle', { handle, pattern: 'line 7$', cursor: '9' })).text).toContain(
      'past the end',
    );
  });

  it('never make a reader throw or pass its cap', async () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.integer({ min: -9, max: 9 }),
      fc.string({ unit: 'binary' }),
    );
    const field = fc.constantFrom('startLine', 'endByte', 'pattern', 'context', 'cursor', 'query');
    const tool = fc.constantFrom('read_handle', 'grep_handle', 'search_handles', 'list_handles', 'no_reader');
    await fc.assert(
      fc.asyncProperty(
        tool,
        fc.dictionary(field, value, { maxKeys: 2 }),
        fc.nat(120),
        async (name, args, maxTokens) => {
          const reply = await call(name, { handle, ...args }, { maxTokens });
          expect(reply.text).not.toMatch(/Cannot read|is not a function/);
        },
      ),
      { numRuns: 400 },
    );
  });
});

describe('list_handles', () => {
  it('gives each handle’s source and size, page after page', async () => {
    const session = await sessionWith(...Array.from({ length: 40 }, (_, at) => `result ${at}\n`));
    const replies = await session.pages('list_handles', {}, { maxTokens: 200 });
    expect(replies[0].text).toMatch(/^40 handles\n\[h_0000\] fetch\(page=0\) · 9 B · 1 line · 4 tokens\n/);
    expect(rowsOf(...replies).map((row) => row.slice(1, 7))).toEqual(session.handles.map(({ name }) => name));
  });
});

describe.each(callsFor('word'))('%s', (tool, args) => {
  it('refuses another session’s handle, though the payload is in the same store', async () => {
    const session = await sessionWith('word', 'word of another session');
    session.handles.pop();
    expect(await session.call(tool, { handle: 'h_0001', ...args })).toMatchObject({
      failed: true,
      text: expect.stringMatching(
        /^\[h_0001\] No such handle in this session\. Its handles: h_0000\. .*repeat the tool call/,
      ),
    });
  });

  it('names the call to repeat when a payload was not recorded, is deleted or is damaged', async () => {
    const session = await sessionWith(`${tool} one`, `${tool} two`, `${tool} three`);
    Object.assign(session.handles[0], MISSING);
    session.handles[1].content = { type: 'stored', payload: '0'.repeat(64) };
    session.store.chunk = async () => Uint8Array.of(1, 2, 3);
    for (const [page, fault] of ['not recorded', 'no longer in storage', 'damaged'].entries()) {
      const { failed, text } = await session.call(tool, { handle: `h_000${page}`, ...args });
      expect(failed).toBe(true);
      expect(text).toContain(fault);
      expect(text).toContain(`To get the data again, repeat fetch(page=${page}).`);
    }
  });

  it('says that an empty payload is empty', async () => {
    const reply = await (await sessionWith('')).call(tool, { handle, ...args });
    expect(reply).toEqual({ text: '[h_0000] 0 lines: the payload is empty.', handle, ranges: [] });
  });

  it('throws when cancelled on the way', async () => {
    const session = await sessionWith(numbered(100_000, (number) => `${tool} word ${number}`));
    const controller = new AbortController();
    const chunk = session.store.chunk.bind(session.store);
    session.store.chunk = (id, index) => (controller.abort(), chunk(id, index));
    await expect(
      session.call(tool, { handle, ...args }, { signal: controller.signal }),
    ).rejects.toMatchObject({ name: 'AbortError' });
  });
});

describe('faults seen in other tools', () => {
  it('no earlier cap loses the last line of a 3 MB result', async () => {
    const session = await sessionWith(
      `${numbered(60_000, (at) => `step ${at} went as planned, with nothing to report`)}zebra\n`,
    );
    expect(headingOf(await session.call('grep_handle', { handle, pattern: 'zebra' }))).toContain('of 60,001');
    for (const [tool, args] of callsFor('zebra')) {
      expect(rowsOf(await session.call(tool, { handle, ...args })).join()).toContain('zebra');
    }
  });

  it('no cut splits a character, at any cap or offset', async () => {
    const session = await sessionWith(`${'😀🧑‍🚀'.repeat(100)}\n`);
    const replies = [];
    for (let step = 0; step < 24; step++) {
      const options = { maxTokens: 90 + step };
      replies.push(
        await session.call('read_handle', { handle, startByte: step, endByte: 40 + 2 * step }, options),
      );
      replies.push(...(await session.pages('read_handle', { handle }, options)));
      replies.push(...(await session.pages('grep_handle', { handle, pattern: '🚀' }, options)));
    }
    expect(replies.filter(({ text }) => text.includes('\ufffd') || !/😀|🧑|🚀/.test(text))).toEqual([]);
  });

  it('one huge line never floods the window, and can be read to its end', async () => {
    const json = JSON.stringify(
      Array.from({ length: 8000 }, (_, id) => ({ id, name: id === 6000 ? 'zebra' : 'horse' })),
    );
    const session = await sessionWith(json);
    const replies = await session.pages('read_handle', { handle, startLine: 1, endLine: 1 });
    expect(
      rowsOf(...replies)
        .map((row) => row.slice('L1: '.length))
        .join(''),
    ).toBe(json);

    for (const [tool, args] of [
      ['grep_handle', { pattern: 'zebra' }],
      ['search_handles', { query: 'zebra' }],
    ] as const) {
      const [, excerpt, start, end] = /\nL1: …(.*zebra.*)… \[bytes (\d+)-(\d+)\]$/.exec(
        (await session.call(tool, { handle, ...args })).text,
      )!;
      expect(json.slice(Number(start), Number(end))).toBe(excerpt);
    }
  });

  it('a handle to a nested JSON list opens in every reader, exactly as it was printed', async () => {
    const session = await sessionWith(JSON.stringify([[{ a: [1, 2] }], [{ a: [3] }], [{ a: ['zebra'] }]]));
    const [printed] = rowsOf(await session.call('list_handles', {}))[0].split(' ');
    for (const [tool, args] of callsFor('zebra')) {
      expect(rowsOf(await session.call(tool, { handle: printed, ...args })).join()).toContain('zebra');
    }
  });
});
