import { expect, test } from 'vitest';
import { outlineOf } from './outline';
import { firstRun } from './sheep';

const messages = [
  { role: 'user', content: 'Run:\n```sh\nls\n```' },
  { role: 'assistant', content: '```' },
];
const json = JSON.stringify(messages, null, 2);

test.each([
  ['no language', `\`\`\`\n${json}\n\`\`\``],
  ['tildes and Windows line ends', `\ufeff~~~json\n${json}\n~~~\n`.replaceAll('\n', '\r\n')],
  ['an end on the last line of JSON', `\`\`\`\`json\n${JSON.stringify(messages)}\`\`\`\`\n`],
  ['no end', `Look:\n\`\`\`json\n${json}`],
  [
    'other fences around it',
    `\`\`\`json\n{"model": "x"}\n\`\`\`\n[1] And:\n\`\`\`json\n${json}\n\`\`\`\n\`\`\`sh\nls\n\`\`\`\n`,
  ],
])('opens a fence with %s', async (_, text) => {
  const { thread, file } = await firstRun({ 'chat.md': text });
  expect(outlineOf(thread)).toEqual(['user: Run:\n```sh\nls\n```', 'step', 'assistant: ```']);
  expect(file.skipped).toEqual([]);
});

test('a damaged line keeps its number in the file', async () => {
  const [first, second] = messages.map((message) => JSON.stringify(message));
  const { file } = await firstRun({ 'chat.md': `Here:\n\`\`\`\n${first}\n{"role\n${second}\n\`\`\`\n` });
  expect(file.skipped).toMatchObject([{ line: 4 }]);
});

test('a long document with an example in it is not a transcript', async () => {
  const guide = `\`\`\`json\n${json}\n\`\`\`\n${'Send that to the server.\n'.repeat(200)}`;
  await expect(firstRun({ 'README.md': guide })).rejects.toThrow('not a transcript');
});
