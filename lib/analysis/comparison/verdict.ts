import { formatList } from '../../core/text/format';
import { groupBy } from '../lists';
import { areOneTask, formatCost, hasSucceeded, type Side } from './sides';

/** Costs that are closer than this share are called the same. */
const TIE_SHARE = 0.005;
const NO_WINNER = 'No session succeeded';
const EVERYONE = ['', '', 'Both', 'All three', 'All four'];

/** Names are quoted, because a name such as "Keep everything" would be misread as part of the sentence. */
export const quoted = ({ name }: Side): string => `“${name}”`;
export const namesOf = (sides: readonly Side[]): string => formatList(sides.map(quoted));

const costsLess = (one: Side, other: Side): boolean =>
  one.cost[1] < other.cost[0] * (1 - TIE_SHARE) && formatCost(one.cost) !== formatCost(other.cost);

/** The reason why the sides' costs cannot be compared, if there is one. */
export function obstacleOf(sides: readonly Side[]): string | undefined {
  if (!areOneTask(sides.map(({ session }) => session))) return 'the tasks differ';
  const bases = [...new Set(sides.map(({ totals }) => totals.basis))];
  return bases.length > 1 ? `they mix ${formatList(bases)} tokens` : undefined;
}

/** One sentence that says which sides succeeded, which of those cost least, and how the others ended. */
export function verdictOf(sides: readonly Side[]): string {
  const [winners, others] = splitBySuccess(sides);
  if (winners.length === 0) return `${NO_WINNER}: ${describeEndings(others)}.`;

  const obstacle = obstacleOf(sides);
  const costs = obstacle ? `, but costs are not ranked, as ${obstacle}` : describeRanking(winners);
  const rest = others.length > 0 ? `; ${describeEndings(others)}` : '';
  return `${describeSuccesses(winners, others)}${costs}${rest}.`;
}

/** The start of the verdict: which sides succeeded. */
export function successesOf(sides: readonly Side[]): string {
  const [winners, others] = splitBySuccess(sides);
  return winners.length > 0 ? describeSuccesses(winners, others) : NO_WINNER;
}

function splitBySuccess(sides: readonly Side[]): [winners: Side[], others: Side[]] {
  const winners = sides.filter(hasSucceeded);
  return [winners, sides.filter((side) => !winners.includes(side))];
}

function describeSuccesses(winners: readonly Side[], others: readonly Side[]): string {
  const [{ outcome }] = winners;
  // A what-if has no grade, so when it is among the winners, we can only say that they all reached the end.
  const isAlike = winners.every((side) => side.outcome.predicate === outcome.predicate);
  const predicate = isAlike ? outcome.predicate : 'reached the end';
  if (others.length === 0) return `${EVERYONE[winners.length] || namesOf(winners)} ${predicate}`;
  // "Only" needs a graded winner and failed rivals: a rival may have reached the end too, or may still do so.
  const isAlone = winners.length === 1 && !!winners[0].session.stop?.grade && others.every(hasFailedRun);
  return `${isAlone ? 'Only ' : ''}${namesOf(winners)} ${predicate}`;
}

const hasFailedRun = ({ outcome }: Side): boolean => outcome.standing === 'failed';

function describeRanking(winners: readonly Side[]): string {
  const ranked = winners.toSorted((a, b) => a.cost[1] - b.cost[1]);
  const price = (side: Side): string =>
    `${side.totals.basis === 'estimated' ? 'an estimated ' : ''}${formatCost(side.cost)}`;
  const listed = (sides: Side[]): string =>
    formatList(sides.map((side) => `${formatCost(side.cost)} for ${quoted(side)}`));
  if (ranked.length === 1) return `, for ${price(ranked[0])}`;

  const cheapest = ranked.filter((side) => !ranked.some((other) => costsLess(other, side)));
  const dearer = ranked.filter((side) => !cheapest.includes(side));
  const isRange = ({ cost }: Side): boolean => formatCost(cost) !== formatCost([cost[0], cost[0]]);
  if (cheapest.some(isRange) && new Set(cheapest.map(({ cost }) => formatCost(cost))).size > 1) {
    return `, and the estimates overlap, so none is surely cheapest: ${listed(ranked)}`;
  }
  if (dearer.length === 0) return `, for the same cost, ${price(ranked[0])}`;
  const least = ranked.length === 2 ? 'less' : 'least';
  return `, and ${namesOf(cheapest)} cost ${least}: ${price(cheapest[0])}, against ${listed(dearer)}`;
}

/** Says how each side ended. Sides that ended the same way share a clause. */
function describeEndings(sides: readonly Side[]): string {
  const byEnding = groupBy(sides, ({ outcome }) => outcome.predicate);
  const clauses = [...byEnding].map(
    ([ending, alike]) => `${namesOf(alike)} ${alike.length > 1 ? 'each ' : ''}${ending}`,
  );
  return clauses.length > 1 ? `${clauses.slice(0, -1).join(', ')}, and ${clauses.at(-1)}` : clauses.join('');
}
