import { EARLIER_THREAD } from '../../core/session/lineage';
import { BUILT_IN, BUILT_IN_AGENT } from '../../core/session/model-names';
import { describePricesUsed } from '../../core/session/price-wording';
import type { PriceTable } from '../../core/session/prices';
import { pricesOf } from '../../core/session/totals';
import { usageWarnings } from '../../core/session/usage-gaps';
import { figuresOf, twoCostsSentence } from '../what-if/figures';
import { wrapSentence } from '../what-if/verdict';
import type { Side } from './sides';

function wrapCaveat({ name, session }: Side): string | false {
  const figures = figuresOf(session);
  const sentence = figures && wrapSentence(figures);
  return !!sentence && `${name}: ${sentence}`;
}

/** What a reader must know before trusting the figures, a sentence each. */
export function caveatsOf(sides: readonly Side[], prices?: PriceTable): string[] {
  const sessions = sides.map(({ session }) => session);
  const distinct = (values: unknown[]): number => new Set(values).size;
  const seeds = sessions.flatMap(({ start: { origin } }) => (origin.type === 'scenario' ? origin.seed : []));
  const twoCosts = sessions.flatMap((session) => {
    const figures = figuresOf(session);
    return (figures && twoCostsSentence(figures)) ?? [];
  });
  return [
    sessions.some(({ start }) => start.model === BUILT_IN) &&
      `${BUILT_IN_AGENT}: its results show what a policy keeps within reach, not how well a model would do.`,
    sessions.some(({ start: { origin } }) => origin.type === 'import' && !!origin.generated) &&
      'The transcript is a generated example, not a recording.',
    sides.some(({ totals }) => totals.basis === 'estimated') &&
      'A what-if replays the recorded actions, so it cannot show how the agent would have acted differently.',
    ...sides.map(wrapCaveat),
    sessions.some((session) => !!figuresOf(session)?.overflows.length) &&
      'A what-if that would overflow is still measured and priced to its end.',
    ...(twoCosts.length > 0
      ? new Set(twoCosts)
      : [
          sides.some(({ isOriginal }) => isOriginal) &&
            'The original is estimated in the same way as its what-ifs.',
        ]),
    ...sides.flatMap(({ name, totals }) =>
      usageWarnings(totals).map((warning) => (sides.length > 1 ? `${name}: ${warning}` : warning)),
    ),
    distinct(seeds) > 1 && 'The seeds differ, so the data does too.',
    distinct(sessions.map(({ budget }) => budget.tokens)) > 1 && 'The budgets differ.',
    distinct(sessions.map(({ start }) => start.encoding)) > 1 && 'The encodings differ.',
    sessions.some(({ threads }) => threads.has(EARLIER_THREAD)) &&
      'Figures include both sessions of each run; a chart shows the second.',
    sessions.some(({ threads, main }) =>
      [...threads.keys()].some((id) => id !== main.id && id !== EARLIER_THREAD),
    ) && 'Figures include sub-agents; a chart shows one thread.',
    `Costs are at ${describePricesUsed(sessions.flatMap((session) => pricesOf(session, prices)))}.`,
  ].filter((caveat) => caveat !== false);
}
