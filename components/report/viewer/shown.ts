import type { ReportedSession } from '@/lib/analysis/report/report';
import { NO_OWN_PRICES, REFERENCE_PRICE } from '@/lib/core/session/prices';
import type { Session } from '@/lib/core/session/session';
import type { OpenSession } from '@/lib/state/open-session';
import { noteFlags, troubleFlags, type Flag } from '../../timeline/flags';

/** One session of a report, as the workbench's timeline takes it. */
export interface Shown {
  reported: ReportedSession;
  open: OpenSession;
  flags: Flag[];
}

/** The timeline shows no prices, so the report carries none. */
export function shownOf(reported: ReportedSession, session: Session, threadId?: string): Shown {
  const thread = session.threads.get(threadId ?? '') ?? session.main;
  const figures = reported.steps[thread.id].map(({ size, basis, usage }, index) => ({
    step: thread.steps[index],
    size,
    isReported: basis === 'reported',
    isEstimated: basis === 'estimated',
    unaccounted: size - thread.steps[index].tokens,
    usage,
    price: REFERENCE_PRICE,
  }));
  const { name, totals, whatIf } = reported;
  return {
    reported,
    flags: [...troubleFlags(reported.findings), ...noteFlags(reported.annotations)],
    open: { id: name, session, thread, figures, totals, prices: NO_OWN_PRICES, comparison: whatIf },
  };
}
