import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findTranscript, readFiles } from '@/lib/hosts/cli/transcripts/transcript-files';
import { readTranscripts } from '@/lib/import/read-transcripts';
import { database, openCodeStore } from '@/tests/support/databases';
import { fileOf } from './open';
import { outlineOf } from './outline';
import { firstRun, fixture, runOf } from './sheep';

test('OpenCode’s sessions are runs, the newest first, with their sub-agents', async () => {
  const { runs, thread, children, file } = await firstRun({ 'opencode.db': (await openCodeStore()).file });
  expect(runs.map(({ title }) => title)).toEqual(['Newer', 'Older']);
  expect(outlineOf(thread)).toEqual(['user: Count the sheep', 'step', 'assistant: One', 'assistant: Two']);
  expect([children.length, thread.project]).toEqual([1, '/srv/farm']);
  expect(file).toMatchObject({ name: 'opencode.db', format: 'opencode', unknown: { 'damaged row': 1 } });
});

test('the command reads the newest messages from the -wal file, and changes nothing', async () => {
  const { file, log } = await openCodeStore();
  const folder = mkdtempSync(join(tmpdir(), 'store-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'opencode.db'), file);
  // The agent is in the middle of a further write.
  writeFileSync(join(folder, 'opencode.db-wal'), Buffer.concat([log, Buffer.alloc(5000, 1)]));
  const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'hex'));
  const before = contents();

  const [run] = await readTranscripts(await readFiles(await findTranscript(join(folder, 'opencode.db'))));
  expect(outlineOf(run.main.thread).at(-1)).toBe('assistant: Only in the log');
  expect([run.others, contents()]).toEqual([[], before]);
});

test('a database that is dropped without its -wal file says what may be missing', async () => {
  const { file, log } = await openCodeStore();
  const [alone, beside] = [fileOf('opencode.db', file), fileOf('opencode.db-wal', log)];
  const lacks = async (files, areDropped) =>
    (await readTranscripts(files, { areDropped }))[0].main.file.lacks;
  expect(await lacks([alone], true)).toMatch(/newest messages.*-wal/);
  expect(await lacks([alone, beside], true)).toBeUndefined();
  // The command has looked for one.
  expect(await lacks([alone], false)).toBeUndefined();
});

test('Goose’s database gives what its export does', async () => {
  const { conversation } = JSON.parse(fixture('goose'));
  const rows = conversation.map(
    ({ role, created, content, metadata }) =>
      `(NULL, 'g1', '${role}', ${created}, '${JSON.stringify(content)}', '${JSON.stringify(metadata)}')`,
  );
  const { file } = await database(`
    CREATE TABLE sessions (id, working_dir, updated_at);
    CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, created_timestamp, content_json, metadata_json);
    INSERT INTO sessions VALUES ('g1', '/srv/farm', 1), ('empty', '/srv', 2);
    INSERT INTO messages VALUES ${rows.join()}`);
  const { runs, thread } = await firstRun({ 'sessions.db': file });
  expect([runs.length, outlineOf(thread)]).toEqual([1, outlineOf((await runOf('goose')).thread)]);
});

test('another program’s database is not a transcript, and one that is cut short is named as damaged', async () => {
  const { file } = await database('CREATE TABLE messages (id, text)');
  await expect(firstRun({ 'a.db': file })).rejects.toThrow('a.db is not a transcript');
  const cut = (await openCodeStore()).file.subarray(0, 9000);
  await expect(firstRun({ 'a.db': cut })).rejects.toThrow(/^a\.db is a damaged database: \w/);
});
