import { expect, it } from 'vitest';
import { rowsBy } from '@/lib/analysis/spend/rows';
import { chain, prompt, result, use } from '../import/claude-lines';
import { call, count, header, item, output, said } from '../import/codex-lines';
import { listing, spendOf, step } from './summaries';

const sessionOf = async (lines) => (await spendOf({ 'a.jsonl': lines })).sessions[0];

it('charges a result as a cache write when it arrives, and as a read in each later step', async () => {
  const session = await sessionOf(listing());
  const [{ tokens }] = session.results;
  expect(tokens).toBeGreaterThan(1950);
  expect(tokens).toBeLessThan(2000);
  const row = {
    costUsd: expect.closeTo((tokens * (3.75 + 0.3)) / 1e6, 9),
    sessions: 1,
    calls: 1,
    resultTokens: tokens,
    carriedTokens: tokens * 2,
    costliest: { session: 'a.jsonl', thread: 'main', step: 2 },
  };
  expect(rowsBy([session], 'command')).toEqual([{ key: 'kubectl get', ...row }]);
  expect(rowsBy([session], 'tool')).toEqual([{ key: 'Bash', ...row }]);
  expect(session).toMatchObject({ userTurns: 2, toolCalls: 1, failedCalls: 0, cacheExpiry: { count: 0 } });
});

it('charges it as a write again once the cache has expired, and says what the pause cost', async () => {
  const { results, cacheExpiry } = await sessionOf(
    listing('a', { pauseSeconds: 400, lastInput: [0, 12_020] }),
  );
  expect(results[0].costUsd).toBeCloseTo((results[0].tokens * 3.75 * 2) / 1e6, 9);
  expect(cacheExpiry).toMatchObject({
    count: 1,
    tokens: 12_000,
    costUsd: expect.closeTo(0.0414, 9),
    place: { step: 3 },
  });
});

it("does not take the history that a fork's file leaves out for fixed overhead", async () => {
  const fork = chain(prompt('An aside.'), step('f1', 20, [150_000, 0])).map((line) => ({
    ...line,
    isSidechain: true,
    agentId: 'f',
    sessionId: 'a',
  }));
  const { sessions } = await spendOf({ 'a.jsonl': listing(), 'a/subagents/agent-f.jsonl': fork });
  expect(sessions[0].overhead.count).toBe(4);
  expect(sessions[0].overhead.tokens / 4).toBeCloseTo(10_000, -2);
});

it("charges what Codex's JavaScript returns to the command or the MCP tool that it called", async () => {
  const run = (id: string, input: string) => [
    item({ type: 'custom_tool_call', name: 'exec', call_id: id, input }),
    item({ type: 'custom_tool_call_output', call_id: id, output: 'ok' }),
  ];
  const { sessions } = await spendOf({
    'a.jsonl': [
      header(),
      said('user', 'Look.'),
      ...run('1', 'text(await tools.exec_command({cmd: "kubectl get pods"}))'),
      ...run('2', 'text(await tools.mcp__sentry__find({}))'),
      said('assistant', 'Done.'),
    ],
  });
  expect(rowsBy(sessions, 'command')).toMatchObject([{ key: 'kubectl get', calls: 1 }]);
  expect(sessions[0].mcpServers).toMatchObject([{ name: 'sentry', calls: 1 }]);
});

it('does not take a miss with no pause for an expiry', async () => {
  expect((await sessionOf(listing('a', { lastInput: [0, 12_020] }))).cacheExpiry.count).toBe(0);
});

it('stops charging a result at a compaction, and charges the compaction for filling the cache again', async () => {
  const lines = listing();
  lines.splice(
    4,
    0,
    { type: 'system', subtype: 'compact_boundary' },
    { ...prompt('Summary.'), isCompactSummary: true },
  );
  lines[7] = step('a3', 10, [9000, 1100]);
  const { results, compactions, gaps } = await sessionOf(
    chain(...lines.map(({ uuid: _, parentUuid: _parent, ...line }) => line)),
  );
  expect(results[0].carriedTokens).toBe(results[0].tokens);
  expect(compactions).toMatchObject({ count: 1, costUsd: expect.closeTo((1100 * 3.45) / 1e6, 9) });
  expect(gaps).toEqual(['unreported-summary']);
});

it('takes what the first request held beyond the file for fixed overhead', async () => {
  const { overhead } = await sessionOf(listing());
  expect(overhead).toMatchObject({ count: 3, tokens: 29_988, items: [{ kind: 'unseen', tokens: 29_988 }] });
  expect(overhead.costUsd).toBeCloseTo((9996 * (3.75 + 0.3 + 0.3)) / 1e6, 9);
});

it('itemises the overhead that a file shows, and tells a used MCP server from an idle one', async () => {
  const tool = (name) => ({ name, description: 'word '.repeat(200), inputSchema: {} });
  const { overhead, mcpServers, userTurns } = await sessionOf([
    header({ dynamic_tools: ['plan', 'mcp__idle__a', 'mcp__idle__b', 'mcp__busy__find'].map(tool) }),
    said('user', `# AGENTS.md instructions\n${'Be brief. '.repeat(50)}`),
    said('user', 'Find it.'),
    call('1', 'mcp__busy__find'),
    count(3000),
    output('1'),
    said('assistant', 'Found.'),
    count(3010),
  ]);
  expect(overhead.items.map(({ kind, name }) => name ?? kind).sort()).toEqual([
    'busy',
    'idle',
    'instructions',
    'system',
    'tools',
    'unseen',
  ]);
  expect(mcpServers).toMatchObject([
    { name: 'idle', tools: 2, calls: 0 },
    { name: 'busy', tools: 1, calls: 1 },
  ]);
  expect(mcpServers[0].costUsd / mcpServers[1].costUsd).toBeCloseTo(2, 1);
  expect(userTurns).toBe(1);
});

it("counts failed calls, loops and interruptions, and takes no note of the harness for the user's turn", async () => {
  const failing = [1, 2, 3].flatMap((at) => [
    step(`s${at}`, at, [0, 100 * at], use(`c${at}`, 'Bash', { command: 'make' })),
    result(`c${at}`, 'Exit code 2\nNo rule.'),
    { type: 'attachment', attachment: { type: 'skill_listing', content: '<b>Skills</b>' } },
  ]);
  const session = await sessionOf(
    chain(prompt('Build.'), ...failing, prompt('[Request interrupted by user]'), step('s4', 9, [0, 400])),
  );
  expect(session).toMatchObject({ userTurns: 1, toolCalls: 3, failedCalls: 3, loops: 1, interruptions: 1 });
});
