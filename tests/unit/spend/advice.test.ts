import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { presetById } from '@/lib/agent/presets';
import { findingsOf } from '@/lib/analysis/findings/findings';
import { quietings } from '@/lib/analysis/shell/quietings';
import { adviceFor } from '@/lib/analysis/spend/advice/advice-for';
import { rankPolicies } from '@/lib/analysis/spend/policies';
import { Session } from '@/lib/core/session/session';
import { importRun } from '@/lib/import/import-run';
import { readTranscripts } from '@/lib/import/read-transcripts';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { newContents } from '../payload/contents';
import { filesOf, idle, shell, spent, transcript } from './sessions';

const lines = (count: number, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const REPLY = `{"id":7312894,"diff":"${'some changed words '.repeat(1500)}"}`;
const LOG = lines(3000, (at) => `INFO worker ${at % 7} finished a job without trouble`);
const post = (at = 0) => shell(`gh api repos/acme/shop/issues/${at}/comments -f body="use --jq"`, REPLY);

const adviceOn = async (...texts: string[]) => adviceFor(await spent(...texts));

async function opened(text: string) {
  const contents = newContents();
  const [run] = await readTranscripts(filesOf(text));
  return { session: Session.from(await importRun(run, contents)), contents };
}

describe('a quiet flag', () => {
  function quietingOf(...actions) {
    const attempts = actions.map(({ target, output, failed }, step) => ({
      step,
      tool: 'Bash',
      input: JSON.stringify({ command: target }),
      output,
      failed,
    }));
    return quietings(attempts).get(attempts[0]);
  }

  it('removes the echo of a write, and never the answer to a read', () => {
    expect(quietingOf(post())).toEqual({ fix: 'gh-write', share: expect.closeTo(1, 1) });
    for (const read of ['gh api repos/a/b', 'gh api graphql -f query=x', 'gh api -X GET search -f q=x'])
      expect(quietingOf(shell(read, REPLY)).fix).toBe('to-file');
    expect(quietingOf(shell(`${post().target} && cat a.txt`, REPLY))).toBeUndefined();
  });

  it('is not offered if the call failed, or the agent used what it would remove', () => {
    expect(quietingOf({ ...post(), failed: true })).toBeUndefined();
    expect(quietingOf(post(), shell('gh api comments/7312894'))).toBeUndefined();
    expect(quietingOf(post(), shell('gh api comments/5550123'))).toBeDefined();
  });

  it('counts only the lines that it removes', () => {
    const passed = lines(100, (at) => `tests/a.py::test_${at} PASSED [ 1%]`);
    const output = `${passed}\n${'E'.repeat(passed.length)}`;
    expect(quietingOf(shell('uv run pytest -v', output, true))).toEqual({
      fix: 'pytest',
      share: expect.closeTo(0.5, 2),
    });
    expect(quietingOf(shell('pytest -v | tail -101', output))).toBeUndefined();
  });
});

describe('advice', () => {
  it('says nothing of a lean session', async () => expect(await adviceOn(transcript(idle(10)))).toEqual([]));

  it('gives a noisy command the saving that running it quietly makes', async () => {
    const run = (output: string) =>
      transcript([...[1, 2, 3].map((at) => ({ ...post(at), output })), ...idle(20)]);
    const [[noisy], [quiet]] = [await spent(run(REPLY)), await spent(run(''))];
    const [first] = adviceFor([noisy]);
    expect(first).toMatchObject({
      kind: 'noisy-command',
      sessions: 1,
      action: expect.stringContaining('--silent'),
    });
    expect(first.savingUsd / (noisy.costUsd - quiet.costUsd)).toBeCloseTo(1, 1);
    expect(first.evidence).toMatchObject([{ thread: 'main', step: 2 }]);
    expect(JSON.stringify(first)).not.toContain('acme');
  });

  it('offers the hour-long cache only where it pays for its dearer writes', async () => {
    const expiry = async (pauses) =>
      (await adviceOn(transcript([shell('cat a', LOG), ...idle(8)], { pauses }))).find(
        ({ kind }) => kind === 'cache-expiry',
      );
    expect((await expiry({ 3: 10, 5: 10, 7: 10 })).copy).toContain('promptCacheTtl');
    expect((await expiry({ 3: 90, 5: 90, 7: 90 })).copy).toBe('/clear');
  });

  it('names a server only if no session called it', async () => {
    const [first, second] = await spent(transcript(idle(3)), transcript(idle(3), { seed: 2 }));
    const server = (name: string, calls: number) => ({ name, tools: 9, tokens: 4000, calls, costUsd: 0.25 });
    first.mcpServers = [server('sentry', 0), server('github', 0)];
    second.mcpServers = [server('sentry', 0), server('github', 1)];
    expect(adviceFor([first, second])).toMatchObject([
      { kind: 'unused-mcp-server', copy: '"mcp__sentry"', savingUsd: 0.5, sessions: 2 },
    ]);
  });

  it('names the agent’s own tools that a hundred requests never called', async () => {
    const [session] = await spent(transcript(idle(100)));
    session.summary.toolSizes = [
      ['Bash', 900],
      ['Write', 200],
      ['Workflow', 1000],
    ];
    const [first] = adviceFor([session]);
    expect(first.copy).toBe('"Workflow"');
    expect(first.savingUsd / session.overhead.costUsd).toBeCloseTo(0.2, 2);
  });

  it.skipIf(!hasSharedData)('starts with the noisy command and the overhead, on the samples', async () => {
    const texts = ['claude-code', 'codex'].flatMap((agent) =>
      readdirSync(sharedData('transcripts', agent)).map((name) =>
        readFileSync(sharedData('transcripts', agent, name), 'utf8'),
      ),
    );
    expect((await adviceOn(...texts)).slice(0, 2)).toMatchObject([
      { kind: 'noisy-command', message: expect.stringMatching(/`gh api`.* 69%/) },
      { kind: 'fixed-overhead', message: expect.stringContaining('43%') },
    ]);
  });
});

describe('the policies', () => {
  const texts = [1, 2].map((seed) => transcript([shell('kubectl logs api', LOG), ...idle(30)], { seed }));
  const policies = ['none', 'live'].map((id) => presetById(id));
  const load = ({ id }) => opened(texts[parseInt(id)]);
  const wrapIn = (advice) => advice.find(({ kind }) => kind === 'wrap');

  it('are ranked, and the what-if saves at least what the advice promised without it', async () => {
    const sessions = await spent(...texts);
    const ranking = await rankPolicies(sessions, load, policies);
    expect(ranking.outcomes).toMatchObject([
      { policy: 'live', sessions: 2 },
      { policy: 'none', savingUsd: expect.closeTo(0) },
    ]);
    const [promised, replayed] = [wrapIn(adviceFor(sessions)), wrapIn(adviceFor(sessions, ranking))];
    expect(replayed).toMatchObject({
      copy: 'spillway wrap claude --policy live',
      savingUsd: expect.closeTo(ranking.outcomes[0].savingUsd),
    });
    expect(promised.savingUsd).toBeLessThan(replayed.savingUsd);
  });

  it('go on past a session that fails, and stop when asked', async () => {
    const sessions = await spent(...texts);
    const failing = (summary) =>
      summary.id === '0.jsonl' ? Promise.reject(new Error('Gone.')) : load(summary);
    expect(await rankPolicies(sessions, failing, policies)).toMatchObject({
      outcomes: [{ sessions: 1 }, { sessions: 1 }],
      failed: [{ path: '0.jsonl', reason: expect.stringContaining('Gone.') }],
      isCancelled: false,
    });
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: (done) => done === 1 && controller.abort() };
    expect(await rankPolicies(sessions, load, policies, options)).toMatchObject({
      outcomes: [{ sessions: 1 }, { sessions: 1 }],
      failed: [],
      isCancelled: true,
    });
  });
});

it('finds the noisy command and the overhead in a single session', async () => {
  async function messagesOf(text: string) {
    const { session, contents } = await opened(text);
    return Object.fromEntries(
      (await findingsOf(session, contents)).map(({ kind, message }) => [kind, message]),
    );
  }
  expect(await messagesOf(transcript([post(1), post(2), ...idle(5)], { overhead: 40_000 }))).toMatchObject({
    'noisy-command': expect.stringContaining('--silent'),
    'fixed-overhead': expect.stringContaining('40k tokens'),
  });
  expect(await messagesOf(transcript(idle(5)))).toEqual({});
});
