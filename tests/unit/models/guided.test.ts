import { describe, expect, it } from 'vitest';
import { answerListener, readGuided } from '@/lib/agent/models/guided-response';
import { testConnection } from '@/lib/agent/models/test-connection';
import { guide } from '@/lib/wire/guided';
import { requestAtStep } from '@/lib/wire/request-at-step';
import { say } from '../agent/harness';
import { askThrough, FIRE, HELLO, serve } from './connected';

const SMALL = { contextTokens: 4096, parameters: 1.7e9, supportsTools: false };
const json = (value) => say(JSON.stringify(value));
const OPEN = json({ tool: 'open_file', arguments: { name: 'app.log' } });
const choicesOf = (schema) =>
  (schema.anyOf ?? [schema]).map(({ properties }) => properties.tool?.enum[0] ?? 'answer');
const schemaOf = ({ body }) => body.response_format.json_schema.schema;

async function smallRun(settings) {
  const server = await serve('openai-compatible', settings);
  const onRequest = () => {
    const [handle] = /h_\w+/.exec(JSON.stringify(server.received.at(-1)?.body)) ?? [];
    server.script.push(
      [
        OPEN,
        json({ tool: 'search_handles', arguments: { query: 'fire' } }),
        json({ answer: `"${FIRE}" in ${handle}` }),
      ][server.received.length],
    );
  };
  const streamed = [];
  const run = await askThrough(server, { onRequest, onText: (delta) => streamed.push(delta) });
  return { ...run, sent: server.received, streamed };
}

describe('a small model', () => {
  it.each(['Ollama', 'llama.cpp', 'LM Studio'])(
    'on %s completes a tool loop with no settings',
    async (posesAs) => {
      const { answer, streamed, session, sent } = await smallRun({ ...SMALL, posesAs });
      expect(answer).toMatch(`"${FIRE}" in h_`);
      expect(streamed.join('')).toBe(answer);
      expect(session.budget).toEqual({ tokens: 2048, source: 'server' });
      expect(sent[0].body).toMatchObject({ temperature: 0, max_tokens: 1024 });
    },
  );

  it('must look first, and is then held to the handles and calls that can help', async () => {
    const { sent, session } = await smallRun({ ...SMALL, posesAs: 'llama.cpp' });
    const [first, second] = sent.map(schemaOf);
    expect(choicesOf(first)).toEqual(['open_file']);
    expect(first.anyOf[0].properties.arguments.properties.name.enum).toEqual(['app.log']);
    expect(choicesOf(second)).toEqual(['grep_handle', 'read_handle', 'search_handles', 'answer']);
    expect(second.anyOf[0].properties.arguments.properties.handle.enum).toEqual([...session.handles.keys()]);
  });

  it('gets requests that only grow, and that can be shown again exactly', async () => {
    const { sent, session, contents } = await smallRun({ ...SMALL, posesAs: 'llama.cpp' });
    expect(sent).toHaveLength(3);
    for (const [at, { body }] of sent.entries()) {
      const earlier = sent[at - 1]?.body.messages ?? [];
      expect(body.messages.slice(0, earlier.length)).toEqual(earlier);
      const shown = await requestAtStep(session, session.main, at + 1, undefined, contents);
      expect(shown).toEqual({ body, note: expect.stringContaining('exactly') });
    }
  });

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
      choicesOf(guide({ ...HELLO, tools, messages: [...HELLO.messages, ...more.flat()] }).schema);
    const [a, b] = [exchange('{"word":"a"}'), exchange('{"word":"b"}')];
    expect(choicesAfter(a, b)).toEqual(['find', 'answer']);
    expect(choicesAfter(a, b, a)).toEqual(['answer']);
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
