import { describe, expect, it } from 'vitest';
import { claudeCode } from '@/lib/import/formats/claude-code';
import { chain, prompt, reply, result, text, use } from './claude-lines';
import { outlineOf, readWith, windowOf } from './outline';

const definition = (name) => ({ name, description: `Does ${name}`, input_schema: {} });
const shown = (...names) =>
  `tools: ${JSON.stringify(names.map((name) => ({ name, description: `Does ${name}`, parameters: {} })))}`;
const shape = (shapeHash, system, ...tools) => ({
  type: 'api-request-shape',
  shapeHash,
  shape: { system: [text('x-anthropic-billing-header: cc=1'), text(system)], tools },
});
const blob = (hash, role, ...content) => ({ type: 'api-request-blob', hash, message: { role, content } });
const request = (id, shapeHash, tail = [], base = undefined) => ({
  type: 'api-request',
  id,
  shapeHash,
  tail,
  base,
});
const answer = (requestRef, block) => ({ ...reply(`msg-${requestRef}`, block), requestRef });
const reminder = (words) => `<system-reminder>\n${words}\n</system-reminder>`;
const sentResult = (id, content) => ({ type: 'tool_result', tool_use_id: id, content });
const read = (records, ...lines) => readWith(claudeCode, [...records, ...chain(...lines)]);

describe("Claude Code's records of its requests", () => {
  it('put the system text and the tools on top, and keep them through a compaction', () => {
    const { thread, unknown } = read(
      [shape('s', 'Be good.', definition('Read')), request('1', 's'), request('2', 's')],
      prompt('Go'),
      answer('1', text('Done')),
      { type: 'system', subtype: 'compact_boundary' },
      { ...prompt('So far'), isCompactSummary: true },
      answer('2', text('More')),
    );
    const top = ['system: Be good.', shown('Read')];
    expect(outlineOf(thread).slice(0, 4)).toEqual([...top, 'user: Go', 'step']);
    expect(windowOf(thread)).toEqual([...top, 'summary: So far', 'assistant: More']);
    expect(unknown).toEqual([]);
  });

  it('show a change of tools, and a session that an older version began, as edits', () => {
    const { thread } = read(
      [shape('a', 'Be good.'), shape('b', 'Be better.'), request('2', 'a'), request('3', 'b')],
      prompt('Go'),
      ...['1', '2', '3'].map((id) => answer(id, text(id))),
    );
    expect(outlineOf(thread).filter((entry) => !entry.includes(':'))).toEqual([
      'step',
      'rewrite',
      'step',
      'rewrite',
      'step',
    ]);
    expect(windowOf(thread).slice(0, 2)).toEqual(['system: Be better.', 'user: Go']);
  });

  it('add only the text that no line holds, also from a request that got no response', () => {
    const { thread } = read(
      [
        shape('s', ''),
        blob('u', 'user', text(reminder('Be kind.')), text('Go')),
        blob('d', 'system', text('It is Monday.\n\nThe disk is full.')),
        request('failed', 's', ['u', 'd']),
        request('1', 's', [], 'failed'),
      ],
      prompt('Go'),
      {
        type: 'attachment',
        attachment: { type: 'date' },
        rendered: [{ content: reminder('It is Monday.') }],
      },
      answer('1', text('Done')),
    );
    expect(windowOf(thread)).toEqual([
      'user: Go',
      ...['It is Monday.', 'Be kind.', 'The disk is full.'].map((words) => `user: ${reminder(words)}`),
      'assistant: Done',
    ]);
  });

  it('give a result as it was sent', () => {
    const { thread } = read(
      [
        shape('s', ''),
        blob('longer', 'user', sentResult('a', `Text\n\n${reminder('Mind the to-do list.')}`)),
        blob('shorter', 'user', sentResult('a', '[cleared]')),
        request('2', 's', ['longer']),
        request('3', 's', ['shorter']),
      ],
      prompt('Go'),
      answer('1', use('a')),
      result('a', 'Text'),
      answer('2', text('Read')),
      answer('3', text('Done')),
    );
    expect(outlineOf(thread).slice(3, 6)).toEqual([
      'result Read: Text',
      `user: ${reminder('Mind the to-do list.')}`,
      'step',
    ]);
    expect(windowOf(thread)[2]).toBe('result Read: [cleared]');
  });

  it('count a deferred tool from the result that loads it', () => {
    const deferred = (name) => ({ ...definition(name), defer_loading: true });
    const reference = [{ type: 'tool_reference', tool_name: 'Mail' }];
    const { thread } = read(
      [
        shape('a', '', definition('Search'), deferred('Placeholder')),
        shape('b', '', definition('Search'), deferred('Placeholder'), deferred('Mail')),
        blob('found', 'user', sentResult('c', reference)),
        request('1', 'a'),
        request('2', 'b', ['found']),
      ],
      prompt('Go'),
      answer('1', use('c', 'Search')),
      result('c', reference),
      answer('2', text('Done')),
    );
    const outline = outlineOf(thread);
    expect([outline[0], ...outline.slice(-3)]).toEqual([
      shown('Search'),
      shown('Mail'),
      'step',
      'assistant: Done',
    ]);
    expect(outline).not.toContain('rewrite');
  });

  it('fall back on the snapshots, of which only the second lists the tools', () => {
    const snapshot = (more) => ({
      type: 'attachment',
      attachment: { type: 'prompt_snapshot', systemPrompt: ['One.', 'Two.'], ...more },
    });
    const { thread, unknown } = read(
      [],
      prompt('Go'),
      snapshot({}),
      reply('1', text('A')),
      snapshot({ cliPrefix: 'You are an agent.', tools: [{ name: 'Read', schema: definition('Read') }] }),
      reply('2', text('B')),
    );
    expect(outlineOf(thread)).toEqual([
      'system: You are an agent.\n\nOne.\n\nTwo.',
      shown('Read'),
      'user: Go',
      ...['step', 'assistant: A', 'step', 'assistant: B'],
    ]);
    expect(unknown).toEqual([]);
  });
});
