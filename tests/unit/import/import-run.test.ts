import { sha256 } from 'hash-wasm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chooseBudget } from '@/lib/core/session/choose-budget';
import { inventedSession } from '../../support/invented-session/transcript';
import { importRun } from '@/lib/import/import-run';
import { readTranscripts } from '@/lib/import/read-transcripts';
import { savedOutputPath } from '@/lib/import/saved-output';
import { blockText } from '@/lib/core/session/block-text';
import type { Session } from '@/lib/core/session/session';
import { chain, prompt, reply, result, text, use } from './claude-lines';
import { fileOf, jsonl, newContents, open } from './open';

const blocksOf = (session: Session) => session.main.window.map(({ block }) => block);
const withResults = (...contents: unknown[]) =>
  fileOf(
    'a',
    jsonl(
      chain(
        prompt('Go'),
        ...contents.flatMap((content, at) => [reply(`m${at}`, use(`t${at}`)), result(`t${at}`, content)]),
      ),
    ),
  );
const payloadsOf = (session: Session) => [
  ...new Set(blocksOf(session).flatMap(({ content }) => (content.type === 'stored' ? content.payload : []))),
];

test('pins the opening, labels a result as its call, and ends with no stop', async () => {
  const call = {
    role: 'assistant',
    tool_calls: [{ id: 'a', function: { name: 'ls', arguments: '{"path":"src"}' } }],
  };
  const messages = [
    { role: 'system', content: 'Rules' },
    { role: 'user', content: 'Go' },
    call,
    { role: 'tool', tool_call_id: 'a', content: 'a.ts' },
    { role: 'user', content: 'More' },
  ];
  const { session } = await open(
    fileOf('a', JSON.stringify({ tools: [{ function: { name: 'ls' } }], messages })),
  );
  expect(blocksOf(session).map(({ label, pinned }) => (pinned ? `${label}, pinned` : label))).toEqual([
    '1 tool definition, pinned',
    'Rules, pinned',
    'Go, pinned',
    'ls(path=src)',
    'ls(path=src)',
    'More',
  ]);
  expect(session.stop).toBeUndefined();
});

describe('storage', () => {
  const texts = Array.from({ length: 30 }, (_, index) => `Résumé ${index} 😀\n`.repeat(6000));

  test('every text comes back as it was, with its own count', async () => {
    const all = ['d\0i\0r\0'.repeat(3000), 'short', `half \ud83d ${'x '.repeat(200)}`, ...texts];
    const { session, contents } = await open(withResults(...all));
    const results = blocksOf(session).filter(({ kind }) => kind === 'result');
    for (const [index, block] of results.entries()) {
      expect(await contents.text(block.content)).toBe(all[index].toWellFormed());
      expect(block).toMatchObject(contents.measure(all[index]));
    }
    expect(results.map(({ content }) => content.type).slice(0, 3)).toEqual(['stored', 'inline', 'stored']);
    expect(payloadsOf(session)).toHaveLength(3);
  });

  test('a file that has grown reuses all its packs but the last', async () => {
    const before = payloadsOf((await open(withResults(...texts.slice(0, 22)))).session);
    const after = payloadsOf((await open(withResults(...texts))).session);
    expect(after.slice(0, 2)).toEqual(before.slice(0, -1));
  });

  test('a pack is named by its hash, with or without the platform’s', async () => {
    const { session, contents } = await open(withResults(texts[0]));
    const [id] = payloadsOf(session);
    expect(id).toBe(await sha256((await contents.store.chunk(id, 0))!));
    vi.stubGlobal('crypto', {});
    onTestFinished(() => void vi.unstubAllGlobals());
    expect(payloadsOf((await open(withResults(texts[0]))).session)).toEqual([id]);
  });

  test('a giant result is a payload of its own, and a giant image is not text', async () => {
    const image = { type: 'image', source: { type: 'base64', data: 'A'.repeat(2e6) } };
    const blocks = blocksOf((await open(withResults('a line of text\n'.repeat(200_000), [image]))).session);
    expect(blocks[2]).toMatchObject({ bytes: 3e6, lines: 200_000 });
    expect(blocks[2].content).toEqual({ type: 'stored', payload: expect.any(String) });
    expect(blocks[4]).toMatchObject({ tokens: 0, opaque: [{ type: 'image', bytes: 1.5e6 }] });
  });

  test('stops when cancelled, and passes on a store’s failure', async () => {
    const [run] = await readTranscripts([withResults(...texts)]);
    const contents = await newContents();
    const controller = new AbortController();
    const cancelled = importRun(run, contents, {
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
    contents.store.begin = () => Promise.reject(new Error('The disk is full.'));
    await expect(importRun(run, contents)).rejects.toThrow('The disk is full.');
  });
});

describe('output that the harness saved', () => {
  const path = '/home/a b/s1/tool-results/t1.txt';
  const pointer = `<persisted-output>\nOutput too large (9KB). Full output saved to: ${path}\n\nPreview:\none\n</persisted-output>`;
  const main = fileOf(
    's1.jsonl',
    jsonl(
      chain(
        ...[prompt('Go'), reply('m1', use('t1', 'Bash')), result('t1', pointer)],
        ...[reply('m2', use('t2', 'Read', { file_path: path })), result('t2', '     2→two')],
        ...[reply('m3', use('t3', 'Read', { file_path: `${path}.bak` })), result('t3', 'other')],
      ),
    ),
  );

  test('is a handle with a missing body, and later reads of the path are retrievals', async () => {
    const { session } = await open(main);
    const [{ handle, retrievals }] = session.handles.values();
    expect(handle).toMatchObject({ content: { type: 'missing' }, tokens: 0, path, source: 'Bash()' });
    expect(blocksOf(session)[2]).toMatchObject({ form: 'pointer', handles: [handle.name] });
    expect(retrievals.map(({ block }) => block.call?.id)).toEqual(['t2']);
  });

  test('has its body if that was dropped too', async () => {
    const { session, contents, origin } = await open(fileOf('t1.txt', 'one\ntwo\nthree\n'), main);
    const [{ handle, retrievals }] = session.handles.values();
    expect(await contents.text(handle.content)).toBe('one\ntwo\nthree\n');
    expect(retrievals[0].block.retrieval?.ranges).toEqual([[4, 8]]);
    expect(origin.ignored).toBeUndefined();
  });

  test('a body that looks like a transcript is not a run', async () => {
    const { runs } = await open(main, fileOf('s1/tool-results/t1.txt', '[{"role":"user","content":"Hi"}]'));
    expect(runs).toHaveLength(1);
  });

  test('a result that was swapped for a preview is the handle’s body', async () => {
    const swap = { type: 'content-replacement', replacements: [{ toolUseId: 't1', replacement: pointer }] };
    const lines = chain(
      prompt('Go'),
      reply('m1', use('t1')),
      result('t1', 'The whole'),
      reply('m2', text('Done')),
    );
    const { session, contents } = await open(fileOf('a', jsonl([...lines, swap])));
    expect(session.main.windowAt(2)[2].block.form).toBe('pointer');
    expect(await contents.text([...session.handles.values()][0].handle.content)).toBe('The whole');
  });

  test.each([
    [
      'Error: result (90,000 characters) exceeds maximum allowed tokens. Output has been saved to C:\\t\\a.txt.\nFormat: JSON',
      'C:\\t\\a.txt',
    ],
    ['x\n\n[Showing lines 5-9 of 9. Full output: /tmp/pi.log]\n\nCommand exited with code 1', '/tmp/pi.log'],
    ['Output too large. Showing first 8 and last 9 characters. For full output see: /g/a.txt\nx', '/g/a.txt'],
    [
      '<tool_output_masked>\nx\n\nOutput too large. Full output available at: /g/b.txt\n</tool_output_masked>',
      '/g/b.txt',
    ],
    [
      'x\n\nThe tool call succeeded but the output was truncated. Full output saved to: /o/tool_1\nUse Grep',
      '/o/tool_1',
    ],
    ['...output truncated...\n\nFull output saved to: /o/tool_2\n\nx', '/o/tool_2'],
    [
      'Tool result too large, the result of this tool call c was saved in the filesystem at this path: /l/c\nx',
      '/l/c',
    ],
    [
      'x<response clipped><NOTE>The complete output has been saved to /h/a.txt - you can use other tools</NOTE>y',
      '/h/a.txt',
    ],
    [`     1→${pointer}`, undefined],
    ['Screenshot saved to /tmp/a.png', undefined],
  ])('finds the path in %j', (notice, expected) => {
    expect(savedOutputPath(notice)).toBe(expected);
  });
});

test.each([
  [{ contextWindow: 9000, models: ['gpt-5'] }, 9000, 'file'],
  [{ models: ['us.anthropic.claude-opus-4-5'] }, 200_000, 'model'],
  [{ models: ['claude-sonnet-4-5'], peakReported: 200_001 }, 1_000_000, 'model'],
  [{ models: ['claude-3-5-sonnet-20241022', 'claude-opus-4-20250514'] }, 200_000, 'model'],
  [{ models: ['anthropic/claude-opus-4.8'] }, 1_000_000, 'model'],
  [{ models: ['claude-sonnet-5-5'] }, 1_000_000, 'model'],
  [{ models: ['claude-fable-5'] }, 1_000_000, 'model'],
  [{ models: ['gpt-5.5'] }, 1_000_000, 'model'],
  [{ models: ['gpt-5.4-mini'] }, 400_000, 'model'],
  [{ models: ['claude-sonnet-4-5[1m]'] }, 1_000_000, 'model'],
  [{ models: ['claude-opus-4-6'], time: Date.parse('2026-02-11') }, 200_000, 'model'],
  [{ models: ['claude-opus-4-6'], time: Date.parse('2026-04-11') }, 1_000_000, 'model'],
  [{ models: ['gemini-2.5-pro'] }, 1_048_576, 'model'],
  [{ models: ['litellm_proxy/minimax-m2.7'] }, 204_800, 'model'],
  [{ models: ['gpt-4'] }, 8192, 'model'],
  [{ models: ['deepseek-chat'], peakReported: 70_000 }, 128_000, 'default'],
  [{ models: ['my-opus-finetune'] }, 32_000, 'default'],
  [{ models: ['openai/o3'] }, 200_000, 'model'],
  [{ models: ['home-made'] }, 32_000, 'default'],
  [{ peakCounted: 70_000 }, 128_000, 'default'],
  [{ peakReported: 1_200_000 }, 2_000_000, 'default'],
])('the budget for %j is %i, from the %s', async (evidence, tokens, source) => {
  expect(
    await chooseBudget({
      contextWindow: 0,
      models: [],
      time: null,
      peakReported: 0,
      peakCounted: 0,
      ...evidence,
    }),
  ).toEqual({ tokens, source });
});

test('a session with a sub-agent, a saved output and a compaction imports the same each time', async () => {
  const { session, contents, origin, events } = await open(...inventedSession());
  const { main } = session;
  const [compaction] = main.edits;
  const knowsTheRule = async (step: number) =>
    (await Promise.all(main.windowAt(step).map(({ block }) => blockText(block, contents)))).some((each) =>
      each.includes('FIN-2291'),
    );

  expect((await open(...inventedSession())).events).toEqual(events);
  expect(origin.ignored).toBeUndefined();
  expect(session.thread('agent-1').startedBy).toBeDefined();
  expect([...session.handles.values()]).toMatchObject([
    { handle: { content: { type: 'stored' } }, retrievals: [{}, {}] },
  ]);
  expect([await knowsTheRule(compaction.step - 1), await knowsTheRule(compaction.step)]).toEqual([
    true,
    false,
  ]);
  expect(
    main.steps.filter(({ usage, tokens }) => usage!.input < tokens || usage!.input > session.budget.tokens),
  ).toEqual([]);
});
