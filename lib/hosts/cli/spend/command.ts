import { adviceFor } from '../../../analysis/spend/advice/advice-for';
import { describeGaps } from '../../../analysis/spend/gaps';
import { priceSessions } from '../../../analysis/spend/price-sessions';
import { rowsBy, totalsOf } from '../../../analysis/spend/rows';
import type { PriceTable } from '../../../core/session/prices';
import { rankingText } from '../ranking-text';
import { note, print, printJson } from '../terminal';
import { adviceText, proofText } from './analysis-text';
import type { SpendFlags } from './options';
import { readPaths } from './read-paths';
import { nothingFound, skippedText, spendText } from './text';

async function ownPrices(path: string | undefined): Promise<PriceTable | undefined> {
  return path === undefined ? undefined : (await import('../load-policy')).loadPrices(path);
}

export async function spend(named: string[], flags: SpendFlags): Promise<void> {
  const { by, since, until, policy, compare, out } = flags;
  const prices = await ownPrices(flags.prices);
  const whatIf = policy && (await (await import('./rank-policies')).prepareRanking(policy, prices));
  const paths = [...named, ...(whatIf?.paths ?? [])];
  const { summaries, skipped } = await readPaths(paths);
  const sessions = priceSessions(summaries, { since, until, prices });
  const [totals, rows, notes] = [totalsOf(sessions), rowsBy(sessions, by), describeGaps(sessions)];

  const proof =
    compare &&
    (await (
      await import('./compare')
    ).proofOf(compare, { summaries, skipped, paths }, sessions, { since, until, prices }));
  if (out) await (await import('./rows-file')).writeRows(out, sessions, summaries, paths);
  const ranking = await whatIf?.rank(sessions);
  skipped.push(...(ranking?.failed ?? []));
  const advice = adviceFor(sessions, ranking);

  if (flags.json)
    return printJson({ totals, rows, advice, skipped, notes, policies: ranking?.outcomes, proof });
  const sections = [
    adviceText(advice, !!ranking),
    ranking && rankingText(ranking.outcomes),
    proof && proofText(proof),
  ];
  if (totals.modelCalls > 0)
    print(spendText({ sessions, totals, rows, notes }, flags, sections.filter(Boolean).join('\n\n')));
  else print(nothingFound(paths, summaries, flags));
  if (skipped.length > 0) note(skippedText(skipped));
}
