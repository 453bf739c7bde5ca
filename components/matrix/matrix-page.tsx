'use client';

import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/session/model-names';
import { budgetNote } from '@/lib/demo/fair-budget';
import { MECHANISMS_CAVEAT } from '@/lib/demo/matrix/wording';
import { cellsOf } from '@/lib/demo/matrix/cells';
import { rewriteAddress, useAddressParams } from '@/lib/state/address';
import { useKnownChoice } from '@/lib/state/agent-settings';
import { matrixUrl, parseChoice, sharedBudget, type MatrixChoice } from '@/lib/state/matrix-choice';
import { knownRuns, useFreeRuns, useMatrixStore, usePaidRuns } from '@/lib/state/matrix-store';
import { useSettingsFault } from '@/lib/state/local-settings';
import { usePriceTable } from '@/lib/state/price-settings';
import { TopBar } from '../shell/top-bar';
import { Empty, ErrorNotice, Notice } from '../ui/feedback';
import { Term } from '../ui/term';
import { UnsavedRuns } from '../workbench/unsaved-runs';
import { CostDialog } from './cost-dialog';
import { CostPlot } from './cost-plot';
import { HeatMap } from './heat-map';
import styles from './matrix.module.css';
import { Pickers } from './pickers';
import { RunBar } from './run-bar';

export function MatrixPage(): ReactNode {
  const [{ choice, faults }, choose] = useChoice();
  const { model: chosenModel, shelves: paid } = usePaidRuns();
  const model = useKnownChoice(() => chosenModel) ?? BUILT_IN;
  const free = useFreeRuns();
  const error = useMatrixStore((state) => state.error);
  const warning = useMatrixStore((state) => state.warning);
  const unsaved = useMatrixStore((state) => state.unsaved);
  const isRunning = useMatrixStore((state) => !!state.work);
  const { fault } = useSettingsFault();
  const prices = usePriceTable();
  // eslint-disable-next-line react-hooks/exhaustive-deps -- `knownRuns` reads the other three from their stores
  const cells = useMemo(() => cellsOf(knownRuns(choice, model)), [choice, model, paid, free, prices]);
  const aboutBudget = budgetNote(choice.policies, sharedBudget(choice));

  return (
    <>
      <TopBar place="Matrix" />
      <main className={styles.page}>
        <div className={styles.intro}>
          <h1>Matrix</h1>
          <p>
            Run several <Term name="policy">policies</Term> on several <Term name="scenario">scenarios</Term>,
            and see where each gets the right answer and what it costs. Open a cell to see why.
          </p>
          <p>{MECHANISMS_CAVEAT}</p>
        </div>
        <Pickers choice={choice} onChange={choose} />
        <div className={styles.results}>
          {faults.length > 0 && <Notice>Part of this link was left out. {faults.join(' ')}</Notice>}
          <RunBar choice={choice} model={model} cells={cells} onChange={choose} />
          {aboutBudget && <Notice>{aboutBudget}</Notice>}
          <ErrorNotice error={error ?? fault} />
          {warning && <Notice>{warning}</Notice>}
          {unsaved && <UnsavedRuns names={unsaved} isRunning={isRunning} />}
          {choice.scenarios.length > 0 && choice.policies.length > 0 ? (
            <>
              <HeatMap choice={choice} model={model} cells={cells} />
              <CostPlot choice={choice} cells={cells} />
            </>
          ) : (
            <Empty>Tick at least one scenario and one policy.</Empty>
          )}
        </div>
      </main>
      <CostDialog />
    </>
  );
}

/** The choice is in the address. It is held here too, since the router reports a rewrite late. */
function useChoice(): [ReturnType<typeof parseChoice>, (choice: MatrixChoice) => void] {
  const params = useAddressParams();
  const [query, setQuery] = useState(String(params));
  useEffect(() => setQuery(location.search), [params]);
  const parsed = useMemo(() => parseChoice(new URLSearchParams(query)), [query]);
  function choose(choice: MatrixChoice): void {
    rewriteAddress(matrixUrl(choice));
    setQuery(location.search);
  }
  return [parsed, choose];
}
