import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { APIS, READERS } from '../../support/strict-provider/client';
import { bigLog } from '../live/support';
import { Agent, callReader, handleIn, isPointer, log, useRig } from './support';

const rig = useRig();
const SOURCE = ['thread', 'session', 'events']
  .map((name) => readFileSync(`lib/core/session/${name}.ts`, 'utf8'))
  .join('');

async function withPointer(api, settings?, text = log('a')) {
  const agent = new Agent(rig, api, settings);
  await agent.call(text);
  await agent.answer();
  return { agent, handle: handleIn(agent.results[0]) };
}

describe.each(APIS)('%s', (api) => {
  describe.each([false, true])('streamed: %s', (stream) => {
    test("a reader's call is the agent's own, and stays in its history", async () => {
      const { agent, handle } = await withPointer(api, { fields: { stream } });
      const reply = await agent.read('grep_handle', { handle, pattern: 'request 123 ' });
      expect(agent.received).toBe(agent.upstream.at(-1).response);
      await agent.answer();
      expect(agent.upstream).toHaveLength(4);
      expect(agent.upstream.at(-1).tools.map(({ name }) => name)).toEqual(['bash', ...READERS]);
      expect(agent.upstream.at(-1).results[1]).toMatchObject({ tool: READERS[1], text: reply });
      expect(reply).toContain('INFO a request 123 took 12 ms');
    });

    test("a reader and the agent's tool that are called together get one result each", async () => {
      const { agent, handle } = await withPointer(api, { fields: { stream } });
      const calls = await agent.step({ calls: [{ tool: READERS[0], input: { handle } }, { tool: 'bash' }] });
      expect(calls.map(({ tool }) => tool)).toEqual([READERS[0], 'bash']);
      const { text } = await callReader(rig.gateway.home, 'read_handle', { handle });
      agent.give([calls[0].id, text], [calls[1].id, log('b')]);
      await agent.answer();
      expect(agent.upstream.at(-1).results.slice(1)).toMatchObject([
        { id: calls[0].id, text },
        { id: calls[1].id, text: expect.stringMatching(/^\[h_/) },
      ]);
    });
  });

  test.each([[['bash']], [[]]])('a request whose tools are %j gets no pointer and no tool', async (tools) => {
    await withPointer(api);
    const agent = new Agent(rig, api, { tools });
    await agent.call(log('a'));
    const body = JSON.stringify(agent.body);
    await agent.answer();
    expect(String(agent.upstream.at(-1).raw)).toBe(body);
  });

  test("a reader's reply is a page, and is never offloaded, however it was called", async () => {
    const { agent, handle } = await withPointer(api, {}, bigLog('a', 5000));
    const page = await agent.read('read_handle', { handle });
    expect(page.length).toBeLessThan(bigLog('a', 5000).length / 4);
    await agent.call(log('b'), { handle }, 'spillway_read_handle');
    await agent.call(log('c'), { handle }, 'mcp__my-tools__grep_handle');
    await agent.call(log('d'), { command: `spillway read ${handle}` });
    await agent.call(log('e'), { command: `cat ${rig.gateway.home}/payloads/0123` });
    await agent.answer();
    expect(agent.results.slice(1)).toEqual([page, ...[...'bcde'].map(log)]);
  });

  test('a result far longer than a page is offloaded, although its call names a reader', async () => {
    const { agent, handle } = await withPointer(api);
    await agent.call(bigLog('b', 5000), { handle }, 'query_handle');
    await agent.call(bigLog('c', 5000), { handle }, 'mcp__my-tools__grep_handle');
    await agent.call(bigLog('d', 5000), { command: `spillway read ${handle}; cat build.log` });
    await agent.call(bigLog('e', 5000), { command: `cat ${rig.gateway.home}/payloads/0123` });
    await agent.answer();
    expect(agent.results.map(isPointer)).toEqual([true, true, true, true, true]);
  });

  test('source code arrives unchanged, however it was read', async () => {
    const agent = new Agent(rig, api);
    const numbered = SOURCE.replace(/^/gm, '    12\t');
    const reads: [string, object, string][] = [
      [numbered, { file_path: '/app/thread.ts' }, 'Read'],
      [SOURCE, { command: 'view', path: 'thread.ts' }, 'str_replace_editor'],
      [SOURCE, { command: 'cat thread.ts' }, 'bash'],
      [SOURCE, { command: ['bash', '-lc', "sed -n '1,900p' thread.ts"] }, 'shell'],
      [numbered, { command: 'nl -ba thread.ts' }, 'bash'],
      [`total 8\n${SOURCE}`, { command: 'cd app && ls -l; cat thread.ts | head -900' }, 'bash'],
      [SOURCE, { code: 'text((await tools.exec_command({ cmd: "cat thread.ts" })).output)' }, 'exec'],
    ];
    for (const read of reads) await agent.call(...read);
    await agent.call(log('a'));
    await agent.answer();
    expect(agent.results).toEqual([...reads.map(([text]) => text), expect.stringMatching(/^\[h_/)]);
  });
});

test("a reader's text matches the original exactly", async () => {
  const odd = ['\tindented,  with two spaces and a trailing one ', 'café 😀 "quoted" \\ <b>&amp;</b>'];
  const { handle } = await withPointer('anthropic', {}, [...odd, log('a')].join('\n'));
  const { text } = await callReader(rig.gateway.home, 'read_handle', { handle });
  for (const line of odd) expect(text).toContain(`${line}\n`);
});

test('a pointer shows real lines under their numbers, and says that the original is intact', async () => {
  const lines = bigLog('a').split('\n');
  const { agent } = await withPointer('anthropic', {}, lines.join('\n'));
  const [pointer] = agent.results;
  expect(isPointer(pointer)).toBe(true);
  const quoted = [...pointer.matchAll(/ L([\d,]+) (.*)$/gm)];
  expect(quoted.map(([, , text]) => text)).toContain(lines[700]);
  for (const [, number, text] of quoted) expect(text).toBe(lines[Number(number.replace(',', '')) - 1]);
  expect(pointer).toContain('1,500 lines');
  expect(pointer).toContain('Not the content. Original intact');
});
