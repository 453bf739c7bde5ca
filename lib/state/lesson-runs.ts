import type { LessonRun } from '../lessons/figures';
import type { Runner } from '../lessons/marking';
import type { Place } from '../lessons/places';
import type { PriceTable } from '../session/prices';
import { Session } from '../session/session';
import { callEngine } from '../workers/engine-client';
import { setSearch } from './search-store';
import { openSession } from './session-store';

/** A part's first run and its baseline stay on offer while the learner tries changes. */
const LASTING_RUNS = 2;

/** Makes the runs of one part, while it is open. A new run cancels the last, so one asked for late would end the next part's. */
export function partRunner(prices: PriceTable, isOpen: () => boolean): Runner {
  const ids: string[] = [];
  return async (settings, trace) => {
    if (!isOpen()) throw new DOMException('Cancelled.', 'AbortError');
    const { events, ...run } = await callEngine('lessonRun', settings, trace, ids.slice(0, LASTING_RUNS));
    ids.push(run.id);
    return { ...run, session: Session.from(events), prices };
  };
}

/** Makes a run the workbench's open session. With no place, it shows the outcome. */
export function showRun({ id, session }: LessonRun, place?: Place, traced = ''): void {
  openSession({
    id,
    view: place && { thread: place.thread, step: place.step, selection: place.selection },
    activity: 'opening',
    work: async (_, onUpdate) =>
      onUpdate({ type: 'log', events: session.events, isFirst: true, isLast: true }),
  });
  setSearch(traced);
}
