import { useCallback, useEffect, useMemo, useState, type ReactNode } from 'react';
import type { Policy } from '@/lib/agent/policy';
import { resolvePolicy } from '@/lib/agent/presets';
import type { WhatIfSettings } from '@/lib/analysis/what-if/replay';
import { arrivalThreshold } from '@/lib/core/policy/arrival-threshold';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import { isOtherAgentsRun } from '@/lib/core/session/other-agents';
import { messageOf } from '@/lib/core/text/errors';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { isStored, type WhatIfLocation } from '@/lib/state/location';
import type { OpenSession } from '@/lib/state/open-session';
import { changeWhatIf, saveWhatIf, useWhatIfShown } from '@/lib/state/what-if';
import { useGoToSession } from '../shell/use-open-files';
import { confirmFirst } from '../ui/confirm';
import { Button, TextButton } from '../ui/controls';
import { Notice, Pending } from '../ui/feedback';
import { Pane } from '../ui/pane';
import { Term } from '../ui/term';
import { PaneRow } from '../workbench/pane-row';
import { COPY_WARNING } from '../workbench/stored-notice';
import { ApplyButton } from './apply';
import { CostCurve } from './cost-curve';
import { Needs, NeedsFooter } from './needs';
import { Outcome } from './outcome';
import { PolicyPane } from './policy-pane';
import styles from './what-if.module.css';

export function WhatIfPanes({ open, whatIf }: { open: OpenSession; whatIf: WhatIfLocation }): ReactNode {
  const settings = useMemo((): WhatIfSettings<Policy> | string => {
    try {
      const { policy, budget, keepsCompactions } = whatIf;
      return {
        policy: resolvePolicy(policy),
        budget,
        keepCompactions: keepsCompactions,
        prices: open.prices,
      };
    } catch (error) {
      return messageOf(error);
    }
  }, [open, whatIf]);
  if (typeof settings !== 'string') return <Panes open={open} settings={settings} />;
  return (
    <Notice isError>
      {settings}{' '}
      <TextButton onClick={() => changeWhatIf({ policy: DEFAULT_POLICY })}>Use the default policy</TextButton>
    </Notice>
  );
}

function Panes({ open, settings }: { open: OpenSession; settings: WhatIfSettings<Policy> }): ReactNode {
  const { id, session, totals } = open;
  const { policy, budget = session.budget.tokens, keepCompactions } = settings;
  const tab = useState('Outcome');
  const goToSession = useGoToSession();
  const {
    value: shown,
    error,
    isPending,
  } = useLoaded(
    useCallback(
      async () => ({ settings, figures: await callEngine('whatIfFigures', id, settings) }),
      [id, settings],
    ),
  );
  useEffect(() => useWhatIfShown.setState(shown ?? {}, true), [shown]);
  useEffect(() => () => useWhatIfShown.setState({}, true), []);

  const figures = shown?.figures;
  const threshold = arrivalThreshold(policy, budget);
  const hasRecordedCompactions = totals.compactions > 0 && isOtherAgentsRun(session.start);
  const save = (): void => goToSession(saveWhatIf(id, settings));
  const askToSave = (): void =>
    confirmFirst({
      question: 'Keep a copy in this browser?',
      consequence: COPY_WARNING,
      yes: 'Keep a copy',
      no: 'Cancel',
      onYes: save,
    });

  return (
    <PaneRow
      tab={tab}
      sizes={[30, 44, 26]}
      panes={{
        Policy: (
          <PolicyPane
            policy={policy}
            budget={budget}
            recordedBudget={session.budget.tokens}
            keepsCompactions={hasRecordedCompactions ? keepCompactions : undefined}
          />
        ),
        Outcome: (
          <Pane
            name="Outcome"
            hint={`under ${policy.name}`}
            actions={
              <span className={styles.actions}>
                <Button onClick={isStored(id) ? askToSave : save}>Open as a session</Button>
                {isOtherAgentsRun(session.start) && <ApplyButton session={session} policy={policy} />}
              </span>
            }
          >
            {shown ? (
              <Outcome id={id} {...shown} isStale={isPending}>
                {threshold !== undefined && (
                  <CostCurve
                    id={id}
                    settings={settings}
                    budget={budget}
                    threshold={threshold}
                    recordedCostUsd={shown.figures.recorded.costUsd}
                  />
                )}
              </Outcome>
            ) : (
              <Pending error={error}>Finding what each step took from earlier ones…</Pending>
            )}
          </Pane>
        ),
        'Needed later': (
          <Pane
            name="Strings that left the window"
            title={
              <>
                <Term name="exact-string">Text</Term> removed, but needed later
              </>
            }
            footer={figures && <NeedsFooter figures={figures} />}
          >
            {figures && <Needs open={open} figures={figures} />}
          </Pane>
        ),
      }}
    />
  );
}
