import { describe, expect, it } from 'vitest';
import { chartDataOf } from '@/components/timeline/chart-data';
import { transientMemory } from '@/lib/agent/memory/memory';
import { readScratchpad } from '@/lib/agent/memory/pinned-notes';
import { parsePolicy } from '@/lib/agent/policy';
import { presetById } from '@/lib/agent/presets';
import { stepFigures } from '@/lib/analysis/step-figures';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import type { OpenSession } from '@/lib/state/open-session';
import { allText, call, fetchLogs, lastText, runScript, say } from '../agent/harness';

const policy = presetById('memory');
const toolNames = ({ tools }) => tools.map(({ name }) => name);
const sections = (count: number) =>
  Array.from(
    { length: count },
    (_, at) => `## Topic ${at}\n\n${`Rule ${at} holds here. `.repeat(40)}\n`,
  ).join('\n');

describe('the scratchpad', () => {
  const compacting = parsePolicy({ ...presetById('summarise'), memory: { scratchpad: { maxTokens: 50 } } });

  it('survives a compaction that takes the call, and ends with the session', async () => {
    const memory = transientMemory();
    const turns = [call('think', { thought: 'It is pod 7.' }), call('think', { thought: 'Not DNS.' })];
    const first = await runScript([...turns, ...fetchLogs(12, 900)], {
      policy: compacting,
      budget: 6000,
      memory,
    });
    expect(first.moves).toContain('compact');
    expect(JSON.stringify(first.last.messages)).not.toContain('pod 7');
    expect(first.last.system).toContain('<scratchpad name="notes">\nIt is pod 7.\nNot DNS.\n</scratchpad>');
    expect(first.session.main.steps.at(-1).byCategory.memory).toBeGreaterThan(0);
    expect((await runScript([], { policy: compacting, memory })).last.system).not.toContain('pod 7');
  });

  it('refuses what does not fit and keeps its text, until it is rewritten', async () => {
    const { requests, session, contents } = await runScript(
      [
        call('think', { thought: 'Keep me.' }),
        call('think', { thought: 'word '.repeat(60) }),
        call('write_scratchpad', { text: 'Short.' }),
      ],
      { policy: compacting },
    );
    expect(lastText(requests[2])).toMatch(/Not saved.* of 50 tokens/);
    expect(requests[2].system).toContain('\nKeep me.\n</scratchpad>');
    expect(await readScratchpad(session.main, contents)).toBe('Short.');
  });
});

describe('memory files', () => {
  it('cost the default policy nothing while memory is empty', async () => {
    const { memory: _, ...without } = presetById('spillway');
    const [a, b] = [
      await runScript(fetchLogs(2, 100)),
      await runScript(fetchLogs(2, 100), { policy: without }),
    ];
    expect(a.session.events.slice(1)).toEqual(b.session.events.slice(1));
  });

  it('are written by one session and read in by the next', async () => {
    const memory = transientMemory();
    await runScript([call('write_memory', { name: 'AGENTS.md', text: 'Use pnpm.', basedOn: 0 })], {
      policy,
      memory,
    });
    const { requests } = await runScript([], { memory });
    expect(requests[0].system).toContain('<memory-file name="AGENTS.md" version="1">\nUse pnpm.\n');
    expect(toolNames(requests[0])).not.toContain('read_memory');
  });

  it('are not overwritten from an old version', async () => {
    const memory = transientMemory({ files: { 'AGENTS.md': 'One.' } });
    const append = (basedOn: number) =>
      call('write_memory', { name: 'AGENTS.md', text: 'Mine.', basedOn, append: true });
    const overtaken = () => (void memory.files.write('AGENTS.md', 'Theirs.', 1), append(1));
    const { requests } = await runScript([overtaken, append(2)], { policy, memory });
    expect(requests[1].messages.at(-1)).toMatchObject({
      failed: true,
      text: expect.stringMatching(/at version 2, not 1/),
    });
    expect(await memory.files.read('AGENTS.md')).toMatchObject({ text: 'Theirs.\n\nMine.', version: 3 });
  });

  it('show a large one as an outline, whose line numbers open the rest', async () => {
    const text = sections(40);
    const memory = transientMemory({ files: { 'AGENTS.md': text, 'STYLE.md': 'British spelling.' } });
    const readTopic = ({ system }) => {
      const startLine = Number(/L(\d+) ## Topic 31\n/.exec(system)[1]);
      return call('read_memory', { name: 'AGENTS.md', startLine, endLine: startLine + 2 });
    };
    const { requests, session, moves } = await runScript([readTopic], { memory });
    expect(requests[0].system).toContain('British spelling.');
    expect(requests[0].system).not.toContain('Rule 31');
    expect(session.main.steps[0].byCategory.memory).toBeLessThanOrEqual(2000);
    expect(lastText(requests[1])).toMatch(/## Topic 31\n.*\nL\d+: Rule 31 holds/);
    expect(moves).toEqual([]);
  });

  it('keep to their room however many there are, and the main one is still shown', async () => {
    const files = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`${at}.md`, `Fact ${at}.`]));
    const { requests, session } = await runScript([call('read_memory', { name: '7.md' })], {
      memory: transientMemory({ files: { ...files, 'AGENTS.md': 'Use pnpm.' } }),
      budget: 2000,
    });
    expect(session.main.steps[0].byCategory.memory).toBeLessThanOrEqual(500);
    expect(requests[0].system).toMatch(/Use pnpm[^]*300 more files[^]*\n0\.md\n[^]*Not shown: \d+ names/);
    expect(lastText(requests[1])).toContain('L1: Fact 7.');
  });

  it('have a row of the timeline, as each tier does', async () => {
    const memory = transientMemory({ files: { 'AGENTS.md': 'Use pnpm.' }, knowledge: { 'a.md': 'Valves.' } });
    const turns = [call('think', { thought: 'Hm.' }), call('search_knowledge', { query: 'valves' })];
    const { session } = await runScript(turns, { policy, memory });
    const { tracks } = chartDataOf(
      { session, thread: session.main, figures: stepFigures(session, session.main) } as OpenSession,
      6,
    );
    expect(tracks.map(({ tier, blocks }) => [tier, blocks.map(({ from }) => from)])).toEqual([
      ['scratchpad', [2]],
      ['file', [1]],
      ['knowledge', [3]],
    ]);
  });

  it('are read in pages that leave nothing out', async () => {
    const text = sections(40);
    const more = (request) => {
      const args = /More: read_memory (.*)$/.exec(lastText(request))?.[1];
      return args ? call('read_memory', JSON.parse(args)) : say('Done.');
    };
    const { last } = await runScript([call('read_memory', { name: 'a.md' }), ...Array(9).fill(more)], {
      memory: transientMemory({ files: { 'a.md': text } }),
    });
    expect([...allText(last).matchAll(/^L\d+: (.*)$/gm)].map((row) => `${row[1]}\n`).join('')).toBe(text);
  });

  it('are read in again after a compaction under claude-code, as they now stand', async () => {
    const run = (id: string) => {
      const memory = transientMemory({ files: { 'CLAUDE.md': 'Old rule.' } });
      const [first, ...rest] = fetchLogs(12, 900);
      const changing = () => (void memory.files.write('CLAUDE.md', 'New rule.', 1), first);
      const { rules } = presetById('summarise');
      return runScript([changing, ...rest], { policy: { ...presetById(id), rules }, budget: 6000, memory });
    };
    const { edits, requests } = await run('claude-code');
    const [compaction, reread] = edits;
    expect([compaction.edit.move, reread.step, reread.edit.why]).toEqual([
      'compact',
      compaction.step,
      'Memory files are read in again after a compaction.',
    ]);
    expect(requests.map(({ system }) => system.includes('New rule.')).indexOf(true)).toBe(
      compaction.step - 1,
    );
    expect((await run('spillway')).last.system).toContain('Old rule.');
  });
});

describe('the knowledge base', () => {
  const memory = transientMemory({
    knowledge: { 'rules.md': sections(9), 'pets.md': '# Pets\nThe zebra eats at noon.' },
  });

  it('stays outside the window until it is searched', async () => {
    const { requests, session } = await runScript([call('search_knowledge', { query: 'zebras' })], {
      memory,
    });
    expect(JSON.stringify(requests[0])).not.toContain('zebra');
    expect(lastText(requests[1])).toMatch(
      /^In 2 documents: 1 matching.*\n\[pets.md\] #1.*\nL1- # Pets\nL2: The zebra/,
    );
    expect(session.main.window.at(-2).block.memory).toEqual({ tier: 'knowledge', name: 'pets.md' });
    expect(session.handles.size).toBe(0);
  });

  it('is quoted by the built-in agent, for a question that it has no other skill for', async () => {
    const { last } = await runScript([call('search_knowledge', { query: 'When does the zebra eat?' })], {
      memory,
      questions: ['When does the zebra eat?'],
    });
    expect((await builtInModel.respond(last)).text).toMatch(
      /A passage of pets.md.*\nLine 1: # Pets\nLine 2: The zebra eats at noon.$/,
    );
  });

  it('is closed to a policy that has only memory files', async () => {
    const turns = [call('read_memory', { name: 'pets.md' })];
    const { last } = await runScript(turns, { memory, policy: presetById('claude-code') });
    expect(toolNames(last)).not.toContain('search_knowledge');
    expect(lastText(last)).toContain('There is nothing named "pets.md"');
  });
});
