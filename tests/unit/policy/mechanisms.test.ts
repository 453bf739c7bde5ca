import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { policySchema } from '@/lib/agent/policy';
import { presetById, PRESETS } from '@/lib/agent/presets';
import { compactionShare, scalingNotes } from '@/lib/core/policy/scaling';
import {
  allText,
  call,
  fetchLog,
  fetchLogs,
  handlesIn,
  lastText,
  logText,
  policyOf,
  runScript,
  say,
  TASK,
  tool,
} from '../agent/harness';
import { runIncident } from '../scenarios/run-incident';

const under = (id: string, turns, setup = {}) =>
  runScript(turns, { policy: presetById(id), budget: 200_000, ...setup });
const resultsOf = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
const numbered = (count: number, width: number) =>
  Array.from({ length: count }, (_, index) => `${`line ${index + 1} `.padEnd(width - 1, 'x y ')}\n`).join('');
const linesShown = (text: string) => [...text.matchAll(/^line (\d+) /gm)].map(([, line]) => Number(line));

/** What the model is shown of one result. */
async function arrival(id: string, text: string, name = 'fetch_text') {
  return lastText((await under(id, [call(name)], { tools: [tool(name, () => text)] })).last);
}
const previewOf = (pointer: string) => pointer.split('Preview:\n')[1].split(/\n?\[… .* left out …\]\n?/);

/** Results of 1,000 tokens, until the first compaction under a budget of 20,000. */
async function firstCompaction(id: string) {
  const run = await under(id, fetchLogs(20, 1000), { budget: 20_000 });
  const { step } = run.edits.find(({ edit }) => edit.move === 'compact');
  const { messages } = run.requests[step - 1];
  return { ...run, shareBefore: run.session.main.steps[step - 2].tokens / 20_000, messages };
}

describe('the baselines', () => {
  it('none changes nothing, and stops at the first window that is too large', async () => {
    const { last, edits, stop } = await under('none', fetchLogs(5, 1000), { budget: 3500 });
    expect([resultsOf(last), edits]).toEqual([[1, 2, 3].map((name) => logText(name, 100)), []]);
    expect(stop).toMatchObject({ reason: 'overflow', detail: expect.stringMatching(/^Step 5 /) });
  });

  it('truncate keeps the ends of a result over 10k tokens, and offers no way back', async () => {
    const [fits, over] = [logText(1, 999), logText(1, 999) + logText(2, 500)];
    const { last, session } = await under('truncate', [call('a'), call('b')], {
      tools: [tool('a', () => fits), tool('b', () => over)],
    });
    expect(resultsOf(last)[0]).toBe(fits);
    expect(lastText(last)).toMatch(/^job 1 finished step 1 in.*left out.*job 2 finished step 500 in/s);
    expect(lastText(last)).not.toContain('job 1 finished step 750 ');
    expect([session.handles.size, last.tools.filter(({ name }) => /handle/.test(name))]).toEqual([0, []]);
  });

  it('summarise, at 75%, keeps the task and the newest turns, and nothing behind a handle', async () => {
    const { shareBefore, messages, session } = await firstCompaction('summarise');
    expect(shareBefore).toBeCloseTo(0.725, 1);
    expect(messages.slice(0, 2).map(({ text }) => text)).toEqual([TASK, expect.stringMatching(/^Summary/)]);
    expect([resultsOf({ messages }).length, session.handles.size]).toEqual([2, 0]);
  });

  it('lazy-pointer says only that the output was saved', async () => {
    expect(await arrival('lazy-pointer', logText(1, 2000))).toMatch(/^\[h_\w+\] The output was saved\.$/);
  });

  it('masking leaves the newest 10 results, and a line count for each of the others', async () => {
    const { last, moves, session } = await under('masking', fetchLogs(13, 200));
    expect(resultsOf(last).slice(2, 4)).toEqual(['[Old output cleared: 20 lines.]', logText(4, 20)]);
    expect([moves, session.handles.size]).toEqual([['clear', 'clear', 'clear'], 0]);
  });

  it('copy-only makes a handle, and saves nothing', async () => {
    const { last, edits, session } = await under('copy-only', [fetchLog(1, 20_000), fetchLog(2, 100)]);
    expect([resultsOf(last)[0], edits, session.handles.size]).toEqual([logText(1, 2000), [], 1]);
  });

  it('lost-handles names no handle after a compaction, where spillway does', async () => {
    const turns = [fetchLog('big', 5000), ...fetchLogs(40, 140)];
    const [lost, kept] = [
      await under('lost-handles', turns, { budget: 6000 }),
      await under('spillway', turns, { budget: 6000 }),
    ];
    const [name] = lost.session.handles.keys();
    expect(lost.moves).toContain('compact');
    expect(handlesIn(allText(lost.last))).not.toContain(name);
    expect(handlesIn(allText(kept.last))).toContain(name);
    expect(lost.last.tools.map((each) => each.name).join()).not.toMatch(/list_handles|search_handles/);
  });
});

describe('deep-agents', () => {
  it('shows the first and last 5 lines of a result over 80,000 characters, or at first the first 10', async () => {
    expect(await arrival('deep-agents', numbered(800, 100))).toBe(numbered(800, 100));
    const text = numbered(801, 100);
    expect(linesShown(await arrival('deep-agents', text))).toEqual([1, 2, 3, 4, 5, 797, 798, 799, 800, 801]);
    expect(linesShown(await arrival('deep-agents-v1', text))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  });

  it.each(['read_file', 'grep', 'glob', 'ls', 'write_file', 'edit_file'])(
    'leaves what %s returns',
    async (name) => {
      const text = numbered(801, 100);
      expect(await arrival('deep-agents', text, name)).toBe(text);
      expect(await arrival('deep-agents', text, `${name}_logs`)).not.toBe(text);
    },
  );

  it.each(['deep-agents', 'deep-agents-v1'])(
    '%s saves a user message over 200,000 characters',
    async (id) => {
      const questions = [TASK, numbered(2000, 100), numbered(2001, 100)];
      const { edits } = await under(id, [], { questions, budget: 400_000 });
      expect(edits.map(({ edit, removed }) => [edit.move, removed[0].block.characters])).toEqual([
        ['offload', 200_100],
      ]);
    },
  );

  it('cuts each line at 1,000 characters', async () => {
    const text = numbered(1, 90_000);
    expect(previewOf(await arrival('deep-agents', text))).toEqual([`${text.slice(0, 1000)}…`]);
  });

  it('at 85%, moves the long arguments of old writes, and of no other call', async () => {
    const send = (name: string, key: number) => call(name, { text: logText(key, 100) });
    const turns = [send('post', 0), ...[1, 2, 3, 4, 5, 6, 7, 8].map((key) => send('write_file', key))];
    const tools = ['post', 'write_file'].map((name) => tool(name, () => logText(name, 20)));
    const { edits } = await under('deep-agents', turns, { tools, budget: 12_000 });
    expect(edits.map(({ edit }) => edit.move)).toEqual(['age']);
    expect(edits[0].tokensBefore).toBeGreaterThanOrEqual(10_200);
    const moved = edits[0].removed.map(({ block }) => `${block.kind} ${block.call.tool}`);
    expect(new Set(moved)).toEqual(new Set(['call write_file']));
  });

  it.each(['deep-agents', 'deep-agents-v1'])('%s, at 85%%, archives all but the newest 10%%', async (id) => {
    const { shareBefore, messages, session, contents } = await firstCompaction(id);
    expect(shareBefore).toBeCloseTo(0.825, 1);
    // At four bytes to a token, each is about 830.
    expect(resultsOf({ messages })).toHaveLength(2);
    const archive = session.handles.get(handlesIn(messages[1].text)[0]).handle;
    expect(await contents.text(archive.content)).toContain(logText(1, 100));
  });

  it('names every archive in its summary, and no other handle', async () => {
    const turns = [fetchLog('big', 30_000), ...fetchLogs(20, 1000)];
    const { last, session, moves } = await under('deep-agents', turns, { budget: 10_000 });
    expect(moves).toEqual(['offload', 'compact', 'compact']);
    expect(handlesIn(allText(last))).toEqual([...session.handles.keys()].slice(1));
    const [, first, second] = [...session.handles.values()].map(({ handle }) => handle.title.match(/\d+/g));
    expect([first[0], Number(second[0])]).toEqual(['1', Number(first[1]) + 1]);
  });
});

describe('claude-code', () => {
  it('saves shell output over 30,000 characters and other output over 50,000, and shows 2,000', async () => {
    const [medium, large] = [numbered(301, 100), numbered(501, 100)];
    expect(await arrival('claude-code', medium, 'WebFetch')).toBe(medium);
    expect(previewOf(await arrival('claude-code', medium, 'Bash'))[0]).toBe(medium.slice(0, 1999));
    expect(previewOf(await arrival('claude-code', large, 'WebFetch'))[0]).toBe(large.slice(0, 1999));
  });

  it('saves output of over 25,000 tokens, even if it has under 50,000 characters', async () => {
    const digits = '1,2,3,4,5\n'.repeat(3000);
    expect(previewOf(await arrival('claude-code', digits))[0]).toBe(digits.slice(0, 1999));
  });

  it("never saves Read's output, and saves Grep's over 20,000 characters", async () => {
    const [small, large] = [numbered(201, 100), numbered(501, 100)];
    expect(await arrival('claude-code', large, 'Read')).toBe(large);
    expect(previewOf(await arrival('claude-code', small, 'Grep'))[0]).toBe(small.slice(0, 1999));
  });

  it('near the limit, keeps only the task and a summary', async () => {
    const questions = [TASK, ...[1, 2, 3, 4, 5].map((name) => logText(name, 400))];
    const { last, moves, session } = await under('claude-code', [], { questions, budget: 22_000 });
    expect([moves, session.handles.size]).toEqual([['compact'], 0]);
    expect(last.messages.map(({ text }) => text)).toEqual([
      TASK,
      expect.stringMatching(/^Summary/),
      questions.at(-1),
    ]);
  });

  it('clears old results before it has to summarise', async () => {
    const { moves, last } = await under('claude-code', fetchLogs(16, 1000), { budget: 20_000 });
    expect(moves).toEqual(['clear']);
    expect(resultsOf(last).filter((text) => !text.includes('cleared')).length).toBeGreaterThanOrEqual(5);
  });
});

describe('codex', () => {
  it('keeps half head and half tail, with no handle', async () => {
    const shown = await arrival('codex', numbered(1000, 100));
    expect([linesShown(shown)[0], linesShown(shown).at(-1), handlesIn(shown)]).toEqual([1, 1000, []]);
    expect(linesShown(shown)).not.toContain(500);
  });

  it.each([
    ['exec_command', 40_000],
    ['get_events', 48_000],
  ])('counts four bytes as a token, and so cuts what %s returns at %i', async (name, bytes) => {
    const [dense, sparse] = ['1 '.repeat(bytes / 2), ' information'.repeat(bytes / 10)];
    expect(await arrival('codex', dense, name)).toBe(dense);
    const ends = (await arrival('codex', sparse, name)).split(/\n\[… .* left out …\]\n/);
    expect(ends).toEqual([sparse.slice(0, bytes / 2), sparse.slice(-bytes / 2)]);
  });

  it('at 90%, keeps the task and the newest user messages, then the summary, and nothing else', async () => {
    const questions = [TASK, logText('long', 110), logText('short', 10), 'And now?'];
    const turns = [say('One.'), say('Two.'), say('Three.'), ...fetchLogs(4, 2000)];
    const { last } = await under('codex', turns, { questions, budget: 10_000 });
    const texts = last.messages.map(({ text }) => text);
    expect(texts).toEqual([TASK, questions[2], 'And now?', expect.stringMatching(/^Summary of steps/)]);
  });
});

describe('gemini-cli', () => {
  it('shows the first 8,000 and last 32,000 characters of a result over 40,000', async () => {
    const text = 'é😀 abcdefg'.repeat(4100);
    const characters = [...text];
    expect(previewOf(await arrival('gemini-cli', text))).toEqual([
      characters.slice(0, 8000).join(''),
      characters.slice(-32_000).join(''),
    ]);
  });

  it('cuts only shell and MCP output as it arrives', async () => {
    const text = numbered(500, 100);
    const isCut = async (name: string) => (await arrival('gemini-cli', text, name)) !== text;
    const names = ['run_shell_command', 'mcp_k8s_events', 'read_file', 'grep_search', 'web_fetch', 'Read'];
    expect(await Promise.all(names.map(isCut))).toEqual([true, true, false, false, false, false]);
  });

  it('protects the newest 50k tokens of results, and masks once 30k more have built up', async () => {
    // Its estimate is about three bytes to a token, which makes each about 5,800.
    const { edits, session } = await under('gemini-cli', fetchLogs(15, 5000));
    expect(edits.map(({ edit, step, removed }) => [edit.move, step, removed.length])).toEqual([
      ['age', 15, 6],
    ]);
    expect(session.handles.size).toBe(6);
  });

  it('at 50%, keeps the newest 30% of the history', async () => {
    const { edits } = await under('gemini-cli', fetchLogs(70, 140), { budget: 20_000 });
    const [{ edit, tokensBefore, removed }] = edits;
    expect([edit.move, Math.round(tokensBefore / 1000)]).toEqual(['compact', 10]);
    expect(removed.reduce((total, { block }) => total + block.tokens, 0) / tokensBefore).toBeCloseTo(0.7, 1);
  });
});

describe('pi', () => {
  it('shows the last 2,000 lines or 50 KiB, whichever is less', async () => {
    const shown = linesShown(await arrival('pi', numbered(2500, 16)));
    expect([shown[0], shown.length]).toEqual([501, 2000]);
    expect(linesShown(await arrival('pi', numbered(600, 128)))).toHaveLength(400);
  });

  it('shows the head of a file, and cuts a search at 50 KiB for good', async () => {
    expect(linesShown(await arrival('pi', numbered(2500, 16), 'read')).at(-1)).toBe(2000);
    expect(await arrival('pi', numbered(2500, 16), 'grep')).toBe(numbered(2500, 16));
    const shown = await arrival('pi', numbered(600, 128), 'grep');
    expect([linesShown(shown)[0], linesShown(shown).at(-1), handlesIn(shown)]).toEqual([1, 400, []]);
  });

  it('summarises 16,384 tokens short of the budget, and keeps the newest 20k', async () => {
    const { edits, last } = await under('pi', fetchLogs(21, 9000));
    expect(edits.map(({ edit }) => edit.why)).toEqual(['The window passed 183,616 tokens.']);
    expect(resultsOf(last)).toEqual([logText(20, 900), logText(21, 900)]);
  });
});

describe('anthropic-editing', () => {
  it('waits for 100k tokens, then clears all but the newest 3 results', async () => {
    const { edits } = await under('anthropic-editing', fetchLogs(13, 9000));
    expect(edits.map(({ edit, step, removed }) => [edit.move, step, removed.length])).toEqual([
      ['clear', 13, 9],
    ]);
  });
});

describe('scaling', () => {
  const NOTE =
    'The context limit is 10% of the 200,000 tokens that the clear rule assumes, which scales the trigger from 100,000 to 10,000 tokens.';

  it('shrinks ageing thresholds with the budget, and says so in the edit', async () => {
    const { edits } = await under('anthropic-editing', fetchLogs(10, 1000), { budget: 20_000 });
    expect(edits.map(({ edit }) => edit.why)).toEqual([
      `The window passed 10,000 tokens. Only the newest 3 results must stay. ${NOTE}`,
    ]);
    expect(scalingNotes(presetById('anthropic-editing'), 20_000)).toEqual([NOTE]);
  });

  it('never grows them, and leaves shares and arrival thresholds alone', () => {
    expect(scalingNotes(presetById('pi'), 1_000_000)).toEqual([]);
    expect(scalingNotes(presetById('deep-agents'), 10_000)).toEqual([]);
  });

  it('gives the share at which a compaction comes', () => {
    expect(compactionShare(presetById('pi'), 100_000)).toBeCloseTo(1 - 16_384 / 200_000);
    expect(compactionShare(presetById('pi'), 1_000_000)).toBeCloseTo(1 - 16_384 / 1_000_000);
    expect(compactionShare(presetById('masking'), 100_000)).toBeUndefined();
  });
});

it('shows a text once when the head and the tail of a preview meet', async () => {
  const preview = { head: { lines: 2 }, tail: { lines: 2 }, lineCharacters: 20 };
  const policy = policyOf({ type: 'offload', over: { tokens: 10 }, pointer: 'preview', preview });
  const { last } = await runScript([call('get')], { policy, tools: [tool('get', () => numbered(3, 500))] });
  expect([linesShown(lastText(last)), lastText(last).includes('left out')]).toEqual([[1, 2, 3], false]);
});

it('keeps only the head, within its exact tokens, if a truncate rule says so', async () => {
  const policy = policyOf({ type: 'truncate', over: { tokens: 100 }, keepTokens: 100, headOnly: true });
  const { last, edits } = await runScript([call('get')], {
    policy,
    tools: [tool('get', () => numbered(90, 40))],
  });
  expect(lastText(last)).toMatch(/^line 1 [^]*line 3 [^]*left out …\]\n$/);
  expect(edits[0].inserted[0].block.tokens).toBeLessThanOrEqual(100);
});

it('describes every field of the schema, for the editor', () => {
  const fields = (node): [string, unknown][] =>
    typeof node === 'object' && node !== null
      ? [...Object.entries(node.properties ?? {}), ...Object.values(node).flatMap(fields)]
      : [];
  const all = fields(z.toJSONSchema(policySchema, { io: 'input' }));
  expect(all.length).toBeGreaterThan(60);
  expect(all.filter(([, field]) => !field['description']).map(([name]) => name)).toEqual([]);
});

it.each(PRESETS.map(({ id }) => id))('the built-in agent ends the incident in order under %s', async (id) => {
  for (const budget of [12_000, 60_000]) {
    const { stop, totals } = await runIncident(2, id, { budget, eventBytes: 100_000 });
    expect(stop).toMatch(/^(answered|overflow)$/);
    expect(totals.steps).toBeLessThan(45);
  }
});
