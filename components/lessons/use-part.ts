import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { PriceTable } from '@/lib/core/session/prices';
import { Session } from '@/lib/core/session/session';
import type { LessonRun } from '@/lib/demo/lessons/figures';
import type { Look, Part } from '@/lib/demo/lessons/format';
import {
  attemptChange,
  openPart,
  type Attempt,
  type OpenPart,
  type Runner,
} from '@/lib/demo/lessons/marking';
import type { Place } from '@/lib/demo/lessons/places';
import { callEngine, useLoaded, type Outcome } from '@/lib/state/engine-calls';
import { usePriceTable } from '@/lib/state/price-settings';
import { setSearch } from '@/lib/state/search-store';
import { openSession } from '@/lib/state/session-store';

/** A part's runs. Only the learner's change is stored, so it is run and checked again after a reload. */
export function usePartRuns(
  part: Part,
  index: number,
  tried: number | undefined,
): [Outcome<OpenPart>, Outcome<Attempt | undefined>] {
  const prices = usePriceTable();
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);
  const run = useMemo(() => partRunner(prices, () => isOpen.current), [prices]);
  const opened = useLoaded(useCallback(() => openPart(part, index, run), [part, index, run]));
  const open = opened.isPending ? undefined : opened.value;
  const attempt = useLoaded(
    useCallback(
      async () => (open && tried !== undefined ? attemptChange(open, tried, run) : undefined),
      [open, tried, run],
    ),
  );
  return [opened, attempt];
}

/** The run and pane that the lesson shows. Showing the same again makes a new object, so that effects rerun. */
interface Showing {
  run: LessonRun;
  pane?: Look['pane'];
}

/** Shows the run for the lesson's current stage. The function that it returns shows that again, or another run. */
export function useShowing(
  open: OpenPart | undefined,
  lookIndex: number,
  yours: LessonRun | undefined,
): [Showing | undefined, (run?: LessonRun) => void] {
  const [showing, setShowing] = useState<Showing>();
  const show = useCallback(
    (chosen?: LessonRun): void => {
      if (!open) return setShowing(undefined);
      const look = chosen ? undefined : (open.part.look[lookIndex] as Look | undefined);
      const run = chosen ?? (look && open.scope[look.run]) ?? yours ?? open.scope.first;
      showRun(run, look && open.places[lookIndex], look?.trace ? open.part.trace : undefined);
      setShowing({ run, pane: look?.pane });
    },
    [open, lookIndex, yours],
  );
  useEffect(() => show(), [show]);
  return [open && showing, show];
}

/** A part's first run and its baseline must not be deleted while the learner tries changes. */
const LASTING_RUNS = 2;

/** Runs a part's sessions. It refuses once the part has closed, since a new run would cancel the next part's. */
function partRunner(prices: PriceTable, isOpen: () => boolean): Runner {
  const ids: string[] = [];
  return async (settings, trace) => {
    if (!isOpen()) throw new DOMException('Cancelled.', 'AbortError');
    const { events, ...run } = await callEngine('lessonRun', settings, trace, ids.slice(0, LASTING_RUNS));
    ids.push(run.id);
    return { ...run, session: Session.from(events), prices };
  };
}

/** Makes a run the workbench's open session. With no place, it shows the outcome. */
export function showRun(
  { id, session }: Pick<LessonRun, 'id' | 'session'>,
  place?: Place,
  traced = '',
): void {
  openSession({
    id,
    view: place && { thread: place.thread, step: place.step, selection: place.selection },
    activity: 'opening',
    work: async (_, onUpdate) =>
      onUpdate({ type: 'log', events: session.events, isFirst: true, isLast: true }),
  });
  setSearch(traced);
}
