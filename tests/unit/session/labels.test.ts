import { expect, it } from 'vitest';
import { handleName } from '@/lib/core/session/handle-names';
import { callLabel, shortCallLabel, shortPaths } from '@/lib/core/session/labels';

it.each([
  ['{"namespace":"shop","limit":5}', 'get(namespace=shop, limit=5)', 'get shop limit=5'],
  ['{"command":"ls\\n  -la"}', 'get(command=ls -la)', 'get ls -la'],
  ['', 'get()', 'get'],
  ['not JSON', 'get(not JSON)', 'get not JSON'],
])('labels a call with the arguments %s', (args, label, short) => {
  expect(callLabel('get', args)).toBe(label);
  expect(shortCallLabel(label)).toBe(short);
});

it.each([
  ['/home/user/projects/shop-worktrees/second-checkout/test/fixtures/transcripts/heavy.jsonl', '/'],
  [
    String.raw`C:\Users\user\projects\shop-worktrees\second-checkout\test\fixtures\transcripts\heavy.jsonl`,
    '\\',
  ],
  ['packages/señal/src/modes/interactive/components/selectors/fixtures/transcripts/heavy.jsonl', '/'],
])('keeps the end of the long path %s', (path, slash) => {
  expect(callLabel('Read', JSON.stringify({ path }))).toBe(`Read(path=…/transcripts${slash}heavy.jsonl)`);
});

it('shortens a path only when the label would be cut, and leaves a URL its host', () => {
  const path = '/home/user/projects/shop/src/cart/total.ts';
  expect(callLabel('Read', JSON.stringify({ path }))).toBe(`Read(path=${path})`);
  const label = callLabel('diff', JSON.stringify({ a: path, b: path, url: 'https://a.example/b/c/d/e' }));
  expect(shortCallLabel(label)).toBe('diff …/total.ts …/total.ts https://a.example/b/c/d/e');
});

it.each([
  [
    'Edit',
    { replace_all: false, file_path: '/src/cli/cmd/explain.go', old_string: 'a := 1', new_string: 'a := 2' },
    'Edit …/explain.go',
  ],
  ['Read', { offset: 40, limit: 20, file_path: 'go.mod' }, 'Read go.mod offset=40 limit=20'],
  ['Bash', { description: 'Run the tests', timeout: 600, command: 'go test ./...' }, 'Bash go test ./...'],
  ['Grep', { '-n': true, pattern: 'TODO', path: 'src' }, 'Grep TODO src -n=true'],
  ['shell', { command: ['bash', '-lc', 'git status'], workdir: '/repo' }, 'shell git status'],
  ['editor', { command: 'view', path: 'a.py' }, 'editor view a.py'],
  ['apply_patch', { input: '*** Begin Patch\n*** Update File: a.py\n@@' }, 'apply_patch a.py'],
  ['TaskOutput', { block: true, task_id: 'b12' }, 'TaskOutput b12 block=true'],
])('leads the short label of %s with what the call is about', (tool, args, short) => {
  expect(shortCallLabel(callLabel(tool, JSON.stringify(args)))).toBe(short);
});

it('keeps the last folder of a shortened path that names no file', () => {
  expect(shortCallLabel('run(command=gh api …/4471/replies)')).toBe('run gh api …/4471/replies');
});

it('does not take figures with slashes for a path', () => {
  expect(shortPaths('scores 10/20/30/40')).toBe('scores 10/20/30/40');
});

it('names handles by their hash, and never twice alike', () => {
  const names = new Set<string>();
  for (let copy = 0; copy < 20; copy++) names.add(handleName('7f3a9be1', (name) => names.has(name)));
  expect([...names].slice(0, 2)).toEqual(['h_7f3a', 'h_7f3a1']);
  expect(names.size).toBe(20);
});
