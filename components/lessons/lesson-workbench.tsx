import { EyeOff } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { BUILT_IN_AGENT } from '@/lib/core/session/model-names';
import type { Part } from '@/lib/demo/lessons/format';
import { scenarioCard, settingsOf } from '@/lib/demo/lessons/settings';
import type { OpenSession } from '@/lib/state/open-session';
import { useSessionStore } from '@/lib/state/session-store';
import { formatInteger } from '@/lib/core/text/format';
import { ErrorNotice } from '../ui/feedback';
import { useMediaQuery } from '../ui/hooks';
import { Facts } from '../ui/pane';
import { FiguresStrip } from '../workbench/figures-strip';
import { useIsNarrow } from '../workbench/pane-row';
import { Panes } from '../workbench/panes';
import { TraceSelection } from '../workbench/trace-selection';
import styles from './lesson.module.css';
import type { Showing } from './use-part';

/** The workbench itself, with the lesson's pane outlined. */
export function LessonWorkbench({ open, showing }: { open: OpenSession; showing: Showing }): ReactNode {
  const { pane } = showing;
  const error = useSessionStore((state) => state.error);
  const isNarrow = useIsNarrow();
  const fitsTwo = useMediaQuery('(max-width: 1279px)') && !isNarrow;
  const front = useMemo(() => showing.pane && { pane: showing.pane }, [showing]);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isNarrow) return;
    // The delay lets the pane's tab come to the front first.
    const timer = setTimeout(
      () =>
        element.current?.querySelector(`section[aria-label=${front?.pane ?? 'Timeline'}]`)?.scrollIntoView(),
      50,
    );
    return () => clearTimeout(timer);
  }, [showing, front, isNarrow]);
  return (
    <div ref={element} className={styles.bench} data-outlined={pane}>
      <FiguresStrip open={open} isFixed />
      <ErrorNotice error={error} />
      <Panes
        open={open}
        front={front}
        isGuided
        leaveOut={fitsTwo ? (pane === 'Window' ? 'Transcript' : 'Window') : undefined}
      />
      <TraceSelection />
    </div>
  );
}

/** Shown in place of the workbench until the learner has made a prediction. */
export function PredictFirst({ part }: { part: Part }): ReactNode {
  const { scenario, seed, budget, policy } = useMemo(() => settingsOf(part), [part]);
  return (
    <div className={styles.curtain}>
      <EyeOff size={26} />
      <h1>Predict first. Then the run appears here.</h1>
      <Facts
        facts={[
          ['Task', `${scenarioCard(scenario).title} (seed ${seed})`],
          ['Policy', policy.name],
          ['Budget', `${formatInteger(budget)} tokens`],
          ['Model', BUILT_IN_AGENT],
        ]}
      />
    </div>
  );
}
