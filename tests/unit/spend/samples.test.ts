import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { priceSessions } from '@/lib/analysis/spend/price-sessions';
import { summariseSession } from '@/lib/analysis/spend/summarise-session';
import { totalsOf } from '@/lib/core/session/totals';
import { summariseFiles } from '@/lib/spend/summarise-files';
import { hasSharedData, sharedData } from '@/tests/support/shared-data';
import { fileAt, open } from '../import/open';

const folders = hasSharedData
  ? readdirSync(sharedData('transcripts')).filter((name) => !name.includes('.'))
  : [];

const filesIn = (folder) =>
  Promise.all(
    readdirSync(sharedData('transcripts', folder)).map((name) =>
      fileAt(sharedData('transcripts', folder, name)),
    ),
  );

describe.skipIf(!hasSharedData)('real transcripts', () => {
  it.each(folders)("of %s cost what the workbench says, and name the workbench's steps", async (folder) => {
    const files = await filesIn(folder);
    const { summaries, skipped } = await summariseFiles(files);
    expect(skipped).toEqual([]);
    // The longest is the likeliest to have sub-agents and compactions.
    const summary = summaries
      .filter(({ source }) => source.run === 1)
      .sort((a, b) => b.source.files.length - a.source.files.length || b.steps - a.steps)[0];
    const { session, contents } = await open(
      ...files.filter(({ name }) => summary.source.files.includes(name)),
    );
    const [read] = priceSessions([summary]);
    const [logged] = priceSessions([await summariseSession(session, summary, contents)]);
    expect(read.costUsd - read.abandonedUsd).toBeCloseTo(totalsOf(session).costUsd, 5);
    expect(logged.costUsd).toBeCloseTo(totalsOf(session).costUsd, 5);
    expect(summary.threads.map(({ id, calls }) => [id, calls.filter(({ kind }) => !kind).length])).toEqual(
      [...session.threads.values()].map(({ id, steps }) => [id, steps.length]),
    );

    // Sizes that were estimated from the text give nearly the same causes as counted ones.
    const resultsUsd = ({ results }) => results.reduce((sum, { costUsd }) => sum + costUsd, 0);
    expect(Math.abs(resultsUsd(read) - resultsUsd(logged))).toBeLessThan(read.costUsd * 0.1);
    expect(resultsUsd(read) + read.overhead.costUsd).toBeLessThan((read.costUsd - read.costs.output) * 1.001);
  });

  it('show a noisy command, a large fixed overhead, and output that was logged too early', async () => {
    const { summaries } = await summariseFiles([
      await fileAt(sharedData('transcripts/claude-code/entire-microcompact.jsonl')),
    ]);
    const [{ results, overhead, gaps }] = priceSessions(summaries);
    expect(results[0].command).toBe('gh api');
    // Its first request has 42,398 tokens, and shows only a short prompt.
    expect(overhead.tokens / overhead.count).toBeGreaterThan(42_000);
    expect(overhead.tokens / overhead.count).toBeLessThan(42_398);
    expect(gaps).toContain('short-output');
  });
});
