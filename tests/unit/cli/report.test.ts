import { existsSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { readSessionFile, writeSessionFile } from '@/lib/core/session/session-file';
import { expectFailure, json, pathOf, spillway, write } from './cli';
import { chatRuns, claudeCode } from './transcripts';

const file = write('chats.jsonl', chatRuns('Weather?', 'My password: open-sesame'));
const reportIn = (html: string) => JSON.parse(/id="report">(.*)<\/script>/.exec(html)[1]);

it('says what is wrong, and writes nothing', async () => {
  await expectFailure(['report', file], 2, '--out');
  await expectFailure(['report', file, '--out', file], 1, 'one of the files to read');
  await expectFailure(['report', file, '--out', 'none.html'], 1, 'not built');
  expect(existsSync(pathOf('none.html'))).toBe(false);
});

it('says in the file too that a line was skipped', async () => {
  write('out/report-template.txt', '<!--report-->');
  const { stdout, stderr } = await spillway(['report', '-', '--out', '-'], `${claudeCode('s1')}{"type":\n`);
  expect(stderr).toContain('line 3 was skipped');
  expect(reportIn(stdout).notes).toContainEqual(expect.stringContaining('leave out 1 record'));
});

it('writes a what-if beside its original, and text only if asked', async () => {
  write('out/report-template.txt', '<!--report-->');
  const result = await json(['report', file, '--policy', 'truncate', '--budget', '900', '--out', 'a.html']);
  const html = readFileSync(pathOf('a.html'), 'utf8');
  expect(result).toEqual({ out: 'a.html', bytes: Buffer.byteLength(html), includesText: false, quoted: [] });
  expect(html).not.toMatch(/weather/i);
  expect(reportIn(html)).toMatchObject({
    verdict: expect.stringContaining('Both'),
    sessions: [{ name: 'Recorded' }, { name: 'What if Truncate', totals: { basis: 'estimated' } }],
  });

  const { stdout, stderr } = await spillway(['report', file, '--run', '2', '--include-text', '--out', '-']);
  expect(reportIn(stdout).title).toBe('My password: [masked]');
  expect(stderr).toMatch(/My password: \[masked\].*best effort/s);
  expect(stdout + stderr).not.toContain('sesame');
});

it('shows a file’s notes, reports them only if asked, and keeps them through a resume', async () => {
  write('out/report-template.txt', '<!--report-->');
  await spillway([
    'run',
    '--task',
    'What is first?',
    '--attach',
    write('a.txt', 'one'),
    '--out',
    'noted.spillway',
  ]);
  const store = new MemoryPayloadStore();
  const events = await readSessionFile([readFileSync(pathOf('noted.spillway'))], store);
  const note = { id: 'a', thread: 'main', step: 1, text: 'Look here', time: 0 };
  write('noted.spillway', await buffer(writeSessionFile(events, store, [note])));
  await json(['run', '--resume', 'noted.spillway', '--task', 'And next?', '--out', 'noted.spillway']);
  expect((await spillway(['inspect', 'noted.spillway'])).stdout).toMatch(/Notes\n +Step 1 +Look here/);

  const plain = await spillway(['report', 'noted.spillway', '--include-text', '--out', '-']);
  expect(plain.stdout).not.toContain('Look here');
  expect(plain.stderr).toContain('leaves out 1 note');
  const { stdout } = await spillway(['report', 'noted.spillway', '--include-notes', '--out', '-']);
  expect(reportIn(stdout).sessions[0].annotations).toEqual([{ thread: 'main', step: 1, text: 'Look here' }]);
});
