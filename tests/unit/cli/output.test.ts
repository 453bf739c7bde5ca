import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, linkSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TEMPLATE_NAME } from '@/lib/analysis/report/report-file';
import { startModelServer } from '@/tests/support/model-servers/model-server';
import { call, say } from '../agent/harness';
import { expectFailure, finish, json, pathOf, spillway, start, write } from './cli';
import { claudeCode } from './transcripts';

const read = (name: string) => readFileSync(pathOf(name), 'utf8');
const namesIn = (folder: string) => readdirSync(pathOf(folder)).sort();
const isWindows = process.platform === 'win32';

describe('--out never replaces what the command reads', () => {
  write(`out/${TEMPLATE_NAME}`, '');
  const main = write('project/s1.jsonl', claudeCode('s1'));
  const subAgent = write('project/s1/subagents/agent-a1.jsonl', claudeCode('s1', 'a1'));
  linkSync(pathOf(main), pathOf('linked.jsonl'));
  const note = write('notes/NOTES.md', 'Keep this.');

  it.each([
    [['report', 'project'], main],
    [['replay', 'project'], main],
    [['replay', main], subAgent],
    [['replay', main], 'linked.jsonl'],
    [['run', '--resume', 'project', '--model', 'built-in'], main],
    [['run', '--task', 'Why?', '--memory', 'notes'], note],
  ])('%j --out %s', async (args, out) => {
    const before = read(out);
    await expectFailure([...args, '--out', out], 1, 'it is one of the files to read');
    expect(read(out)).toBe(before);
  });

  it.skipIf(isWindows)(
    'but does replace its own earlier output in that folder, and keeps it private',
    async () => {
      chmodSync(pathOf(write('project/what-if.spillway', 'Earlier')), 0o600);
      expect((await spillway(['replay', 'project', '--out', 'project/what-if.spillway'])).status).toBe(0);
      expect(await json(['inspect', 'project/what-if.spillway'])).toMatchObject({ format: 'spillway' });
      expect(statSync(pathOf('project/what-if.spillway')).mode & 0o777).toBe(0o600);
    },
  );
});

describe.skipIf(isWindows)('work that is cut short', () => {
  async function interrupt(signal: string, script: unknown[], args: string[]) {
    const model = await startModelServer('openai-compatible', { apiKey: '' });
    onTestFinished(() => model.close());
    model.script = [...script, 'hang'];
    const run = start([
      'run',
      '--task',
      'Why?',
      '--model',
      'stand-in',
      '--base-url',
      model.connection.baseUrl,
      ...args,
    ]);
    await expect.poll(() => model.received.length, { timeout: 120_000 }).toBe(script.length + 1);
    run.child.kill(signal);
    return finish(run);
  }

  it('before any answer leaves a good file alone', async () => {
    const { status, stderr } = await interrupt('SIGINT', [], ['--out', write('early/run.spillway', 'Good')]);
    expect([status, namesIn('early'), read('early/run.spillway')]).toEqual([130, ['run.spillway'], 'Good']);
    expect(stderr).toContain('early/run.spillway was left as it was');
  });

  it('by a cap leaves a good file alone', async () => {
    const out = write('capped/run.spillway', 'Good');
    const capped = (tokens: string) =>
      spillway(['run', 'failing-build', '--max-tokens', tokens, '--out', out]);
    expect((await capped('10')).stderr).toContain('capped/run.spillway was left as it was');
    expect([namesIn('capped'), read(out)]).toEqual([['run.spillway'], 'Good']);
    await capped('1000');
    expect([namesIn('capped'), read(out)]).toEqual([['run.spillway', 'run.unfinished.spillway'], 'Good']);
  });

  it('after some steps is saved beside a good file', async () => {
    const out = write('late/run.spillway', 'Good');
    const { status } = await interrupt('SIGTERM', [call('list_handles', {})], ['--out', out]);
    expect([status, namesIn('late'), read(out)]).toEqual([
      143,
      ['run.spillway', 'run.unfinished.spillway'],
      'Good',
    ]);
    expect(await json(['inspect', 'late/run.unfinished.spillway'])).toMatchObject({ modelCalls: 1 });
  });

  it('is saved in place if it only adds to the session that it resumed', async () => {
    const model = await startModelServer('openai-compatible', { apiKey: '' });
    onTestFinished(() => model.close());
    model.script = [say('Because.')];
    const out = write('grown/run.spillway', '');
    await json([
      'run',
      '--task',
      'Why?',
      '--model',
      'stand-in',
      '--base-url',
      model.connection.baseUrl,
      '--out',
      out,
    ]);
    await interrupt('SIGINT', [call('list_handles', {})], ['--resume', out, '--out', out]);
    expect(namesIn('grown')).toEqual(['run.spillway']);
    expect(await json(['inspect', out])).toMatchObject({ modelCalls: 2 });
  });

  it('in a matrix is saved beside a good table', async () => {
    const out = write('matrix/scores.csv', 'Good');
    const started = start([
      'matrix',
      '--scenario',
      'failing-build',
      '--policy',
      'truncate',
      '--seeds',
      '1000',
      '--out',
      out,
    ]);
    await once(started.child.stderr, 'readable');
    started.child.kill('SIGINT');
    expect([(await finish(started)).status, read(out)]).toEqual([130, 'Good']);
    expect(read('matrix/scores.unfinished.csv')).toContain('failing-build');
  });

  it('in the middle of a write leaves no partial file', async () => {
    const out = write('killed/report.html', 'Good');
    const script = `
      const { prepareOutput } = await import('./lib/hosts/cli/output-file.ts');
      const output = await prepareOutput(process.argv[1], []);
      await output.write((async function* () { yield Buffer.from('Half'); console.log(); yield* process.stdin; })());`;
    const child = spawn(process.execPath, [
      '--import',
      'tsx',
      '--input-type=module',
      '-e',
      script,
      pathOf(out),
    ]);
    await once(child.stdout, 'data');
    await expect.poll(() => namesIn('killed'), { timeout: 60_000 }).toHaveLength(2);
    child.kill('SIGTERM');
    await once(child, 'close');
    expect([namesIn('killed'), read(out)]).toEqual([['report.html'], 'Good']);
  });
});
