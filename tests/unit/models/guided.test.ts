import { describe, expect, it } from 'vitest';
import { answerListener, readGuided } from '@/lib/agent/models/guided-response';
import { testConnection } from '@/lib/agent/models/test-connection';
import { parsePolicy } from '@/lib/agent/policy';
import { guide } from '@/lib/wire/guided';
import { requestAtStep } from '@/lib/wire/request-at-step';
import { say } from '../agent/harness';
import { newContents } from '../payload/contents';
import { askThrough, attach, FIRE, HELLO, LOG, serve } from './connected';

const SMALL = { contextTokens: 4096, parameters: 1.7e9, supportsTools: false };
const json = (value) => say(JSON.stringify(value));
const OPEN = json({ tool: 'open_file', arguments: { name: 'app.log' } });
const choicesOf = (schema) => schema?.anyOf.map(({ properties }) => properties.tool?.enum[0] ?? 'answer');
const schemaOf = ({ body }) => body.response_format?.json_schema.schema;

const SEARCH = json({ tool: 'search_handles', arguments: { query: 'fire' } });
const miss = (query: string) => json({ tool: 'search_handles', arguments: { query } });

async function smallRun(settings, { turns = [OPEN, SEARCH, say(FIRE)], ...options } = {}) {
  const server = await serve('openai-compatible', { posesAs: 'llama.cpp', ...SMALL, ...settings });
  server.script = [...turns];
  const streamed = [];
  const run = await askThrough(server, { onText: (delta) => streamed.push(delta), ...options });
  return { ...run, sent: server.received, streamed };
}

describe('a small model', () => {
  it.each(['Ollama', 'llama.cpp', 'LM Studio'])(
    'on %s completes a tool loop with no settings',
    async (posesAs) => {
      const { answer, streamed, session, sent } = await smallRun({ posesAs });
      expect(answer).toBe(FIRE);
      expect(streamed.join('')).toBe(answer);
      expect(session.budget).toEqual({ tokens: 2048, source: 'server' });
      expect(sent[0].body).toMatchObject({ temperature: 0, max_tokens: 1024 });
    },
  );

  it('must look first, and is then held to the handles and calls that can help', async () => {
    const { sent, session } = await smallRun({});
    const [first, second, third] = sent.map(schemaOf);
    expect(choicesOf(first)).toEqual(['open_file']);
    expect(first.anyOf[0].properties.arguments.properties.name.enum).toEqual(['app.log']);
    expect(choicesOf(second)).toEqual(['search_handles', 'grep_handle', 'read_handle', 'answer']);
    expect(second.anyOf[1].properties.arguments.properties.handle.enum).toEqual([...session.handles.keys()]);
    expect(third).toBeUndefined();
    expect(sent.map(({ body }) => body.stop?.[0])).toEqual([undefined, undefined, '\n\nResult of ']);
  });

  it('may not answer from a pointer that lacks what it was asked about, and gives up after two empty reads', async () => {
    const turns = [OPEN, miss('x1'), miss('x2'), say('Nothing.')];
    const { sent } = await smallRun({}, { turns, question: 'What became of order 4711?' });
    expect(schemaOf(sent[1]).anyOf).toMatchObject([
      { properties: { arguments: { properties: { pattern: { enum: ['4711'] } } } } },
    ]);
    const mayAnswer = sent.map((each) => choicesOf(schemaOf(each))?.includes('answer'));
    expect(mayAnswer).toEqual([false, false, true, undefined]);
  });

  it('may not answer from a blind pointer until a read finds something, or two do not', async () => {
    const rules = [{ type: 'offload', over: { tokens: 200 }, pointer: 'bare' }];
    const policy = parsePolicy({ id: 'blind', name: 'Blind', readers: ['search_handles'], rules });
    const mayAnswer = async (...reads) => {
      const { sent } = await smallRun({}, { policy, turns: [OPEN, ...reads, say('Done.')] });
      return sent.slice(1).map((each) => choicesOf(schemaOf(each))?.includes('answer') ?? true);
    };
    expect(await mayAnswer(SEARCH)).toEqual([false, true]);
    expect(await mayAnswer(miss('x1'), miss('x2'))).toEqual([false, false, true]);
  });

  it('has its pattern matched as plain text, in any case', async () => {
    const contents = newContents();
    const attachments = await attach(contents, 'app.log', `${LOG}make: *** [all] Error 1\n`);
    const { session } = await smallRun({}, { contents, attachments });
    const [handle] = session.handles.keys();
    const grep = json({ tool: 'grep_handle', arguments: { handle, pattern: '*** [ALL] error' } });
    const { results } = await smallRun({}, { contents, attachments, turns: [OPEN, grep, say('Done.')] });
    expect(await contents.text(results.at(-1).content)).toContain('1 matching line');
  });

  it.each([1.7e9, 27e9])(
    'gets requests that only grow, and that can be shown again exactly (%d)',
    async (parameters) => {
      const { sent, session, contents } = await smallRun({ parameters });
      const prompts = sent.map(({ body }) =>
        body.messages.map(({ role, content }) => `<${role}>${content}`).join(''),
      );
      expect(prompts.map((prompt, at) => prompt.startsWith(prompts[at - 1] ?? ''))).toEqual([
        true,
        true,
        true,
      ]);
      for (const [at, { body }] of sent.entries()) {
        const shown = await requestAtStep(session, session.main, at + 1, undefined, contents);
        expect(shown).toEqual({ body, note: expect.stringContaining('exactly') });
      }
    },
  );

  it('passes the connection test, though its template knows no tools', async () => {
    const server = await serve('openai-compatible', { ...SMALL, posesAs: 'Ollama' });
    server.script = [json({ tool: 'ping', arguments: { word: 'hello' } })];
    expect(await testConnection(server.connection)).toMatchObject({ ok: true });
  });
});

it.each([
  ['a large model that knows tools', { parameters: 8e9 }, 7],
  ['a small one that reasons', { parameters: 1.7e9, reasons: true }, 5],
])('%s calls them its own way', async (_, settings, tools) => {
  const server = await serve('openai-compatible', { posesAs: 'Ollama', contextTokens: 8192, ...settings });
  server.script = [say('Done.')];
  await askThrough(server);
  const [{ body }] = server.received;
  expect([body.tools.length, body.response_format, body.max_tokens]).toEqual([tools, undefined, undefined]);
});

it('a large model whose template knows no tools is guided, and may read as often as it likes', async () => {
  const turns = [OPEN, SEARCH, json({ answer: FIRE })];
  const { sent, answer, streamed } = await smallRun({ parameters: 27e9 }, { turns });
  expect(choicesOf(schemaOf(sent[2]))).toEqual(expect.arrayContaining(['open_file', 'run_code', 'answer']));
  expect([answer, streamed.join('')]).toEqual([FIRE, FIRE]);
});

describe('a guided request', () => {
  const toolWith = (parameters) => ({ name: 'find', description: 'Finds.', parameters });
  const exchange = (args: string) => [
    { role: 'assistant', text: '', calls: [{ id: 'a', tool: 'find', arguments: args }] },
    { role: 'tool', callId: 'a', tool: 'find', text: 'Nothing.', failed: false },
  ];

  it('is a plain chat while there is nothing to call', () => {
    expect(guide({ ...HELLO, tools: [{ ...toolWith({}), name: 'grep_handle' }] })).toEqual({ plain: HELLO });
  });

  it('allows only an answer after a call is repeated, until the next question', () => {
    const tools = [toolWith({ properties: { word: { type: 'string' } } })];
    const choicesAfter = (...more) =>
      choicesOf(
        guide({ ...HELLO, isSmall: true, tools, messages: [...HELLO.messages, ...more.flat()] }).schema,
      );
    const [a, b] = [exchange('{"word":"a"}'), exchange('{"word":"b"}')];
    expect(choicesAfter(a, b)).toEqual(['find', 'answer']);
    expect(choicesAfter(a, b, a)).toBeUndefined();
    expect(choicesAfter(a, b, a, HELLO.messages)).toEqual(['find', 'answer']);
  });

  it("keeps a tool's references whole, and leaves out what a grammar cannot hold", () => {
    const properties = { pattern: { type: 'string', pattern: '\\d' }, near: { $ref: '#/$defs/place' } };
    const { schema } = guide({
      ...HELLO,
      tools: [toolWith({ properties, $defs: { place: { type: 'string' } } })],
    });
    expect(schema.anyOf[0].properties.arguments.properties).toEqual({
      pattern: { type: 'string' },
      near: { $ref: '#/$defs/tool0/$defs/place' },
    });
    expect(schema.$defs.tool0.$defs.place).toEqual({ type: 'string' });
  });
});

describe('a guided response', () => {
  it('streams its answer, wherever the pieces break', () => {
    const shown = [];
    const listen = answerListener((delta) => shown.push(delta));
    for (const character of String.raw`{ "answer" : "a\n\"b\" \\ \u00e9 \ud83d\ude00" }`)
      listen(character, 'assistant');
    expect(shown.join('')).toBe('a\n"b" \\ é 😀');
    expect(shown.every((delta) => delta.isWellFormed())).toBe(true);
  });

  it.each([
    [
      say('{"tool":"a","arguments":{"id":12345678901234567890}}'),
      { text: '', calls: [{ tool: 'a', arguments: '{"id":12345678901234567890}' }] },
    ],
    [
      { ...say('{"answer":"So fa'), unfinished: 'Cut.' },
      { text: 'So fa', unfinished: 'Cut.' },
    ],
    [say('{"other":1}'), { calls: [], unfinished: expect.stringContaining('neither') }],
    [say('Plain words.'), say('Plain words.')],
  ])('%j is read', (response, read) => expect(readGuided(response)).toMatchObject(read));
});
