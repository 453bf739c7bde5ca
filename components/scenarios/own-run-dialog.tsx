import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import type { ScenarioCard } from '@/lib/demo/scenarios/catalogue';
import { startRun } from '@/lib/state/session-store';
import { useGoToSession } from '../shell/use-open-files';
import { Button } from '../ui/controls';
import { Modal } from '../ui/modal';
import { Toolbar } from '../ui/pane';
import { useRunSettings } from '../workbench/settings-fields';

/** Starts a scenario with a model, a policy and a context limit of the user's choice. */
export function OwnRunDialog({ card, onClose }: { card: ScenarioCard; onClose(): void }): ReactNode {
  const goToSession = useGoToSession();
  const origin = { type: 'scenario', scenario: card.id, seed: 1 } as const;
  const policy = PRESET_DATA.find(({ id }) => id === card.contrast[1]);
  const [fields, settings] = useRunSettings({ origin, policy, budget: card.budget });
  return (
    <Modal title={card.title} onClose={onClose}>
      <p className="muted">{card.description}</p>
      <Toolbar
        aria-label="Run the scenario"
        onSubmit={() => goToSession(startRun({ ...origin, ...settings() }))}
      >
        {fields}
        <Button type="submit" looks={['primary']}>
          <Play fill="currentColor" />
          Run
        </Button>
      </Toolbar>
    </Modal>
  );
}
