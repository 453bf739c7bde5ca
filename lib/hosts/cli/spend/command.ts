import { describeGaps } from '../../../analysis/spend/gaps';
import { priceSessions } from '../../../analysis/spend/price-sessions';
import { rowsBy, totalsOf } from '../../../analysis/spend/rows';
import type { PriceTable } from '../../../core/session/prices';
import { note, print, printJson } from '../terminal';
import type { SpendFlags } from './options';
import { readPaths } from './read-paths';
import { nothingFound, skippedText, spendText } from './text';

async function ownPrices(path: string | undefined): Promise<PriceTable | undefined> {
  return path === undefined ? undefined : (await import('../load-policy')).loadPrices(path);
}

export async function spend(paths: string[], flags: SpendFlags): Promise<void> {
  const { by, since, until } = flags;
  const prices = await ownPrices(flags.prices);
  const { summaries, skipped } = await readPaths(paths);
  const sessions = priceSessions(summaries, { since, until, prices });
  const [totals, rows, notes] = [totalsOf(sessions), rowsBy(sessions, by), describeGaps(sessions)];

  if (flags.json) return printJson({ totals, rows, advice: [], skipped, notes });
  if (totals.modelCalls > 0) print(spendText({ sessions, totals, rows, notes }, flags));
  else print(nothingFound(paths, summaries, flags));
  if (skipped.length > 0) note(skippedText(skipped));
}
