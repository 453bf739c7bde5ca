import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { InputError } from '@/lib/core/text/errors';
import { Random } from '@/lib/core/text/random';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { chain, prompt, reply, result, text, use } from './claude-lines';
import * as codex from './codex-lines';
import { follower, meaningsOf, shownBy } from './following';
import { fileOf, jsonl, open } from './open';
import { claudeRun, codexRun, type Write } from './random-runs';

/** Follows the writes in pieces that end anywhere, even within a character, and compares with whole imports. */
async function expectSameAsWhole(writes: Write[], random: Random, pieces: number) {
  const following = await follower();
  const written = new Map<string, Buffer>();
  const meanings = new Map();
  async function look() {
    const { session } = await following.catchUp();
    for (const [id, meaning] of meaningsOf(session)) {
      if (!meanings.has(id)) meanings.set(id, meaning);
      if (meaning !== meanings.get(id))
        expect.fail(`${id} was "${meanings.get(id)}", and is now "${meaning}".`);
    }
    return session;
  }
  async function compare() {
    const whole = await open(...[...written].map(([name, bytes]) => fileOf(name, bytes)));
    expect(await shownBy(await look(), following.contents)).toEqual(
      await shownBy(whole.session, whole.contents),
    );
  }

  for (const [place, [name, data]] of writes.entries()) {
    const bytes = Buffer.concat([written.get(name) ?? Buffer.alloc(0), Buffer.from(data)]);
    if (random.chance(pieces / writes.length / 2)) {
      following.write(name, bytes.subarray(0, -random.int(1, data.length)));
      // The start of a file may hold no message yet.
      await look().catch(
        (error) => (error instanceof InputError && meanings.size === 0) || Promise.reject(error),
      );
    }
    written.set(name, bytes);
    following.write(name, bytes);
    if (meanings.size > 0 && random.chance(pieces / writes.length / 2))
      await (random.chance(0.1) ? compare() : look());
    if (place === writes.length - 1) await compare();
  }
}

const linesOf = (path: string): Write[] =>
  readFileSync(path, 'utf8')
    .split(/(?<=\n)/)
    .map((line) => ['run.jsonl', line]);

describe('following in random pieces gives what a whole import does, and no id changes its meaning', () => {
  it.each([
    ['Claude Code', claudeRun],
    ['Codex', codexRun],
  ])('%s', async (_, run) => {
    for (let seed = 1; seed <= 6; seed++) {
      const random = new Random(seed, 'following');
      await expectSameAsWhole(run(random), random, random.pick([10, 40, 150]));
    }
  });

  it.each(['claude-code/kettle', 'codex/tides', 'gemini-cli/garden', 'pi/bread', 'openhands/kiln'])(
    '%s',
    (name) =>
      expectSameAsWhole(
        linesOf(join('tests/fixtures/transcripts', `${name}.jsonl`)),
        new Random(1, name),
        1000,
      ),
  );

  it.skipIf(!hasSharedData).each(['claude-code/website-image', 'codex/session-view-2025'])(
    'the sample %s',
    (name) => expectSameAsWhole(linesOf(sharedData('transcripts', `${name}.jsonl`)), new Random(1, name), 12),
  );
});

const long = (step: number) => `Reading ${step}: ${'in range, '.repeat(100)}`;
const steps = Array.from({ length: 60 }, (_, step) => step);
const pumps = chain(
  prompt('Check the pumps'),
  ...steps.flatMap((step) => [reply(`m${step}`, use(`c${step}`)), result(`c${step}`, long(step))]),
);
const RUNS = {
  'Claude Code': pumps,
  Codex: [
    codex.header(),
    codex.said('user', 'Check the pumps'),
    ...steps.flatMap((step) => [
      codex.count(step + 1),
      codex.call(`c${step}`),
      codex.output(`c${step}`, long(step)),
    ]),
  ],
  'OpenAI Chat': steps.flatMap((step) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: `c${step}`, function: { name: 'read', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: `c${step}`, content: long(step) },
  ]),
};

describe('an append', () => {
  it.each(Object.keys(RUNS))(
    'to %s counts only its own text, and leaves the log before it alone',
    async (format) => {
      const following = await follower();
      following.write('run.jsonl', jsonl(RUNS[format].slice(0, -2)));
      const { session, run } = await following.catchUp();
      const count = session.events.length;
      const measure = vi.spyOn(following.contents, 'measure');
      following.read.bytes = 0;
      following.write('run.jsonl', jsonl(RUNS[format]));
      const after = await following.catchUp();

      expect(measure.mock.calls.map(([counted]) => counted)).toEqual(['{}', long(59)]);
      expect(after.revision.kept).toBe(count);
      expect(after.session).toBe(session);
      if (format === 'OpenAI Chat') return;
      expect(after.run.main.thread).toBe(run.main.thread);
      expect(following.read.bytes).toBeLessThan(10_000);
    },
  );

  it('waits for a half-written line, but not for the line feed after a whole one', async () => {
    const following = await follower();
    const [before, line] = [jsonl(pumps.slice(0, 3)), JSON.stringify(pumps[3])];
    const seen = [];
    for (const added of [line.slice(0, -1), line, `${line}\nDamaged\n`]) {
      following.write('run.jsonl', before + added);
      const { run } = await following.catchUp();
      seen.push([run.steps, run.main.file.skipped.map((skipped) => skipped.line)]);
    }
    expect(seen).toEqual([
      [1, []],
      [2, []],
      [2, [5]],
    ]);
    expect(following.files.rewritten.size).toBe(0);
  });
});

it.each([
  ['truncated', jsonl(pumps.slice(0, 9))],
  ['changed at the same length', jsonl(pumps.slice(0, -2)).replace('Reading 30', 'Reading XX')],
  ['given another start', jsonl(pumps).replace('pumps', 'tanks')],
  ['changed in the middle, and grown', jsonl(pumps).replace('Reading 30', 'Reading')],
])('a file that is %s is noticed, and read again', async (_, content) => {
  const following = await follower();
  following.write('run.jsonl', jsonl(pumps.slice(0, -2)));
  await following.catchUp();
  following.write('run.jsonl', content);
  const { session } = await following.catchUp();
  const whole = await open(fileOf('run.jsonl', content));
  expect([...following.files.rewritten]).toEqual(['run.jsonl']);
  expect(await shownBy(session, following.contents)).toEqual(await shownBy(whole.session, whole.contents));
});

it('a rewind keeps the ids of what stays, and gives none of the others to anything new', async () => {
  const following = await follower();
  following.write('run.jsonl', jsonl(pumps.slice(0, 7)));
  await following.catchUp();
  const again = [
    { ...prompt('Try the valves'), uuid: 'again', parentUuid: pumps[2].uuid },
    { ...reply('anew', text('They are shut.')), uuid: 'anew', parentUuid: 'again' },
  ];
  following.write('run.jsonl', jsonl([...pumps.slice(0, 7), ...again]));
  const { session } = await following.catchUp();
  expect([...session.blocks.keys()]).toEqual([1, 2, 3, 8, 9]);
});

it('a later import of a followed run takes over the ids that were saved', async () => {
  const writes = claudeRun(new Random(3, 'saved'), 8);
  const first = await follower();
  const contents = new Map<string, string>();
  let saved;
  for (const [name, data] of writes) {
    first.write(name, contents.set(name, (contents.get(name) ?? '') + data).get(name));
    saved = (await first.catchUp()).session;
  }
  const importedWith = async (earlier) => {
    const following = await follower(earlier);
    for (const [name, data] of contents) following.write(name, data);
    return meaningsOf((await following.catchUp()).session);
  };
  expect(saved.threads.size).toBeGreaterThan(2);
  expect(await importedWith([])).not.toEqual(meaningsOf(saved));
  expect(await importedWith(saved.events)).toEqual(meaningsOf(saved));
});
