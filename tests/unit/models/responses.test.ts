import { describe, expect, it, vi } from 'vitest';
import { connectModel } from '@/lib/agent/models/connect-model';
import { presetById } from '@/lib/agent/presets';
import { createIncident, incident } from '@/lib/demo/scenarios/incident/incident';
import { runScenario } from '@/lib/demo/scenarios/run-scenario';
import { PROVIDERS } from '@/lib/wire/formats';
import { scenarioById } from '@/lib/demo/scenarios/scenarios';
import { requestAtStep } from '@/lib/wire/request-at-step';
import { PROTOCOLS } from '../../support/model-servers/model-server';
import { call, say, together, tool } from '../agent/harness';
import { newContents } from '../payload/contents';
import { askThrough, FIRE, serve } from './connected';

const partsIn = ({ messages }, ...types) =>
  messages.flatMap(({ content }) => content).filter(({ type }) => types.includes(type));

describe.each(PROVIDERS)('through %s', (provider) => {
  it('makes one call a step, and records the model and the whole request as reported', async () => {
    const server = await serve(provider);
    const { session, answer } = await askThrough(server);
    expect(answer).toContain(FIRE);
    const { steps } = session.main;
    expect(steps.map(({ model, usage }) => [model, usage.input, usage.cacheRead ?? 0, usage.output])).toEqual(
      server.received.map(({ reply }) => ['stand-in', reply.input, reply.cached, reply.output]),
    );
    expect(steps[1].usage.cacheRead).toBe(steps[0].usage.input);
    expect(steps[1].usage.input).not.toBe(steps[1].tokens);
  });

  it('streams text before the response has ended', async () => {
    const server = await serve(provider, { reasons: true });
    let release;
    server.script = [{ holdUntil: new Promise((resolve) => (release = resolve)) }];
    const streamed = { assistant: '', reasoning: '' };
    const onText = (delta, kind) => {
      streamed[kind] += delta;
      release();
    };
    await askThrough(server, { onText });
    const replies = server.received.map(({ reply }) => reply);
    expect(streamed).toEqual({
      assistant: replies.map(({ text }) => text).join(''),
      reasoning: replies.map(({ reasoning }) => reasoning[0].text).join(''),
    });
  });

  it('runs parallel calls in one step, whatever their tools are called and return', async () => {
    const server = await serve(provider);
    const tools = [tool('blank', () => ''), { ...tool('half', () => 'cut \ud83d'), description: '\ud83d' }];
    server.script = [
      together(call('blank'), call('half'), call('open_file', { name: 'app.log' })),
      say('Done.'),
    ];
    const { session, answer } = await askThrough(server, { tools });
    expect([answer, session.main.steps.length]).toEqual(['Done.', 2]);
    expect(server.received[1].request.messages.slice(2).map(({ text }) => text)).toEqual([
      '[The result was empty.]',
      'cut \ufffd',
      expect.stringMatching(/^\[h_/),
    ]);
  });

  it('passes the incident by the real clock, with summaries from the model and reasoning on', async () => {
    vi.spyOn(incident, 'createTask').mockImplementation((seed) =>
      createIncident(seed, { eventBytes: 600_000 }),
    );
    const server = await serve(provider, { reasons: true });
    const session = await runScenario({
      scenario: 'incident',
      seed: 1,
      model: await connectModel(server.connection),
      policy: presetById('spillway'),
      contents: newContents(),
    });
    expect(session.stop).toMatchObject({ reason: 'answered', grade: { passed: true } });
    expect(session.start.time).not.toBe(scenarioById('incident').startsAt);
    const summaries = session.main.edits.flatMap(({ edit }) => edit.summaryCall ?? []);
    expect(summaries).toHaveLength(server.received.filter(({ isSummary }) => isSummary).length);
    expect(summaries[0].reported).toBe(true);
  });

  it("takes the whole route's address as a base URL, and sends its query on", async () => {
    const server = await serve(provider);
    const route = PROTOCOLS[provider].path;
    const connection = { ...server.connection, baseUrl: ` ${server.origin}${route}/?api-version=1` };
    await askThrough(server, { connection });
    expect(server.received[0].url).toBe(`${route}?api-version=1`);
  });
});

describe('Anthropic', () => {
  const thinking = {
    ...say('Hello.'),
    reasoning: [{ text: `A long thought. ${'😀 '.repeat(99)}` }, { text: '' }],
  };

  it('gets breakpoints after the system text, the last request and this one', async () => {
    const server = await serve('anthropic');
    const { session } = await askThrough(server);
    const { body, headers } = server.received.at(-1);
    const marked = body.messages.flatMap(({ content }, turn) => (content.at(-1).cache_control ? turn : []));
    expect(marked).toEqual([body.messages.length - 3, body.messages.length - 1]);
    expect(body.system[0].cache_control).toEqual({ type: 'ephemeral' });
    expect(headers['anthropic-dangerous-direct-browser-access']).toBe('true');
    expect(session.main.steps[0].usage.cacheWrite).toBeGreaterThan(0);
  });

  it('gets signed and redacted reasoning back as it came, after a reload', async () => {
    const server = await serve('anthropic');
    server.script = [thinking];
    const { resume, contents } = await askThrough(server, { connect: { thinkingTokens: 2000 } });
    const { session } = await resume({ message: { text: 'What failed?' } });
    const { body, status } = server.received[1];
    expect([status, body.thinking]).toEqual([200, { type: 'enabled', budget_tokens: 2000 }]);
    const sent = partsIn(body, 'thinking', 'redacted_thinking');
    expect(sent).toEqual([
      { type: 'thinking', thinking: thinking.reasoning[0].text, signature: expect.any(String) },
      { type: 'redacted_thinking', data: expect.any(String) },
    ]);
    const { body: shown } = await requestAtStep(session, session.main, 2, 'anthropic', contents);
    expect(partsIn(shown, 'thinking', 'redacted_thinking')).toEqual(sent);
  });

  it('goes on without reasoning whose signature an edit has broken, and keeps what comes later', async () => {
    const server = await serve('anthropic', { reasons: true });
    server.script = [thinking];
    const { resume } = await askThrough(server);
    const { answer } = await resume({ message: { text: 'What failed?' }, tools: [tool('new', () => '')] });
    expect(answer).toContain(FIRE);
    const [, refused, ...later] = server.received;
    expect(refused.status).toBe(400);
    expect(later.map(({ status, body }) => [status, partsIn(body, 'thinking').length])).toEqual(
      later.map((_, index) => [200, index]),
    );
  });
});

describe('a stand-in server refuses', () => {
  const user = (content) => ({ role: 'user', content });
  const text = (value) => [{ type: 'text', text: value }];
  const use = { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'ls', input: {} }] };
  const calling = { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'ls', arguments: '{}' } }] };

  it.each([
    [
      'openai-compatible',
      [user('Hi'), { role: 'tool', tool_call_id: 'a', content: 'x' }],
      'must answer a call',
    ],
    ['openai-compatible', [user('Hi'), calling, user('Hi')], 'no tool message'],
    ['openai-compatible', [user('\ud83d')], 'lone surrogate'],
    ['openai-compatible', [user(' ')], 'is empty'],
    ['openai-compatible', [user('word '.repeat(200))], 'maximum context length'],
    [
      'anthropic',
      [user([{ type: 'tool_result', tool_use_id: 'a', content: 'x' }])],
      'one tool_result for each',
    ],
    ['anthropic', [user(text('Hi')), use, user(text('Hi'))], 'one tool_result for each'],
    ['anthropic', [user(text('\ud83d'))], 'lone surrogate'],
    ['anthropic', [user(text(''))], 'must hold text'],
    ['anthropic', [user(text('word '.repeat(200)))], 'prompt is too long'],
  ])('%s: case %#', async (provider, messages, cause) => {
    const server = await serve(provider, { apiKey: '', contextTokens: 100 });
    const response = await fetch(`${server.origin}${PROTOCOLS[provider].path}`, {
      method: 'POST',
      headers: { 'anthropic-version': '2023-06-01' },
      body: JSON.stringify({ model: 'stand-in', stream: true, max_tokens: 9, messages }),
    });
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(cause)]);
  });
});
