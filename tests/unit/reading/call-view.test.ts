import { expect, test } from 'vitest';
import { viewOfCall } from '@/lib/analysis/reading/call-view';
import { viewOfResult } from '@/lib/analysis/reading/result-view';

const view = (args: unknown) => viewOfCall(typeof args === 'string' ? args : JSON.stringify(args));
const [before, after] = ['one\ntwo', 'one\n2'];
const CHANGE = [' one', '-two', '+2'];
const PATCH = '*** Begin Patch\n*** Update File: a.ts\n@@\n one\n-two\n+2\n*** End Patch\n';

test.each(
  Object.entries({
    'Claude Code and Gemini': { file_path: 'a.ts', old_string: before, new_string: after },
    MultiEdit: { file_path: 'a.ts', edits: [{ old_string: before, new_string: after }] },
    str_replace: { command: 'str_replace', path: 'a.ts', old_str: before, new_str: after, file_text: null },
    OpenCode: { filePath: 'a.ts', oldString: before, newString: after },
    pi: { path: 'a.ts', edits: [{ oldText: before, newText: after }] },
    Cline: { path: 'a.ts', diff: `------- SEARCH\n${before}\n=======\n${after}\n+++++++ REPLACE` },
    apply_patch: PATCH,
    'apply_patch as a function': { input: PATCH },
    'apply_patch as words': { command: ['apply_patch', PATCH] },
    'apply_patch in a shell': { cmd: `apply_patch <<'EOF'\n${PATCH}EOF` },
  }),
)('an edit is a diff: %s', (_, args) => {
  const { subject, edits } = view(args);
  expect(edits.map(({ path, lines }) => [path || subject, lines])).toEqual([['a.ts', CHANGE]]);
});

test('a written file is all new lines, and no other argument is lost', () => {
  expect(viewOfCall('{"file_path":"a","content":"x\\ny\\n","id":12345678901234567890}')).toEqual({
    subject: 'a',
    edits: [{ path: '', lines: ['+x', '+y'] }],
    fields: [['id', '12345678901234567890']],
  });
});

test('a patch names each file that it adds, moves or deletes', () => {
  const patch =
    '*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n*** Delete File: d';
  expect(view(patch).edits.map(({ path }) => path)).toEqual(['a', 'b → c', 'd (deleted)']);
});

test('two texts with nothing in common are not searched for their shortest diff', () => {
  const lines = (word) => Array.from({ length: 3000 }, (_, index) => word + index).join('\n');
  const [edit] = view({ path: 'a', old_str: lines('a'), new_str: lines('b') }).edits;
  expect(edit.lines.map((line) => line[0]).join('')).toBe('-'.repeat(3000) + '+'.repeat(3000));
});

test.each([
  [{ command: 'ls -l', description: 'List' }, 'ls -l'],
  [{ command: ['bash', '-lc', 'ls | wc'] }, 'ls | wc'],
  [{ command: ['grep', 'a b'] }, "grep 'a b'"],
  [{ commands: ['ls', 'pwd'] }, 'ls\npwd'],
  [{ command: 'view', path: 'a.ts' }, undefined],
])('a shell command is a command: %j', (args, command) => expect(view(args).command).toBe(command));

test.each(['{"cut": "of', '[1]', 'plain'])('arguments that are not an object stay as they are: %s', (text) =>
  expect(view(text).fields).toEqual([['', text]]),
);

test.each([
  [
    'Command: sh -c ls\nChunk ID: 1\nProcess exited with code 2\nOutput:\na\nb',
    'Chunk ID: 1 · Process exited with code 2',
  ],
  ['{"output":"a\\nb","metadata":{"exit_code":2}}', 'metadata: {"exit_code":2}'],
  ['a\nb', undefined],
])('what a harness wraps around an output is set apart: %s', (text, about) =>
  expect(viewOfResult(text)).toEqual({ output: 'a\nb', about }),
);
