import { calibrated, calibrationOf } from '../core/session/calibration';
import type { Usage } from '../core/session/events';
import type { Price, PriceTable } from '../core/session/prices';
import type { Session } from '../core/session/session';
import type { Step, Thread } from '../core/session/thread';
import type { ThreadLedger } from '../core/session/thread-ledger';
import { ledgerOf, type Basis } from '../core/session/totals';

export interface StepFigures {
  step: Step;
  /** The provider's figure if there is one. Otherwise it is our count, which a what-if calibrates. */
  size: number;
  isReported: boolean;
  isEstimated: boolean;
  /** What `size` has beyond our count. Negative if we counted more. */
  unaccounted: number;
  /** The call's tokens and cache use, as in the totals. */
  usage?: Usage;
  price: Price;
}

export const basisOfStep = ({ isReported, isEstimated }: StepFigures): Basis =>
  isEstimated ? 'estimated' : isReported ? 'reported' : 'counted';

const lastFigures = new WeakMap<ThreadLedger, StepFigures[]>();

/** A new list each time. Only the figures of steps that are new, or were billed again, are worked out. */
export function stepFigures(session: Session, thread: Thread, table?: PriceTable): StepFigures[] {
  const { method, threads } = ledgerOf(session, table);
  const ledger = threads.get(thread)!;
  const { bills } = ledger;
  const calibration = calibrationOf(session, thread);
  const isEstimated = method.basis === 'estimated';
  const before = lastFigures.get(ledger) ?? [];
  const same = before.findLastIndex(
    ({ step, usage }, at) => step === thread.steps[at] && usage === bills[at].usage,
  );
  const figures = before.slice(0, same + 1);
  for (const step of thread.steps.slice(figures.length)) {
    const { usage, price } = bills[step.number - 1];
    const size = step.usage?.input ?? calibrated(step.tokens, calibration);
    figures.push({
      step,
      size,
      isReported: !!step.usage,
      isEstimated,
      unaccounted: size - step.tokens,
      usage,
      price,
    });
  }
  lastFigures.set(ledger, figures);
  return figures;
}
