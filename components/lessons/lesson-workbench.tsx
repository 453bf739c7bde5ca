import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { concealedAt, type Feature } from '@/lib/demo/lessons/features';
import type { Look } from '@/lib/demo/lessons/format';
import { useDraft } from '@/lib/state/drafts';
import { useOpenSession } from '@/lib/state/open-session';
import { cancelActivity, useSessionStore } from '@/lib/state/session-store';
import { Timeline } from '../timeline/timeline';
import { Button, Switch } from '../ui/controls';
import { Empty, ErrorNotice, ProgressLine } from '../ui/feedback';
import { useMediaQuery } from '../ui/hooks';
import { useIsShown } from '../workbench/concealed';
import { FiguresStrip } from '../workbench/figures-strip';
import { useIsNarrow } from '../workbench/pane-row';
import { Panes } from '../workbench/panes';
import { SessionActions } from '../workbench/session-actions';
import { TraceSelection } from '../workbench/trace-selection';
import styles from './lesson.module.css';

const useShowsEverything = (): ReturnType<typeof useDraft<boolean>> => useDraft('lessons show everything');

/** What the workbench leaves out at this point of a lesson. A real model's run needs all of it, for its text and Stop. */
export function useConcealed(now: Parameters<typeof concealedAt>, isModelRun: boolean): Feature[] {
  const [showsEverything] = useShowsEverything();
  const [key, part, stage] = now;
  return useMemo(
    () => (showsEverything || isModelRun ? [] : concealedAt(key, part, stage)),
    [showsEverything, isModelRun, key, part, stage],
  );
}

export function LessonActions(): ReactNode {
  const open = useOpenSession();
  return open && <SessionActions open={open} />;
}

interface WorkbenchProps {
  /** A new object brings its pane to the front again. */
  showing: { pane?: Look['pane'] };
  /** Offers the switch between what has been taught and everything. */
  canConceal?: boolean;
}

/** The workbench itself, with the lesson's pane outlined. */
export function LessonWorkbench({ showing, canConceal }: WorkbenchProps): ReactNode {
  const { pane } = showing;
  const open = useOpenSession();
  const error = useSessionStore((state) => state.error);
  const [showsEverything = false, setShowsEverything] = useShowsEverything();
  const [hasPanes, hasTranscript, hasSearch] = [
    useIsShown('panes'),
    useIsShown('transcript'),
    useIsShown('search'),
  ];
  const isNarrow = useIsNarrow();
  const fitsTwo = useMediaQuery('(max-width: 1599px)') && !isNarrow;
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
  if (!open) return <Starting />;

  const leaveOut =
    !hasTranscript || (fitsTwo && pane === 'Window') ? 'Transcript' : fitsTwo ? 'Window' : undefined;
  return (
    <div ref={element} className={styles.bench} data-outlined={pane}>
      <div className={styles.benchHeading}>
        <FiguresStrip open={open} isFixed />
        {canConceal && (
          <Switch label="Show everything" checked={showsEverything} onChange={setShowsEverything} />
        )}
      </div>
      <ErrorNotice error={error} />
      {hasPanes ? (
        <Panes open={open} front={front} isGuided leaveOut={leaveOut} />
      ) : (
        <div className={styles.alone}>
          <Timeline open={open} />
        </div>
      )}
      {hasSearch && <TraceSelection />}
    </div>
  );
}

/** Until a run has logged something, as while a real model loads. */
function Starting(): ReactNode {
  const { error, progress, activity } = useSessionStore();
  return (
    <div className={styles.curtain} role="status">
      <h1 className="visually-hidden">The run</h1>
      {error ? (
        <ErrorNotice error={error} />
      ) : progress ? (
        <ProgressLine progress={progress} />
      ) : (
        <Empty>Starting…</Empty>
      )}
      {activity === 'running' && <Button onClick={cancelActivity}>Cancel</Button>}
    </div>
  );
}
