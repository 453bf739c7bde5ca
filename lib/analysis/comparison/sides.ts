import { calibrated } from '../../core/session/calibration';
import type { PriceTable } from '../../core/session/prices';
import type { Session } from '../../core/session/session';
import { totalsOf, type Totals } from '../../core/session/totals';
import { formatUsd, plural } from '../../core/text/format';
import { clip } from '../../core/text/strings';
import { stepFigures, type StepFigures } from '../step-figures';
import { costRangeOf, figuresOf, type WhatIfFigures } from '../what-if/figures';
import { outcomeOf, type Outcome } from './outcome';

const LONGEST_NAME = 40;

/** In US dollars. Only a what-if has a range: from its hopeful estimate to its cautious one. */
export type CostRange = readonly [least: number, most: number];

/** One session of a comparison. `totals.basis` says whether its figures are counted, reported or estimated. */
export interface Side {
  name: string;
  session: Session;
  outcome: Outcome;
  /** Over all threads. */
  totals: Totals;
  cost: CostRange;
  /** A what-if's cautious cost if its pointers said nothing. */
  blindCostUsd?: number;
  /** What a what-if's original cost, estimated in the same way. */
  originalCostUsd?: number;
  /** The main thread's steps. */
  steps: StepFigures[];
  /** Whether it is compared with a what-if of itself. If so, its figures are estimated in the same way. */
  isOriginal: boolean;
}

/** A session with no `name` is named after its policy, or after its title if the sessions' tasks differ. */
export function sidesOf(
  entries: readonly { session: Session; name?: string }[],
  prices?: PriceTable,
): Side[] {
  const sessions = entries.map(({ session }) => session);
  const isOneTask = areOneTask(sessions);
  const names = entries.map(({ session, name }) => name ?? nameOf(session, isOneTask));
  return sessions.map((session, index) => {
    const replay = sessions.find((other) => isReplayOf(other, session));
    const asReplayed = replay && figuresOf(replay);
    const totals = asReplayed?.recorded ?? totalsOf(session, prices);
    const whatIf = figuresOf(session);
    const steps = stepFigures(session, session.main, prices);
    const isNameShared = names.indexOf(names[index]) !== names.lastIndexOf(names[index]);
    return {
      name: isNameShared ? `${names[index]} (${index + 1})` : names[index],
      session,
      outcome: outcomeOf(
        session,
        sessions.find((other) => isReplayOf(session, other)),
      ),
      totals,
      cost: whatIf ? costRangeOf(whatIf) : [totals.costUsd, totals.costUsd],
      blindCostUsd: whatIf?.controls?.blindCostUsd,
      originalCostUsd: whatIf?.recorded.costUsd,
      steps: asReplayed ? estimated(steps, asReplayed.sizes[session.main.id]) : steps,
      isOriginal: !!asReplayed,
    };
  });
}

/** "$0.41", or "$0.41 (at best $0.30)". */
export function formatCost(cost: CostRange): string {
  const [least, most] = cost.map((usd) => formatUsd(usd));
  return least === most ? most : `${most} (at best ${least})`;
}

/** Money is given only for these. A run that fails is cheap because it did less, or has calls that cannot be made. */
export const hasSucceeded = ({ outcome }: Pick<Side, 'outcome'>): boolean => outcome.standing === 'succeeded';

export const isWhatIf = ({ session }: Side): boolean => session.start.origin.type === 'replay';

interface NamedPolicy {
  name: string;
  group?: unknown;
}

/** Whether a policy copies a product, such as Claude Code. */
export const isImitation = (policy: NamedPolicy | null): boolean => policy?.group === 'harness';

/** A policy's name, marked so that nobody takes our copy of a product for the product. */
export const policyLabel = (policy: NamedPolicy): string =>
  isImitation(policy) ? `${policy.name} (imitation)` : policy.name;

export const titleOf = (sides: readonly Side[]): string =>
  areOneTask(sides.map(({ session }) => session))
    ? taskTitle(sides[0].session)
    : plural(sides.length, 'session');

/** The task's title, without the policy that a what-if adds to it. */
export const taskTitle = ({ start: { origin, title } }: Session): string =>
  origin.type === 'replay' ? origin.of.title : title;

export const areOneTask = (sessions: readonly Session[]): boolean =>
  new Set(sessions.map(taskTitle)).size <= 1;

function nameOf(session: Session, isOneTask: boolean): string {
  const { policy, origin, title } = session.start;
  if (!isOneTask) return clip(title, LONGEST_NAME);
  if (!policy) return 'Recorded';
  return clip(
    origin.type === 'replay' ? `What if ${policyLabel(policy)}` : policyLabel(policy),
    LONGEST_NAME,
  );
}

/** A what-if does not store its original's id, so they are matched by title and by the size of each step. */
function isReplayOf({ start: { origin } }: Session, original: Session): boolean {
  if (origin.type !== 'replay' || origin.of.title !== original.start.title) return false;
  return [...original.threads].every(([id, { steps }]) => {
    const sizes = origin.comparison?.recordedSizes[id];
    return (
      sizes?.length === steps.length &&
      steps.every(({ tokens }, index) => calibrated(tokens, origin.calibrations[id]) === sizes[index])
    );
  });
}

const estimated = (steps: StepFigures[], { recorded }: WhatIfFigures['sizes'][string]): StepFigures[] =>
  steps.map((figures, index) => ({
    ...figures,
    size: recorded[index],
    unaccounted: recorded[index] - figures.step.tokens,
    isReported: false,
    isEstimated: true,
  }));
