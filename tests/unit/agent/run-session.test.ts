import { describe, expect, it, vi } from 'vitest';
import { attachmentTask, storeAttachments } from '@/lib/agent/attachment-task';
import { presetById } from '@/lib/agent/presets';
import { totalsOf } from '@/lib/core/session/totals';
import { answersOf } from '../../support/session-state';
import { newContents } from '../payload/contents';
import { call, fetchLog, fetchLogs, lastText, logText, runScript, say, together, tool } from './harness';

function fail(message: string): never {
  throw new Error(message);
}

describe('a run stops', () => {
  it('as answered once each question has its answer, which is then graded', async () => {
    const grade = vi.fn(() => ({ passed: true, checks: [] }));
    const turns = [{ ...fetchLog(1, 20), text: 'Looking.' }, say('One.'), say('Two.')];
    const { stop, session, contents, last } = await runScript(turns, {
      questions: ['First?', 'Second?'],
      grade,
    });
    expect(stop).toMatchObject({ reason: 'answered', grade: { passed: true } });
    expect(lastText(last)).toBe('Second?');
    expect(grade).toHaveBeenCalledWith(['One.', 'Two.']);
    expect(await answersOf(session, contents)).toEqual(['One.', 'Two.']);
  });

  it('with an overflow, before the request is sent, and names the largest block', async () => {
    const { stop, requests, session } = await runScript([fetchLog(1, 5000)], {
      policy: presetById('none'),
      budget: 4000,
    });
    expect(stop.reason).toBe('overflow');
    expect(stop.detail).toMatch(
      /Step 2 needs 5,\d{3} tokens.* context limit is 4,000.*"fetch\(name=1, lines=500\)", at 5,000/,
    );
    expect(requests).toHaveLength(1);
    expect(totalsOf(session)).toMatchObject({ steps: 1, peakTokens: session.main.tokens });
  });

  it('not while the window is exactly the budget', async () => {
    const run = (budget) => runScript([fetchLog(1, 500)], { policy: presetById('none'), budget });
    const { peakTokens } = totalsOf((await run(32_000)).session);
    expect((await run(peakTokens)).stop.reason).toBe('answered');
    expect((await run(peakTokens - 1)).stop.reason).toBe('overflow');
  });

  it('at the step limit', async () => {
    const { stop, requests } = await runScript(fetchLogs(9, 10), { stepLimit: 3 });
    expect([stop.reason, requests.length]).toEqual(['step-limit', 3]);
  });

  it('for want of progress when a call gives the same result a fourth time', async () => {
    const { stop, requests } = await runScript(Array(9).fill(fetchLog(1, 10)));
    expect([stop.reason, requests.length]).toEqual(['no-progress', 4]);
    expect(stop.detail).toBe('fetch(name=1, lines=1) gave the same result 4 times.');
  });

  it('not while a repeated call gives new results', async () => {
    let polls = 0;
    const { stop } = await runScript(Array(9).fill(call('poll')), {
      tools: [tool('poll', () => `${++polls}`)],
    });
    expect([stop.reason, polls]).toEqual(['answered', 9]);
  });

  it('as cancelled in the middle of a result, of which it keeps no handle', async () => {
    const controller = new AbortController();
    const stream = Array(300).fill(Buffer.from(logText(1, 900)));
    const { stop, session } = await runScript([call('huge')], {
      tools: [tool('huge', () => ({ stream }))],
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    expect([stop.reason, session.handles.size]).toEqual(['cancelled', 0]);
    expect(session.main.window.at(-1).block.kind).toBe('call');
  });

  it('as cancelled between the calls of one response, without making the rest', async () => {
    const controller = new AbortController();
    const second = vi.fn(() => '');
    const { stop } = await runScript([together(call('first'), call('second'))], {
      tools: [tool('first', () => (controller.abort(), '')), tool('second', second)],
      signal: controller.signal,
    });
    expect(stop.reason).toBe('cancelled');
    expect(second).not.toHaveBeenCalled();
  });

  it.each([
    ['model', [() => fail('Rate limited')], {}],
    [
      'summariser',
      fetchLogs(9, 500),
      { policy: presetById('summarise'), budget: 3000, summarise: () => fail('Rate limited') },
    ],
    ['grader', [], { grade: () => fail('Rate limited') }],
  ])('with an error, and its cause, when the %s throws', async (_, turns, setup) => {
    const { stop, session } = await runScript(turns, setup);
    expect(stop).toMatchObject({ reason: 'error', detail: expect.stringContaining('Rate limited') });
    expect(session.events.at(-1)).toBe(stop);
  });
});

describe('a call that goes wrong is a failed result, and the run goes on', () => {
  function* brokenStream() {
    yield Buffer.from('partial');
    fail('Connection reset');
  }
  const tools = [
    tool('throws', () => fail('No such pod')),
    tool('breaks', () => ({ stream: brokenStream() })),
  ];

  it.each([
    ['an unknown tool', call('rm'), 'There is no tool "rm". The tools are: fetch, throws'],
    ['arguments that are not JSON', { text: '', calls: [{ tool: 'fetch', arguments: '{oops' }] }, 'not JSON'],
    ['arguments that do not fit', call('fetch', { name: 'a' }), 'do not fit. lines:'],
    ['a tool that throws', call('throws'), 'No such pod'],
    ['a stream that breaks off', call('breaks'), 'The result broke off: Connection reset'],
    ['a reader that the policy does not offer', call('read_handle'), 'There is no tool "read_handle"'],
  ])('%s', async (_, turn, text) => {
    const { stop, last } = await runScript([turn], { tools, policy: presetById('none') });
    expect(last.messages.at(-1)).toMatchObject({ failed: true, text: expect.stringContaining(text) });
    expect(stop.reason).toBe('answered');
  });
});

it('gives no tool a 64-bit id that has been rounded', async () => {
  const calls = ['1917000000000000123', '0.12345678901234567891'].map((id) => ({
    tool: 'echo',
    arguments: `{"id":${id}}`,
  }));
  const { last } = await runScript([{ text: '', calls }], { tools: [tool('echo', ({ id }) => String(id))] });
  expect(last.messages.slice(-2)).toMatchObject([
    { failed: true, text: expect.stringContaining('1917000000000000123 is too large') },
    { failed: false, text: '0.12345678901234568' },
  ]);
});

it('tells a listener of every event, in order', async () => {
  const heard = [];
  const { session } = await runScript([fetchLog(1, 5000)], { onEvent: (event) => heard.push(event) });
  expect(heard).toEqual(session.events);
});

it('opens attached files by name, and tells two of one name apart', async () => {
  const contents = newContents();
  const files = ['first', 'second'].map((text) => ({ name: 'app.log', bytes: [Buffer.from(text)] }));
  const { tools, questions } = attachmentTask('Why?', await storeAttachments(files, contents));
  const opens = ['app.log', 'app (2).log', 'other.log'].map((name) => call('open_file', { name }));
  const { last } = await runScript([together(...opens)], { tools, questions, contents });
  expect(last.messages.slice(-3).map(({ text }) => text)).toEqual([
    'first',
    'second',
    'No file "other.log" is attached. The files are ["app.log","app (2).log"].',
  ]);
});
