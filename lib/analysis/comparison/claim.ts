// What the last slide says, in words for someone who has seen no other.
import { formatInteger, formatPercent, formatUsd } from '../../core/text/format';
import { clip } from '../../core/text/strings';
import { figuresOf } from '../what-if/figures';
import { hasSucceeded, isWhatIf, policyLabel, type Side } from './sides';
import { obstacleOf, quoted, successesOf } from './verdict';

/** One run of each cannot show a smaller difference in cost than this share. */
const CLOSE = 0.05;
/** A smaller change than this rounds to 0%. */
export const SAME = 0.005;
const LONGEST_POLICY = 40;

/** A what-if's change in cost as a share of the original's, from its hopeful estimate to its cautious one. */
export type Change = readonly [least: number, most: number];

/** Undefined unless the side is a what-if that succeeded, beside an original that cost something. */
export function changeOf(side: Side, sides: readonly Side[]): Change | undefined {
  const original = side.originalCostUsd;
  if (!original || !isWhatIf(side) || !hasSucceeded(side) || obstacleOf(sides)) return undefined;
  return [side.cost[0] / original - 1, side.cost[1] / original - 1];
}

/** The change for an agent whose old results cannot be edited, if that differs. */
export function changeOnArrival(side: Side): Change | undefined {
  const { onArrivalCostUsd, wrap } = figuresOf(side.session)?.controls ?? {};
  const usd = onArrivalCostUsd ?? (wrap?.bindsReasoning ? wrap.costUsd : undefined);
  if (usd === undefined || !side.originalCostUsd) return undefined;
  const change = usd / side.originalCostUsd - 1;
  return Math.abs(usd - side.cost[1]) > SAME * side.originalCostUsd ? [change, change] : undefined;
}

/** "12% to 15% less". `amount` writes the size of a change, which it is given without its sign. */
export function describeChange(change: Change, amount = formatPercent): string {
  const [least, most] = change.map((share) => (Math.abs(share) < SAME ? 0 : share));
  const size = (share: number): string => amount(Math.abs(share));
  if (least < 0 && most > 0) return `from ${size(least)} less to ${size(most)} more`;
  if (least === 0 && most === 0) return 'about the same';
  const [near, far, way] = least < 0 ? [most, least, 'less'] : [least, most, 'more'];
  if (near === 0) return `up to ${size(far)} ${way}`;
  return `${[...new Set([size(near), size(far)])].join(' to ')} ${way}`;
}

/** Whole dollars from $100 up, since cents would claim a precision that a month's estimate lacks. */
export const formatMonthly = (usd: number): string => (usd < 100 ? formatUsd(usd) : `$${formatInteger(usd)}`);

export function claimOf(sides: readonly Side[]): string {
  const ranked = sides.filter(hasSucceeded).sort((a, b) => a.cost[1] - b.cost[1]);
  const headline = successesOf(sides);
  if (ranked.length === 0 || obstacleOf(sides)) return headline;
  if (sides.some(isWhatIf)) return whatIfClaim(ranked, sides);
  const [cheapest, next] = ranked;
  if (ranked.length === 1 || next.cost[1] === 0) return headline;
  const saving = 1 - cheapest.cost[1] / next.cost[1];
  const isPair = ranked.length === 2;
  if (saving >= CLOSE) {
    return `${headline}, and ${quoted(cheapest)} cost ${formatPercent(saving)} less${isPair ? '' : ' than the next cheapest'}`;
  }
  return isPair
    ? `${headline}, for about the same cost`
    : `${headline}, and the cheapest two cost about the same`;
}

function whatIfClaim(ranked: readonly Side[], sides: readonly Side[]): string {
  const best = ranked.find(isWhatIf);
  if (!best) return 'None of these policies would have let this session finish as it did';
  const change = changeOf(best, sides);
  if (!change || change[1] > -SAME)
    return 'None of these policies would surely have made this session cheaper';
  // Naming one alone would call it the cheapest, which overlapping estimates do not show.
  const rival = ranked.find((side) => {
    const [least, most] = changeOf(side, sides) ?? [0, 0];
    return side !== best && least < change[1] && most <= -SAME;
  });
  const named = rival ? [best, rival] : [best];
  const ends = named.flatMap((side) => changeOf(side, sides)!);
  const policies = named.map(
    (side) => `“${clip(policyLabel(side.session.start.policy ?? side), LONGEST_POLICY)}”`,
  );
  return `Under the policy ${policies.join(' or ')}, this session would have cost an estimated ${describeChange([Math.min(...ends), Math.max(...ends)])}`;
}
