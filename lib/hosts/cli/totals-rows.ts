import { formatSaving, savingOf } from '../../analysis/saving';
import type { PriceTable } from '../../core/session/prices';
import type { Session } from '../../core/session/session';
import { describePrices, type Totals } from '../../core/session/totals';
import { orMore, outputWarning, unreportedWarning } from '../../core/session/usage-gaps';
import { formatInteger, formatPercent, formatUsd, plural } from '../../core/text/format';
import type { Row } from './terminal';

const BUDGET_SOURCES: Record<Session['budget']['source'], string> = {
  default: 'a default',
  user: 'as asked',
  scenario: "the scenario's",
  file: 'from the file',
  model: "the model's context window",
  server: "to fit the server's context window",
};

/** A session's totals for people, each with how it was got. */
export function totalsRows(session: Session, totals: Totals, prices?: PriceTable): Row[] {
  const { peakTokens, inputTokens, cachedTokens, outputTokens, embeddingTokens, costUsd } = totals;
  const { tokens: budget, source } = session.budget;
  const isReported = totals.basis === 'reported';
  const cached = `${formatPercent(cachedTokens / (inputTokens || 1))} cached${isReported ? '' : ', by a model of the cache'}`;
  const isApproximate = [...session.blocks.values()].some(({ block }) => block.approximate);
  const counted = `counted with ${session.start.encoding}${isApproximate ? ', approximately where a very long run of text was split' : ''}`;
  const bases = { counted, reported: 'as the provider reported them', estimated: 'estimated, for a what-if' };
  const saving = savingOf(session, prices);
  return [
    ['Steps', formatInteger(totals.steps)],
    ['Context limit', `${plural(budget, 'token')} (${BUDGET_SOURCES[source]})`],
    ['Peak window', `${plural(peakTokens, 'token')} (${formatPercent(peakTokens / budget)} of the limit)`],
    ['Input', `${plural(inputTokens, 'token')} (${cached})`],
    [
      'Output',
      [orMore(plural(outputTokens, 'token'), totals), outputWarning(totals)].filter(Boolean).join('. '),
    ],
    ...(embeddingTokens ? [['Embeddings', plural(embeddingTokens, 'token')] satisfies Row] : []),
    ['Cost', `${orMore(formatUsd(costUsd), totals)} at ${describePrices(session, prices)}`],
    ...(saving ? [['Saving', `${formatSaving(saving)}. ${saving.explanation}`] satisfies Row] : []),
    ['Handles', `${formatInteger(totals.offloads)} made, ${formatInteger(totals.handlesOpened)} opened`],
    ['Retrievals', formatInteger(totals.retrievals)],
    ['Compactions', formatInteger(totals.compactions)],
    ['Tokens are', [bases[totals.basis], unreportedWarning(totals)].filter(Boolean).join('. ')],
  ];
}
