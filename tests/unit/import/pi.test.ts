import { expect, test } from 'vitest';
import { pi } from '@/lib/import/formats/pi';
import { fileOf, jsonl, open } from './open';
import { outlineOf, readWith, usagesOf, windowOf } from './outline';

const entry = (message: object, fields = {}) => ({ type: 'message', message, ...fields });
const user = (content: string, fields = {}) => entry({ role: 'user', content }, fields);
const reply = (content: object, fields = {}) => entry({ role: 'assistant', content: [content], ...fields });
const call = reply({ type: 'toolCall', id: 'a', name: 'read', arguments: {} });
const result = entry({ role: 'toolResult', toolCallId: 'a', content: [{ type: 'text', text: 'A' }] });
const compaction = (summary: string, fields: object) => ({ type: 'compaction', summary, ...fields });

const read = (...entries: Record<string, unknown>[]) =>
  readWith(pi, [{ type: 'session', id: 's', cwd: '/' }, ...entries]);

test('input leaves out the cache, so it is added', () => {
  const { thread } = read(
    reply({ type: 'text', text: 'Hi' }, { usage: { input: 1, cacheRead: 20, cacheWrite: 300, output: 4 } }),
  );
  expect(usagesOf(thread)).toEqual([{ input: 321, output: 4, cacheRead: 20, cacheWrite: 300 }]);
});

test('version 1 names the kept tail by its place, counting the header', () => {
  const { thread } = read(
    user('One'),
    user('Two'),
    compaction('S', { firstKeptEntryIndex: 2 }),
    user('Three'),
  );
  expect(windowOf(thread)).toEqual(['summary: S', 'user: Two', 'user: Three']);
});

test('a tail never starts between a call and its result', () => {
  const { thread } = read(user('One'), call, result, compaction('S', { firstKeptEntryIndex: 3 }));
  expect(windowOf(thread)).toEqual(['summary: S', 'call read: {}', 'result read: A']);
});

test('a compaction that names itself keeps nothing', () => {
  expect(windowOf(read(user('One'), compaction('S', { id: 'c', firstKeptEntryId: 'c' })).thread)).toEqual([
    'summary: S',
  ]);
});

test('a second compaction drops the first summary, and can bring back what the first removed', () => {
  const [one, two] = [user('One', { id: '1' }), user('Two', { id: '2' })];
  const { thread } = read(
    one,
    two,
    compaction('S', { firstKeptEntryId: '2' }),
    compaction('T', { firstKeptEntryId: '1' }),
  );
  expect(windowOf(thread)).toEqual(['summary: T', 'user: One', 'user: Two']);
});

test('follows the last entry’s branch, and counts the whole file', () => {
  const { thread, counts } = read(
    user('One', { id: '1', parentId: null }),
    { ...call, id: '2', parentId: '1' },
    { type: 'branch_summary', summary: 'That failed', id: '3', parentId: '1' },
    user('Two', { id: '5', parentId: 'damaged' }),
  );
  expect(windowOf(thread)).toEqual(['user: One', 'summary: That failed', 'user: Two']);
  expect(counts).toMatchObject({ modelCalls: 1, toolCalls: 1, toolResults: 0 });
});

test('an aborted response is a step, but is not sent back', () => {
  const { thread } = read(
    user('One'),
    reply({ type: 'text', text: 'Hal' }, { stopReason: 'aborted' }),
    user('Two'),
  );
  expect(outlineOf(thread)).toEqual([
    'user: One',
    'step',
    'assistant: Hal',
    'interruption',
    'rewrite',
    'user: Two',
  ]);
  expect(windowOf(thread)).toEqual(['user: One', 'user: Two']);
});

test('the user’s own commands and extensions’ messages are user text', () => {
  const shell = { role: 'bashExecution', command: 'ls', output: 'a.txt', exitCode: 0 };
  const { thread, counts, unknown } = read(
    entry(shell),
    entry({ ...shell, excludeFromContext: true }),
    { type: 'custom_message', content: 'Note' },
    { type: 'custom', data: 'State' },
    { type: 'omen' },
  );
  expect(windowOf(thread)).toEqual(['user: Ran `ls`\na.txt', 'user: Note']);
  expect([counts.toolCalls, unknown]).toEqual([0, ['omen']]);
});

test.each([
  ['before it', 1, ['Three', 'Four']],
  ['at its start', 3, ['Four']],
  ['within it', 4, ['Three']],
])('a damaged line %s loses no more of the kept tail', async (_, damaged, kept) => {
  const words = ['One', 'Two', 'Three', 'Four'];
  const versions = [
    [...words.map((word) => user(word)), compaction('S', { firstKeptEntryIndex: 3 })],
    [
      ...words.map((word, at) => user(word, { id: word, parentId: words[at - 1] ?? null })),
      compaction('S', { id: 'c', parentId: 'Four', firstKeptEntryId: 'Three' }),
    ],
  ];
  for (const entries of versions) {
    const lines = jsonl([{ type: 'session', id: 's', cwd: '/' }, ...entries]).split('\n');
    const { session } = await open(fileOf('a', lines.with(damaged, '{"type":"mess').join('\n')));
    expect(session.main.window.map(({ block }) => block.label)).toEqual(['S', ...kept]);
  }
});
