import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectValidAnthropic } from '../session/valid-request';
import { expectFailure, finish, json, pathOf, spillway, start, write } from './cli';

const ROUTINE = 'INFO request served in 12 ms\n'.repeat(3000);
const LOG = `${ROUTINE}ERROR the disk is \x1b[31mon fire\n${ROUTINE}`;
const task = ['run', '--task', 'What failed?', '--attach', write('logs/app.log', LOG)];

describe('run', () => {
  it('answers the incident', async () => {
    const { stdout, stderr, status } = await finish(start(['run', 'incident', '--seed', '2', '--json']));
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      stop: 'answered',
      passed: true,
      answer: expect.stringContaining('\n\n'),
      totals: {
        basis: 'counted',
        embeddingTokens: 0,
        usesReferencePrice: true,
        ...Object.fromEntries(
          'steps peakTokens inputTokens cachedTokens outputTokens costUsd offloads compactions retrievals handlesOpened'
            .split(' ')
            .map((name) => [name, expect.any(Number)]),
        ),
      },
    });
  });

  it('answers from attached files, and saves a session that inspect and window read', async () => {
    const { totals, ...outcome } = await json([...task, '--out', 'saved.spillway']);
    expect(outcome).toEqual({ stop: 'answered', passed: null, answer: expect.stringContaining('L3001') });
    expect(readdirSync(pathOf('.')).filter((name) => name.startsWith('saved'))).toEqual(['saved.spillway']);

    expect(await json(['inspect', 'saved.spillway'])).toMatchObject({
      format: 'spillway',
      modelCalls: totals.steps,
      toolCalls: totals.retrievals + 1,
      toolResults: totals.retrievals + 1,
      peakReportedInputTokens: null,
      largestToolResultChars: LOG.length,
      threads: [{ id: 'main', steps: totals.steps }],
    });
    const request = await json(['window', 'saved.spillway', '--step', '2', '--format', 'anthropic']);
    expectValidAnthropic(request);
    expect(request.messages[2].content[0].content).toMatch(/^\[h_\w+\] open_file\(name=app\.log\)/);
  });

  it('takes an overflow as a result', async () => {
    const result = await json([...task, '--policy', 'none', '--budget', '8,000']);
    expect(result).toMatchObject({ stop: 'overflow', passed: null, answer: null, totals: { steps: 1 } });
    expect(result.totals.peakTokens).toBeGreaterThan(8000);
  });

  it('follows a policy file, even one with no name that Windows saved as UTF-16', async () => {
    const rules = [{ type: 'truncate', over: { lines: 10 }, keepTokens: 100 }];
    const policy = write('short.json', Buffer.from(`\ufeff${JSON.stringify({ rules })}`, 'utf16le'));
    const { stdout } = await spillway([...task, '--policy', policy]);
    expect(stdout).toContain('policy short');
    expect(stdout).toMatch(/Handles +0 made/);
  });

  it('tells people how its figures were got, and passes on no escape codes', async () => {
    const { stdout } = await spillway(task);
    expect(stdout).toMatch(
      /Built-in agent \(rules, not a language model\).*reference price.*counted with o200k_base/s,
    );
    expect(stdout).toContain('the disk is on fire');
    expect(stdout).not.toContain('\x1b');
  });

  it.skipIf(process.platform === 'win32')('is cancelled by Ctrl-C, and still reports', async () => {
    const started = start(['run', '--task', 'Why?', '--attach', '-', '--json']);
    // More than a pipe holds: once it has drained, the run is reading.
    started.child.stdin.write(ROUTINE.repeat(20));
    await once(started.child.stdin, 'drain');
    started.child.kill('SIGINT');
    const { stdout, stderr, status } = await finish(started);
    expect([status, stderr]).toEqual([130, '']);
    expect(JSON.parse(stdout)).toMatchObject({ stop: 'cancelled', answer: null });
  });

  it('stops with status 1 and the cause when storage fails', async () => {
    const { stdout, stderr, status } = await finish(
      start(['run', 'incident', '--json'], { TMPDIR: pathOf('absent'), TEMP: pathOf('absent') }),
    );
    expect([status, JSON.parse(stdout).stop]).toEqual([1, 'error']);
    expect(stderr).toContain('A temporary file could not be written');
  });

  it('does not save over a file that it is to read', async () => {
    await expectFailure([...task, '--out', './logs/app.log'], 1, 'it is one of the files to read');
    expect(readFileSync(pathOf('logs/app.log'), 'utf8')).toBe(LOG);
  });
});

describe('run refuses, before it starts', () => {
  const badField = write('bad.json', '{"rules": [{"type": "compact", "at": 75}]}');
  it.each([
    [['run', 'outage'], 1, 'no scenario "outage"'],
    [[...task, 'absent.log'], 1, 'Cannot read absent.log'],
    [[...task, '--policy', 'spilway'], 1, 'no preset "spilway"'],
    [[...task, '--policy', badField], 1, 'bad.json: The policy is not valid. rules.0.at'],
    [[...task, '--policy', write('cut.json', '{"rules": [')], 1, 'cut.json: The policy is not JSON'],
    [[...task, '--out', 'absent/run.spillway'], 1, 'Cannot write absent/run.spillway'],
    [[...task, '--budget', '0'], 2, 'a whole number from 1'],
    [['run'], 2, 'give a scenario'],
    [['run', '--attach', 'app.log'], 2, '--attach needs --task'],
    [['run', 'incident', '--task', 'Why?'], 2, 'not both'],
  ])('%j', expectFailure);
});
