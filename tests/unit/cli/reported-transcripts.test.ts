// The right values are those of the README beside the inputs.
import { describe, expect, test } from 'vitest';
import { hasSharedData, sharedData } from '@/tests/support/shared-data';
import { expectFailure, json, spillway } from './cli';

const input = (name: string) => sharedData('reported', name);
const steps = (...counts: number[]) => ({ threads: counts.map((count) => ({ steps: count })) });
const peak = (tokens: number) => ({ peakReportedInputTokens: tokens });
const oneCall = (format: string) => ({
  format,
  toolCalls: 1,
  toolResults: 1,
  largestToolResultChars: 56,
  ...steps(2),
});

describe.skipIf(!hasSharedData)('transcripts that once gave a wrong result', () => {
  test.each([
    ['codex-usage-record-doubles-steps.jsonl', { modelCalls: 3, ...steps(3) }],
    ['codex-compaction-usage-lost.jsonl', { modelCalls: 5, ...peak(188_000), ...steps(4) }],
    ['codex-zstd-rollout.jsonl.zst', { format: 'codex', ...steps(3) }],
    ['codex-fork-replay-counted.tar', steps(4, 2)],
    ['claude-fork-replay-counted.tar', steps(2, 5, 1)],
    ['claude-advisor-doubles-window.jsonl', peak(121_000)],
    ['claude-gateway-one-message-id.jsonl', { modelCalls: 3, ...steps(3) }],
    ['anthropic-compaction-iteration-lost.json', peak(120_000)],
    ['langchain-input-excludes-cache.json', peak(30_512)],
    ['gemini-set-snapshot-has-no-steps.jsonl', steps(2)],
    ['cline-xml-tools-are-user-text.json', { toolCalls: 1, toolResults: 1 }],
    ['inspect-eval-drops-messages.eval', { format: 'inspect', ...steps(1) }],
    ['qwen-read-as-empty-claude-code.jsonl', oneCall('qwen-code')],
    ['amp-results-silently-empty.json', { ...oneCall('amp'), ...peak(9400) }],
    ['droid-read-as-pi.jsonl', oneCall('droid')],
    ['goose-read-as-openai-chat.jsonl', oneCall('goose')],
    ['langfuse-read-as-openai-responses.json', oneCall('langfuse')],
  ])('inspect reads %s', async (name, right) => {
    expect(await json(['inspect', input(name)])).toMatchObject(right);
  });

  test('inspect refuses iflow-turn-taken-for-abandoned.jsonl', () =>
    expectFailure(
      ['inspect', input('iflow-turn-taken-for-abandoned.jsonl'), '--json'],
      1,
      'is not a transcript in a known format',
    ));

  test('replay prices the cache writes of codex-cache-writes-unpriced.jsonl', async () => {
    expect(await json(['replay', input('codex-cache-writes-unpriced.jsonl')])).toMatchObject({
      reportedCostUsd: 0.4908,
    });
  });

  test.each([
    ['roo-condensed-history-still-shown.json', '3', 'the list was read', 'BERTH-2207'],
    ['window-rounds-64-bit-ids.json', '2', '1917000000000000123', '1917000000000000000'],
  ])('window rebuilds %s', async (name, step, held, absent) => {
    const { stdout } = await spillway(['window', input(name), '--step', step]);
    expect(stdout).toContain(held);
    expect(stdout).not.toContain(absent);
  });
});
