// The checks that any real model should pass. `npm test` runs them on the stand-ins, and `npm run test:live` on yours.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import type { ModelConnection } from '@/lib/agent/models/connection';
import { testConnection } from '@/lib/agent/models/test-connection';
import { finish, pathOf, start, write } from '../unit/cli/cli';

const BUDGET = 4000;
const POLICY = {
  readers: ['read_handle', 'grep_handle', 'list_handles'],
  rules: [
    { type: 'offload', over: { tokens: 1000 } },
    { type: 'compact', at: 0.35, keep: 0, archive: true, carryHandles: 0.1 },
  ],
};

const orderOf = (line: number) => `ord-${String(line).padStart(7, '0')}`;
const parcelOf = (line: number) => `PX${100_000 + ((line * 7919) % 900_000)}`;
const lineAt = (line: number) =>
  `2026-03-01T09:00:00Z INFO order ${orderOf(line)} left the warehouse in parcel ${parcelOf(line)}\n`;

export function runWith(
  { provider, baseUrl, model, apiKey = '' }: ModelConnection,
  args: string[],
  env = {},
) {
  const flags = ['--provider', provider, '--base-url', baseUrl, '--model', model];
  if (apiKey) flags.push('--api-key-env', 'MODEL_KEY');
  return finish(start(['run', ...args, ...flags], { MODEL_KEY: apiKey, ...env }));
}

export const unpacked = (path: string) => gunzipSync(readFileSync(path)).toString('latin1');

export function checkRealModel(connection: ModelConnection, megabytes = 40) {
  it('passes the connection test', async () => {
    expect(await testConnection(connection)).toEqual({ ok: true, message: expect.any(String) });
  });

  it.skipIf(!connection.apiKey)('names a wrong key, without quoting it', async () => {
    const report = await testConnection({ ...connection, apiKey: 'sk-not-the-right-key' });
    expect(report.cause, report.message).toBe('key');
    expect(report.message).not.toContain('not-the-right');
  });

  it('names an unknown model', async () => {
    const report = await testConnection({ ...connection, model: 'no-such-thing' });
    expect(report.cause, report.message).toBe('model');
  });

  it(`offloads a ${megabytes} MB attachment, retrieves from it, compacts and answers`, async () => {
    const lines = megabytes * 13_000;
    const log = Array.from({ length: lines }, (_, index) => lineAt(index + 1)).join('');
    const files = [
      '--attach',
      write('orders.log', log),
      '--policy',
      write('eager.json', JSON.stringify(POLICY)),
    ];
    expect(log.length).toBeGreaterThan(megabytes * 1e6);
    const saved = `${connection.provider}.spillway`;
    async function ask(line: number, args: string[], task = `Which parcel held "${orderOf(line)}"?`) {
      const { stdout, stderr, status } = await runWith(connection, ['--task', task, ...args, '--json']);
      expect(status, stderr).toBe(0);
      const result = JSON.parse(stdout);
      expect(result, stderr).toMatchObject({
        stop: 'answered',
        answer: expect.stringContaining(parcelOf(line)),
      });
      return result.totals;
    }
    await ask(Math.round(lines * 0.523), [...files, '--budget', String(BUDGET), '--out', saved]);
    // These lines fill the window far enough for a compaction.
    await ask(15, ['--resume', saved, '--out', `fuller-${saved}`], 'Show the first 16 lines');
    const totals = await ask(Math.round(lines * 0.604), ['--resume', `fuller-${saved}`]);

    expect(totals.basis).toBe('reported');
    expect(totals.handlesOpened).toBeGreaterThan(0);
    expect(totals.compactions).toBeGreaterThan(0);
    expect(totals.peakTokens).toBeLessThan(2 * BUDGET);
    if (connection.apiKey) expect(unpacked(pathOf(saved)).includes(connection.apiKey)).toBe(false);
  });
}
