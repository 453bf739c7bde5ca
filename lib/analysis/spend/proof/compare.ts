import { formatPercent, plural } from '../../../core/text/format';
import { sumOf } from '../../lists';
import type { SessionSpend } from '../spending';
import { differenceInterval, effectiveCount, ratioOf, type Sample } from './interval';
import type { Measure, Proof, ProofSide } from './proof';

export interface Group {
  label: string;
  sessions: readonly SessionSpend[];
}

const FEWEST_SESSIONS = 5;
const FEWEST_EFFECTIVE_SESSIONS = 3;
const FEWEST_EVENTS = 5;

type Figure = 'costUsd' | 'failedCalls' | 'loops' | 'interruptions' | 'userTurns' | 'toolCalls';

const MEASURES: (Pick<Measure, 'id' | 'label' | 'unit'> & { amount: Figure; per: Figure })[] = [
  { id: 'costPerTurn', label: 'Cost for each user turn', unit: 'usd', amount: 'costUsd', per: 'userTurns' },
  {
    id: 'failedCalls',
    label: 'Failures in 100 tool calls',
    unit: 'count',
    amount: 'failedCalls',
    per: 'toolCalls',
  },
  { id: 'loops', label: 'Loops in 100 user turns', unit: 'count', amount: 'loops', per: 'userTurns' },
  {
    id: 'interruptions',
    label: 'Interruptions in 100 user turns',
    unit: 'count',
    amount: 'interruptions',
    per: 'userTurns',
  },
];

const NOT_RANDOM =
  'The sessions were not assigned at random, so other tasks or models may explain a difference. “spillway wrap --holdout” assigns them at random.';

const isEnough = (samples: readonly Sample[]): boolean =>
  samples.filter(({ per }) => per > 0).length >= FEWEST_SESSIONS &&
  effectiveCount(samples) >= FEWEST_EFFECTIVE_SESSIONS;

function measureOf(
  { amount, per, ...heading }: (typeof MEASURES)[number],
  groups: readonly Group[],
): Measure {
  const isCount = heading.unit === 'count';
  const scale = isCount ? 100 : 1;
  const [first, second] = groups.map(({ sessions }) =>
    sessions.map((session) => ({ amount: session[amount], per: session[per] })),
  );
  const valueOf = (samples: Sample[]): number | null =>
    samples.some((each) => each.per > 0) ? ratioOf(samples) * scale : null;
  const values: Measure['values'] = [valueOf(first), valueOf(second)];
  const isTooRare = isCount && sumOf([...first, ...second], (each) => each.amount) < FEWEST_EVENTS;
  if (isTooRare || !isEnough(first) || !isEnough(second))
    return { ...heading, values, interval: null, verdict: 'too-little' };
  const [low, high] = differenceInterval([first, second], isCount).map((end) => end * scale);
  // Equal costs can differ in their last digits, depending on the order in which they were added.
  const noise = 1e-9 * values[0]!;
  const verdict = high < -noise ? 'lower' : low > noise ? 'higher' : 'unclear';
  return { ...heading, values, interval: [low, high], verdict };
}

function sideOf({ label, sessions }: Group): ProofSide {
  const total = (figure: Figure): number => sumOf(sessions, (session) => session[figure]);
  return {
    label,
    sessions: sessions.length,
    userTurns: total('userTurns'),
    toolCalls: total('toolCalls'),
    costUsd: total('costUsd'),
  };
}

function conclusionOf([cost, ...others]: Measure[], [first, second]: Proof['sides']): string {
  if (cost.verdict === 'too-little') {
    return (
      `There is too little to tell, with ${plural(first.sessions, 'session')} against ${second.sessions}. ` +
      `Each side needs at least ${FEWEST_SESSIONS} sessions, and its user turns must not be nearly all in one or two.`
    );
  }
  const change = formatPercent(Math.abs(cost.values[1]! / (cost.values[0] || 1) - 1));
  const worse = others.filter(({ verdict }) => verdict === 'higher').map(({ label }) => ` ${label} went up.`);
  const opening =
    cost.verdict === 'unclear'
      ? 'There is no clear difference in the cost of a user turn: chance could explain it.'
      : `A user turn cost ${change} ${cost.verdict === 'lower' ? 'less' : 'more'} in “${second.label}” than in “${first.label}”, which chance is unlikely to explain.`;
  return opening + worse.join('');
}

/** How `second` differs from `first`, which is the baseline. */
export function compare(first: Group, second: Group): Proof {
  const groups = [first, second].map(({ label, sessions }) => ({
    label,
    sessions: sessions.filter(({ modelCalls }) => modelCalls > 0),
  }));
  const sides: Proof['sides'] = [sideOf(groups[0]), sideOf(groups[1])];
  const measures = MEASURES.map((measure) => measureOf(measure, groups));
  return { sides, measures, conclusion: conclusionOf(measures, sides), caveat: NOT_RANDOM };
}

/** Sessions that Spillway managed, against those that `--holdout` left alone. */
export function compareHeldOut(sessions: readonly SessionSpend[]): Proof {
  const heldOut = sessions.filter(({ summary }) => summary.heldOut);
  const agents = new Set(heldOut.map(({ summary }) => summary.agent));
  const managed = sessions.filter(
    ({ summary: { heldOut: isHeldOut, policy, agent } }) =>
      !isHeldOut && policy && policy !== 'none' && (agents.size === 0 || agents.has(agent)),
  );
  return {
    ...compare({ label: 'Held out', sessions: heldOut }, { label: 'Managed', sessions: managed }),
    caveat:
      heldOut.length === 0
        ? 'No session was held out. Start your agent with “spillway wrap AGENT --holdout 0.5” for a while.'
        : 'Every managed session of the same agents counts, so choose dates in which you always used --holdout.',
  };
}
