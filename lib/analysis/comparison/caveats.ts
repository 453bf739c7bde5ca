import { EARLIER_THREAD } from '../../core/session/lineage';
import { BUILT_IN } from '../../core/session/model-names';
import { describePricesUsed } from '../../core/session/price-wording';
import type { PriceTable } from '../../core/session/prices';
import { pricesOf } from '../../core/session/totals';
import { usageWarnings } from '../../core/session/usage-gaps';
import { figuresOf, twoCostsSentence } from '../what-if/figures';
import { wrapSentence } from '../what-if/verdict';
import { SAME } from './claim';
import { hasSucceeded, isImitation, isWhatIf, type Side } from './sides';
import { namesOf } from './verdict';

/** What our policies do on sessions that we did not write. A test holds these to docs/performance.md. */
export const ON_REAL_SESSIONS =
  'On 40 real coding sessions, we estimate that “Spillway” would typically cost 12% less (from 36% less to 9% more), by storing old results too. ' +
  'On your own agent that is off by default, and impossible with the newest Claude models or a subscription. ' +
  'Expect no saving then: they would have cost 1% more.';
const MEASURED_POLICIES = ['spillway', 'live'];

const distinct = (values: unknown[]): number => new Set(values).size;

/** What the comparison does not show, which even a slide must say. */
export function limitsOf(sides: readonly Side[]): string[] {
  const starts = sides.map(({ session }) => session.start);
  const ours =
    sides.length > 1 ? starts.find(({ policy }) => MEASURED_POLICIES.includes(policy?.id ?? '')) : undefined;
  const sample = ours?.origin.type === 'scenario' ? 'one run of a task that we wrote' : 'one session';
  const cutters = sides.filter(discardsText);
  const luckyCutters = cutters.filter((side) => isWhatIf(side) && hasSucceeded(side));
  const hasFailedByCutting = cutters.some(
    ({ session, outcome }) => isImitation(session.start.policy) && outcome.standing === 'failed',
  );
  return [
    starts.some(({ model }) => model === BUILT_IN) &&
      'The agent is a program of fixed rules, not a language model. It shows what a policy keeps within reach, and a real model may do better or worse.',
    starts.some(({ policy }) => isImitation(policy)) &&
      'An imitation copies only how a product manages its context window. The real product was not run.' +
        (hasFailedByCutting
          ? ' Its model could often recover what was cut, by running the command again with a filter such as grep.'
          : ''),
    starts.some(({ origin }) => origin.type === 'import' && !!origin.generated) &&
      'The transcript is a generated example, not a recording.',
    sides.some(({ totals }) => totals.basis === 'estimated') &&
      'A what-if replays the recorded actions, so it cannot show how the agent would have acted differently.',
    luckyCutters.length > 0 &&
      `In ${namesOf(luckyCutters)}, text is cut for good. The agent quoted none of it later, but may still have relied on it.`,
    !!ours && `This is ${sample}, and does not predict your bill. ${ON_REAL_SESSIONS}`,
    ...sides.map((side) => (sides.length === 1 || hasSucceeded(side)) && wrapCaveat(side)),
  ].filter((limit) => limit !== false);
}

/** Whether its policy cut a result and kept no copy. */
const discardsText = ({ session }: Side): boolean =>
  session.main.edits.some(
    ({ edit, inserted }) =>
      edit.by === 'policy' &&
      edit.move === 'truncate' &&
      !inserted.some(({ block }) => block.handles?.length),
  );

/** Only where `spillway wrap` would not give the cost that is shown. */
function wrapCaveat({ name, session }: Side): string | false {
  const figures = figuresOf(session);
  const wrap = figures?.controls?.wrap;
  if (!wrap) return false;
  const differs = Math.abs(wrap.costUsd - figures.replayed.costUsd) > SAME * figures.recorded.costUsd;
  return (differs || !!wrap.bindsReasoning) && `${name}: ${wrapSentence(figures)}`;
}

/** How the figures were made, and where the sessions are not alike. */
export function finePrintOf(sides: readonly Side[], prices?: PriceTable): string[] {
  const sessions = sides.map(({ session }) => session);
  const priced = sides.length > 1 ? sides.filter(hasSucceeded) : sides;
  const seeds = sessions.flatMap(({ start: { origin } }) => (origin.type === 'scenario' ? origin.seed : []));
  const twoCosts = sessions.flatMap((session) => {
    const figures = priced.length > 0 ? figuresOf(session) : undefined;
    return (figures && twoCostsSentence(figures)) ?? [];
  });
  return [
    priced.some(({ session }) => !!figuresOf(session)?.overflows.length) &&
      'A what-if that would overflow is still measured and priced to its end.',
    ...(twoCosts.length > 0
      ? new Set(twoCosts)
      : [
          sides.some(({ isOriginal }) => isOriginal) &&
            'The original is estimated in the same way as its what-ifs.',
        ]),
    ...priced.flatMap(({ name, totals }) =>
      usageWarnings(totals).map((warning) => (sides.length > 1 ? `${name}: ${warning}` : warning)),
    ),
    distinct(seeds) > 1 && 'The seeds differ, so the data does too.',
    distinct(sessions.map(({ budget }) => budget.tokens)) > 1 && 'The context limits differ.',
    distinct(sessions.map(({ start }) => start.model)) > 1 && 'The models differ.',
    distinct(sessions.map(({ start }) => start.encoding)) > 1 &&
      'Their tokens were counted in different ways.',
    sessions.some(({ threads }) => threads.has(EARLIER_THREAD)) &&
      'Figures include both sessions of each run; a chart shows the second.',
    sessions.some(({ threads, main }) =>
      [...threads.keys()].some((id) => id !== main.id && id !== EARLIER_THREAD),
    ) && 'Figures include sub-agents; a chart shows one thread.',
    priced.length < sides.length &&
      'A run that did not succeed is given no cost, since a cheap failure is no saving.',
    priced.length > 0 &&
      `Costs are at ${describePricesUsed(priced.flatMap(({ session }) => pricesOf(session, prices)))}.`,
  ].filter((caveat) => caveat !== false);
}

/** What a reader must know before trusting the figures. */
export const caveatsOf = (sides: readonly Side[], prices?: PriceTable): string[] => [
  ...limitsOf(sides),
  ...finePrintOf(sides, prices),
];
