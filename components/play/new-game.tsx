import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DEFAULT_POLICY, PRESET_DATA } from '@/lib/core/policy/preset-data';
import { formatInteger } from '@/lib/core/text/format';
import { parseWhole } from '@/lib/core/text/numbers';
import { clip } from '@/lib/core/text/strings';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import { withBasePath } from '@/lib/state/base-path';
import { gameUrl } from '@/lib/state/location';
import { policyIdOf, type PolicyChoice } from '@/lib/state/policy-library';
import { startRun } from '@/lib/state/session-store';
import { linkedChoice } from '../compare/linked-choice';
import { PolicyPicker } from '../policy/policy-picker';
import { shortlistFor } from '../policy/shortlists';
import { Button, Field, Select } from '../ui/controls';
import { Notice } from '../ui/feedback';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { SeedField } from '../workbench/settings-fields';
import styles from './play.module.css';

/** The default game has one question and a few calls, so it shows quickly what a pointer is for. */
const FIRST_GAME = 'failing-build';

export function NewGame({ params }: { params: Pick<URLSearchParams, 'get'> }): ReactNode {
  const [linkedScenario, linkedPolicy] = [params.get('scenario'), params.get('policy')];
  const [scenario, setScenario] = useState(linkedScenario ?? FIRST_GAME);
  const [linked] = useState(() => (linkedPolicy ? linkedChoice(linkedPolicy) : undefined));
  const [policy, setPolicy] = useState<PolicyChoice>(linked ?? DEFAULT_POLICY);
  const [seed, setSeed] = useState(params.get('seed') ?? '1');
  const card = SCENARIO_CARDS.find(({ id }) => id === scenario) ?? SCENARIO_CARDS[0];
  const preset = PRESET_DATA.find(({ id }) => id === policyIdOf(policy));

  function start(): void {
    const id = startRun({
      type: 'scenario',
      scenario: card.id,
      seed: parseWhole(seed),
      policy,
      isLearner: true,
    });
    history.pushState(null, '', withBasePath(gameUrl(id)));
  }
  return (
    <main className={styles.intro}>
      <h1>Be the model</h1>
      <ol className={styles.rules}>
        <li>
          <strong>
            You see only the <Term name="window">context window</Term>.
          </strong>{' '}
          What the <Term name="policy">policy</Term> moves out is gone from your screen, as it is for a model.
        </li>
        <li>
          <strong>Every turn costs the whole window.</strong> You pay for each <Term name="token">token</Term>{' '}
          that you are shown, again at every step.
        </li>
        <li>
          <strong>Then you are graded.</strong> You see what was hidden, and your run opens in the workbench
          like any other.
        </li>
      </ol>
      <section className={styles.card} aria-label="New game">
        {scenario !== card.id && <Notice>There is no scenario “{scenario}”. Choose one below.</Notice>}
        {linkedPolicy && !linked && (
          <Notice>There is no policy “{clip(linkedPolicy, 60)}”. Choose one below.</Notice>
        )}
        <Toolbar onSubmit={start}>
          <Field label="Scenario" term="scenario" grow>
            <Select
              value={card.id}
              options={SCENARIO_CARDS.map(({ id, title }) => [id, title])}
              onChange={setScenario}
            />
          </Field>
          <PolicyPicker
            shortlist={shortlistFor(card.id)}
            own={typeof linked === 'object' ? linked : undefined}
            value={policy}
            onChange={setPolicy}
          />
          <SeedField value={seed} onChange={setSeed} />
          <Button type="submit" looks={['primary']}>
            <Play fill="currentColor" />
            Start
          </Button>
        </Toolbar>
        <p className="muted">
          {card.description} Your context limit is {formatInteger(card.budget)} tokens.
        </p>
        {preset && (
          <p className="muted">
            <strong>{preset.name}.</strong> {preset.description}
          </p>
        )}
      </section>
    </main>
  );
}
