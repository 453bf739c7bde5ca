'use client';

import { Presentation as PresentIcon } from 'lucide-react';
import { useCallback, useEffect, useMemo, type ReactNode } from 'react';
import { finePrintOf, limitsOf } from '@/lib/analysis/comparison/caveats';
import { lastStepOf } from '@/lib/analysis/comparison/moments';
import { sidesOf, titleOf, type Side } from '@/lib/analysis/comparison/sides';
import { verdictOf } from '@/lib/analysis/comparison/verdict';
import type { SavedSession } from '@/lib/core/session/session-store';
import { linkTo } from '@/lib/state/shared-link';
import { useLanes, type LoadedLane } from '@/lib/state/compare-lanes';
import { compareUrl, type CompareSource } from '@/lib/state/compare-location';
import { useAction } from '@/lib/state/engine-calls';
import { usePriceTable } from '@/lib/state/price-settings';
import { listAllSessions } from '@/lib/state/saved-list';
import { enterFullScreen } from '../present/full-screen';
import { TopBar } from '../shell/top-bar';
import { Button } from '../ui/controls';
import { CopyButton } from '../ui/copy-button';
import { ErrorNotice } from '../ui/feedback';
import { lazyPart } from '../ui/lazy';
import { UnsavedRuns } from '../workbench/unsaved-runs';
import styles from './compare.module.css';
import { FiguresTable } from './figures-table';
import { LaneCharts } from './lane-charts';
import { budgetNoteOf, Loading, modelsOf } from './parts';
import { ReportButton } from './report-button';
import { Setup } from './setup';
import { Suggestions } from './suggestions';
import { useCompareAddress, type CompareAddress } from './use-compare-address';

const Presentation = lazyPart(async () => (await import('../present/presentation')).Presentation);

/** Listed again whenever `revision` changes. */
function useSavedSessions(revision?: unknown): SavedSession[] | undefined {
  const [{ value, error }, start] = useAction<SavedSession[]>();
  useEffect(() => start(listAllSessions), [start, revision]);
  // A storage error is not shown here, since loading a comparison reports it.
  return error ? [] : value;
}

export function ComparePage(): ReactNode {
  const address = useCompareAddress();
  return address.source ? (
    <Comparison {...address} source={address.source} />
  ) : (
    <NoComparison error={address.error} />
  );
}

function NoComparison({ error }: { error?: string }): ReactNode {
  const saved = useSavedSessions();
  return (
    <>
      <TopBar place="Compare" />
      <main className={styles.page}>
        <ErrorNotice error={error} />
        {saved && <Suggestions saved={saved} />}
      </main>
    </>
  );
}

function Comparison({
  source,
  view,
  setSource,
  changeView,
  goToView,
}: CompareAddress & { source: CompareSource }): ReactNode {
  const prices = usePriceTable();
  const lanes = useLanes(source, prices);
  const { loaded, error } = lanes;
  const sides = useMemo(() => loaded && sidesOf(loaded, prices), [loaded, prices]);
  const saved = useSavedSessions(loaded);
  const onStep = useCallback((step: number) => changeView({ step }), [changeView]);
  const loading = <Loading lanes={lanes} source={source} />;

  if (view.slide && !error) {
    return <Presentation {...{ source, loading, view, changeView, goToView }} lanes={loaded} />;
  }
  function present(): void {
    enterFullScreen();
    goToView({ slide: 1 });
  }
  return (
    <>
      <TopBar place="Compare">
        <CopyButton
          title={`A link to this comparison, for ${source.type === 'scenario' ? 'any' : 'this'} browser`}
          text={() => linkTo(compareUrl(source, view))}
        >
          Copy link
        </CopyButton>
        <ReportButton lanes={loaded} />
        <Button looks={['primary']} disabled={!!error} onClick={present}>
          <PresentIcon />
          Present
        </Button>
      </TopBar>
      <main className={styles.page}>
        <Setup
          source={source}
          saved={saved ?? []}
          recordedBudget={loaded?.[0].session.budget.tokens}
          onChange={setSource}
        />
        <ErrorNotice error={error} />
        {error && source.type === 'scenario' && source.model && (
          <div>
            <Button onClick={lanes.retry}>Run it again</Button>
          </div>
        )}
        {loaded && sides ? (
          <Results sides={sides} lanes={loaded} step={view.step} onStep={onStep} />
        ) : (
          !error && loading
        )}
      </main>
    </>
  );
}

interface ResultsProps {
  sides: Side[];
  lanes: LoadedLane[];
  step?: number;
  onStep(step: number): void;
}

function Results({ sides, lanes, step = Infinity, onStep }: ResultsProps): ReactNode {
  const prices = usePriceTable();
  const finePrint = useMemo(() => finePrintOf(sides, prices), [sides, prices]);
  const lastStep = lastStepOf(sides);
  const names = useMemo(
    () =>
      Object.fromEntries(
        lanes
          .filter(({ spec }) => spec.type !== 'what-if')
          .map(({ id, session: { start } }) => [id, `${start.policy?.name ?? ''} ${start.title}`]),
      ),
    [lanes],
  );
  return (
    <>
      <UnsavedRuns names={names} />
      <section className={`${styles.card} ${styles.result}`} aria-label="Result">
        <h1>{titleOf(sides)}</h1>
        <small>{modelsOf(sides)}</small>
        <p role="status">{verdictOf(sides)}</p>
        <FiguresTable sides={sides} />
        <ul className={styles.limits} aria-label="The limits of this result">
          {limitsOf(sides).map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
        <small>
          {budgetNoteOf(sides)} {finePrint.join(' ')}
        </small>
      </section>
      <LaneCharts
        sides={sides}
        lanes={lanes}
        step={Math.min(step, lastStep)}
        lastStep={lastStep}
        onStep={onStep}
      />
    </>
  );
}
