import { useState, type ReactNode } from 'react';
import type { Budget, Origin } from '@/lib/core/session/events';
import { useAction } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { cancelActivity, editBudget, startRun, useSessionStore } from '@/lib/state/session-store';
import { parseWhole } from '@/lib/core/text/numbers';
import { useGoToSession } from '../shell/use-open-files';
import { Button, Field, Input } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { NumberInput } from '../ui/number-input';
import { Toolbar } from '../ui/pane';
import { useSettingsFrom } from './settings-fields';
import { BUDGET_SOURCES } from './wording';

export function RunAgain({
  open: { session },
  origin,
}: {
  open: OpenSession;
  origin: Extract<Origin, { type: 'scenario' | 'task' }>;
}): ReactNode {
  const goToSession = useGoToSession();
  const isRunning = useSessionStore((state) => state.activity === 'running');
  const [fields, settings] = useSettingsFrom(session);
  const [seed, setSeed] = useState(origin.type === 'scenario' ? String(origin.seed) : '');
  const task =
    origin.type === 'scenario'
      ? ({ type: 'scenario', scenario: origin.scenario, seed: parseWhole(seed) } as const)
      : ({ type: 'attachments', question: origin.task, attachments: origin.attachments } as const);
  return (
    <Toolbar aria-label="Run again" onSubmit={() => goToSession(startRun({ ...task, ...settings() }))}>
      {fields}
      {origin.type === 'scenario' && (
        <Field label="Seed" term="seed">
          <Input
            required
            inputMode="numeric"
            pattern="\d{1,9}"
            title="A whole number"
            style={{ width: 44 }}
            value={seed}
            onChange={setSeed}
          />
        </Field>
      )}
      {isRunning ? (
        <Button key="cancel" style={{ width: 86 }} onClick={cancelActivity}>
          Cancel
        </Button>
      ) : (
        <Button key="run" type="submit" looks={['primary']} style={{ width: 86 }}>
          Run again
        </Button>
      )}
    </Toolbar>
  );
}

export function BudgetEditor({ budget }: { budget: Budget }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const [{ error }, start] = useAction<void>();
  const save = (): void => start(() => editBudget(parseWhole(typed ?? '')).then(() => setTyped(undefined)));
  return (
    <Toolbar aria-label="Edit the context limit" onSubmit={() => typed !== undefined && save()}>
      <Field label={`Context limit in tokens, ${BUDGET_SOURCES[budget.source]}`} term="context-limit">
        <NumberInput
          required
          min={1}
          max={1e9}
          size={10}
          style={{ minWidth: 110 }}
          value={typed ?? budget.tokens}
          onChange={setTyped}
        />
      </Field>
      {typed !== undefined && <Button type="submit">Set</Button>}
      <ErrorNotice error={error} />
    </Toolbar>
  );
}
