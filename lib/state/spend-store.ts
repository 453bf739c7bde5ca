import { useCallback, useEffect, useMemo } from 'react';
import { create } from 'zustand';
import type { SpendKey } from '../analysis/spend/spending';
import type { Target } from '../analysis/spend/view/parts';
import type { SpendQuery } from '../analysis/spend/view/query';
import type { RankedPolicies, SpendView } from '../analysis/spend/view/view';
import { MAIN_THREAD } from '../core/session/defaults';
import type { Session } from '../core/session/session';
import { messageOf } from '../core/text/errors';
import { callEngine } from '../hosts/workers/engine-client';
import { RANKING_JOB, type SpendScope } from '../hosts/workers/protocol';
import { useLoaded, type Outcome } from './engine-calls';
import { isStored, sessionUrl, type ViewLocation } from './location';
import type { PolicyChoice } from './policy-library';
import { usePriceTable } from './price-settings';
import { openSession, useSessionStore } from './session-store';
import { sourceNamed } from './spend-sources';
import { select } from './view-store';

export type { RankedPolicies, SpendScope };

interface Ranking {
  /** The sessions and prices that it is of. */
  scope: string;
  progress?: number;
  result?: RankedPolicies;
  error?: string;
}

/** What the page keeps while the user is in the workbench, so that Back finds it as it was. */
interface SpendState {
  /** It is not in the address, since it may be a session's text. */
  search: string;
  shown?: { from: string; view: SpendView };
  showsAllAdvice?: boolean;
  policies?: string[];
  ranking?: Ranking;
}

export const useSpendStore = create<SpendState>(() => ({ search: '' }));
const { getState, setState } = useSpendStore;

/** It stays the same object while the sessions, the filters and the prices do. */
export function useScope(from: string, version: string, query: SpendQuery): SpendScope {
  const prices = usePriceTable();
  const json = JSON.stringify(query);
  return useMemo(
    () => ({ from, version, query: JSON.parse(json) as SpendQuery, prices }),
    [from, version, json, prices],
  );
}

export function useSpendView(scope: SpendScope, by: SpendKey): Outcome<SpendView> {
  const outcome = useLoaded(useCallback(() => callEngine('spendView', scope, by), [scope, by]));
  const { from } = scope;
  const { value: view } = outcome;
  useEffect(() => {
    if (!view) return;
    setState(({ shown, search }) => ({ shown: { from, view }, search: shown?.from === from ? search : '' }));
  }, [from, view]);
  const { shown } = getState();
  return outcome.error || shown?.from !== from
    ? outcome
    : { value: shown.view, ...(view ? outcome : { isPending: true }) };
}

export function rankPolicies(scope: SpendScope, policies: PolicyChoice[]): void {
  let ranking: Ranking = { scope: JSON.stringify(scope), progress: 0 };
  setState({ ranking });
  function update(change: Partial<Ranking>): void {
    if (getState().ranking !== ranking || ranking.progress === undefined) return;
    setState({ ranking: (ranking = { ...ranking, progress: undefined, ...change }) });
  }
  callEngine('rankSpend', scope, policies, (progress) => update({ progress })).then(
    (result) => update({ result }),
    (error: unknown) => update({ error: messageOf(error) }),
  );
}

export const cancelRanking = (): void => void callEngine('cancel', RANKING_JOB).catch(() => undefined);

/** Selects the largest result of the tool that the step was the first to carry. */
function selectResult(session: Session, { thread, step, tool }: Target): void {
  const [largest] = [...session.blocks.values()]
    .filter((placed) => placed.thread === thread && placed.from === step)
    .filter(({ block }) => block.kind === 'result' && block.call?.tool === tool)
    .sort((a, b) => b.block.tokens - a.block.tokens);
  if (largest) select({ type: 'block', id: largest.block.id });
}

/** Starts to open a session of the page, at a step if one is given. Returns the workbench's address for it. */
export async function openFromSpend(from: string, session: string, target?: Target): Promise<string> {
  const view: ViewLocation = target
    ? {
        thread: target.thread === MAIN_THREAD ? undefined : target.thread,
        step: target.step,
        selection: { type: target.isOverhead ? 'preamble' : 'step' },
      }
    : {};
  const { source } = sourceNamed(from)!;
  const { id, run } = await callEngine('locateSpendSession', from, session);
  if (run && source.type === 'served') return sessionUrl({ ...source, run }, view);
  openSession({
    id,
    view,
    activity: 'opening',
    async work(_, onUpdate) {
      let isShown = false;
      // A stored session is followed, so its call does not end once it is on screen.
      const stop = useSessionStore.subscribe((state) => {
        if (isShown || !state.session) return;
        isShown = true;
        if (state.id === id && target?.tool) selectResult(state.session, target);
      });
      const opening = isStored(id)
        ? callEngine('followStored', id, onUpdate)
        : callEngine('openSpendSession', id, from, session, onUpdate);
      await opening.finally(stop);
    },
  });
  return sessionUrl({ type: 'saved', id }, view);
}
