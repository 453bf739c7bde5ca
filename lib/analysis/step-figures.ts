import { calibrated, calibrationOf } from '../core/session/calibration';
import type { Usage } from '../core/session/events';
import type { Price, PriceTable } from '../core/session/prices';
import type { Session } from '../core/session/session';
import type { Step, Thread } from '../core/session/thread';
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

export function stepFigures(session: Session, thread: Thread, table?: PriceTable): StepFigures[] {
  const { method, bills: byThread } = ledgerOf(session, table);
  const bills = byThread.get(thread)!;
  const calibration = calibrationOf(session, thread);
  const isEstimated = method.basis === 'estimated';
  return thread.steps.map((step, index) => {
    const { usage, price } = bills[index];
    const size = step.usage?.input ?? calibrated(step.tokens, calibration);
    return {
      step,
      size,
      isReported: !!step.usage,
      isEstimated,
      unaccounted: size - step.tokens,
      usage,
      price,
    };
  });
}
