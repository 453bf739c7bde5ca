import { expect, it } from 'vitest';
import { totalsOf } from '@/lib/core/session/totals';
import { IMPORTERS } from '@/lib/import/registry';
import { openCodeStore } from '@/tests/support/databases';
import { fileOf, open } from '../import/open';
import { fixture } from '../import/sheep';
import { spendOf } from './summaries';

it.each(IMPORTERS.map(({ format }) => format))(
  'a %s session costs what the workbench says, even with a copy',
  async (format) => {
    const { session } = await open(fileOf('sheep', fixture(format)));
    const { sessions, skipped } = await spendOf({ 'a/sheep': fixture(format), 'b/sheep': fixture(format) });
    const found = sessions.filter(({ summary }) => summary.source.run === 1);
    expect([skipped, found.length]).toEqual([[], 1]);
    expect(found[0].costUsd - found[0].abandonedUsd).toBeCloseTo(totalsOf(session).costUsd, 5);
  },
);

it("reads a database's sessions with its newest changes", async () => {
  const { file, log } = await openCodeStore();
  const [before, after] = [
    await spendOf({ 'opencode.db': file }),
    await spendOf({ 'opencode.db': file, 'opencode.db-wal': log }),
  ];
  expect(after.totals.outputTokens).toBeGreaterThan(before.totals.outputTokens);
  expect([after.skipped, after.summaries[0].source]).toEqual([
    [],
    { files: ['opencode.db', 'opencode.db-wal'], run: 1 },
  ]);
});
