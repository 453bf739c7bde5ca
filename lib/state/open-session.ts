import { useMemo } from 'react';
import { stepFigures, type StepFigures } from '../analysis/step-figures';
import { figuresOf, type WhatIfFigures } from '../analysis/what-if/figures';
import type { PriceTable } from '../core/session/prices';
import type { Session } from '../core/session/session';
import type { PlacedBlock, Thread } from '../core/session/thread';
import { totalsOf, type Totals } from '../core/session/totals';
import { usePriceTable } from './price-settings';
import { useSessionStore } from './session-store';
import { select, showThread, useViewStore } from './view-store';

/** A session as the screen shows it. There is a new one whenever the log or the chosen thread changes. */
export interface OpenSession {
  id: string;
  session: Session;
  thread: Thread;
  figures: StepFigures[];
  totals: Totals;
  prices: PriceTable;
  /** Set if the session is a saved what-if. */
  comparison?: WhatIfFigures;
}

export function useOpenSession(): OpenSession | undefined {
  const id = useSessionStore((state) => state.id);
  const session = useSessionStore((state) => state.session);
  const revision = useSessionStore((state) => state.revision);
  const threadId = useViewStore((state) => state.thread);
  const prices = usePriceTable();
  return useMemo(() => {
    if (!id || !session) return undefined;
    const thread = session.threads.get(threadId ?? '') ?? session.main;
    return {
      id,
      session,
      thread,
      prices,
      figures: stepFigures(session, thread, prices),
      totals: totalsOf(session, prices),
      comparison: figuresOf(session),
    };
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the session grows in place
  }, [id, session, threadId, prices, revision]);
}

/** Selects a block, in its own thread, at the first step whose window has it. */
export function revealBlock(session: Session, placed: PlacedBlock): void {
  showThread(session, placed.thread);
  select({ type: 'block', id: placed.block.id }, placed.from);
}

/** Goes to a step of any thread, and selects a block there or else the step itself. */
export function revealPlace(
  session: Session,
  { thread, step, block }: { thread: string; step: number; block?: number },
): void {
  showThread(session, thread);
  select(block === undefined ? { type: 'step' } : { type: 'block', id: block }, step);
}

/** The threads that a thread's calls started, each with the first step whose window has its call. */
export function subAgentsOf(session: Session, parent: Thread): { thread: string; step: number }[] {
  return [...session.threads.values()]
    .flatMap(({ id, startedBy }) => {
      const call = session.blocks.get(startedBy ?? 0);
      return call?.thread === parent.id ? [{ thread: id, step: call.from }] : [];
    })
    .sort((a, b) => a.step - b.step);
}

/** The steps at which something other than an ordinary turn happened, in order. */
export function eventSteps({ session, thread }: OpenSession): number[] {
  const steps = thread.history.flatMap((entry) => {
    if ('edit' in entry) return [entry.step];
    const { kind, retrieval, form } = entry.block;
    return kind === 'user' || retrieval || form ? [entry.from] : [];
  });
  const starts = subAgentsOf(session, thread).map(({ step }) => step);
  return [...new Set([1, ...steps, ...starts, thread.steps.length])].sort((a, b) => a - b);
}
