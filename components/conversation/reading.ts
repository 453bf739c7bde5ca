import { createContext, use } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { carryingCost, type Carried } from '@/lib/analysis/reading/carrying-cost';
import { stepFigures, type StepFigures } from '@/lib/analysis/step-figures';
import type { PlacedBlock, Thread } from '@/lib/core/session/thread';
import type { Selection } from '@/lib/state/location';
import { showPane } from '@/lib/state/open-panes';
import type { OpenSession } from '@/lib/state/open-session';
import { usePaneSteps } from '@/lib/state/pane-steps';
import { select, showThread } from '@/lib/state/view-store';
import { answerLinks } from '../inspector/links';
import type { TextLinks } from '../ui/linked-text';
import { outerStep, type Entry } from './entries';
import { fateAt, type Fate } from './fate';

interface ThreadFigures {
  steps: StepFigures[];
  carried(blocks: readonly PlacedBlock[]): Carried;
}

/** What every row of a conversation needs. */
export interface Reading {
  open: OpenSession;
  links: TextLinks;
  figuresOf(thread: Thread): ThreadFigures;
  /** Shows a row's block, step or edit in the inspector, and takes the playhead to the row. */
  inspect(entry: Entry, selection: Selection): void;
}

export function readingOf(open: OpenSession): Reading {
  const { session, prices } = open;
  const figures = new Map<Thread, ThreadFigures>();
  return {
    open,
    links: answerLinks(session),
    figuresOf(thread) {
      if (!figures.has(thread)) {
        const steps = thread === open.thread ? open.figures : stepFigures(session, thread, prices);
        figures.set(thread, { steps, carried: carryingCost(steps) });
      }
      return figures.get(thread)!;
    },
    inspect(entry, selection) {
      // The inspector shows a block of any thread, but only the steps and edits of the one on the timeline.
      const staysHere = selection.type === 'block' || selection.type === 'handle';
      if (!staysHere) showThread(session, entry.thread.id);
      select(selection, staysHere ? outerStep(entry) : entry.step);
      showPane('Inspector');
    },
  };
}

export const ReadingContext = createContext<Reading | undefined>(undefined);
export const useReading = (): Reading => use(ReadingContext)!;

/** What has become of a row's block by the playhead's step. A sub-agent's rows are shown as of its last step. */
export function useFate(entry: Entry, placed: PlacedBlock | undefined): Partial<Fate> {
  return usePaneSteps(
    useShallow(({ transcript }) =>
      placed ? fateAt(placed, entry.nested ? entry.thread.steps.length : transcript) : {},
    ),
  );
}

/** Whether a row comes after the playhead. What follows the last step goes with that step. */
export function useIsAhead(entry: Entry): boolean {
  const lastStep = useReading().open.figures.length;
  return usePaneSteps(({ transcript }) => Math.min(outerStep(entry), lastStep) > transcript);
}
