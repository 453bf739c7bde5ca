import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { json, spillway, write } from './cli';

function transcriptOf(model: string, input_tokens: number) {
  const usage = { input_tokens, output_tokens: 10_000 };
  const records = [
    { type: 'user', uuid: 'a', parentUuid: null, message: { role: 'user', content: 'Hello?' } },
    {
      type: 'assistant',
      uuid: 'b',
      parentUuid: 'a',
      message: { id: 'msg_1', role: 'assistant', model, usage, content: [{ type: 'text', text: 'Hello.' }] },
    },
  ];
  const lines = records.map((record) => JSON.stringify({ sessionId: 's', ...record }));
  return write(`${model}.jsonl`, lines.join('\n'));
}

describe("a transcript's cost", () => {
  it.each([
    ['claude-sonnet-4-5', 400_000, 2.625, false],
    ['claude-opus-4-0', 100_000, 2.25, false],
    ['home-made', 100_000, 0.45, true],
  ])('for %s at %i tokens in is $%d', async (model, input, reportedCostUsd, usesReferencePrice) => {
    expect(await json(['replay', transcriptOf(model, input)])).toMatchObject({
      reportedCostUsd,
      recorded: { usesReferencePrice },
      replayed: { usesReferencePrice },
    });
  });

  it('is shown with the tier that it is in', async () => {
    const { stdout } = await spillway(['inspect', transcriptOf('claude-sonnet-4-5', 400_000)]);
    expect(stdout).toMatch(
      /\$2\.63 at the list price of claude-sonnet-4-5 .*over 200,000 tokens, \$6 in and \$22\.50 out/,
    );
  });

  it.skipIf(!hasSharedData)("includes OpenAI's cache writes", async () => {
    const file = sharedData('reported', 'codex-cache-writes-unpriced.jsonl');
    expect((await json(['replay', file])).reportedCostUsd).toBe(0.4908);
  });
});

it('the matrix states the cache rates, and its JSON says that they are the reference price', async () => {
  const args = ['matrix', '--scenario', 'kv-store', '--policy', 'spillway'];
  expect((await spillway(args)).stdout).toContain(
    'the reference price (per million tokens: $3 in, $15 out, $0.30 for cache reads and $3.75 for cache writes)',
  );
  expect(await json(args)).toMatchObject([{ totals: { usesReferencePrice: true } }]);
});

it.each([
  ['imported', /\$0\.002 or more at the list price of claude-sonnet-4-5/],
  ['what-if', /\$0\.008 at the price of 2026-12-25 for claude-sonnet-4\.5/],
])('%s.spillway of version 1, whose steps have no price, costs what it did', async (name, cost) => {
  const file = join(import.meta.dirname, `../../fixtures/formats/1/${name}.spillway`);
  expect((await spillway(['inspect', file])).stdout).toMatch(cost);
});
