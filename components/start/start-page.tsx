'use client';

import { Play } from 'lucide-react';
import type { ReactNode, SyntheticEvent } from 'react';
import { LOCATIONS } from '@/lib/core/session/transcript-formats';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import { INCIDENT_CARD } from '@/lib/demo/scenarios/catalogue';
import { startEngine } from '@/lib/state/engine-calls';
import { sessionUrl } from '@/lib/state/location';
import { TopBar } from '../shell/top-bar';
import { ButtonLink } from '../ui/controls';
import { Link } from '../ui/link';
import { DropZone } from './drop-zone';
import { Recordings } from './recordings';
import { SavedSessions } from './saved-sessions';
import { ScenarioCards } from './scenario-cards';
import styles from './start.module.css';
import { StoredSessions } from './stored-sessions';
import { UseCases } from './use-cases';

const INCIDENT_URL = sessionUrl({
  type: 'scenario',
  scenario: INCIDENT_CARD.id,
  policy: DEFAULT_POLICY,
  seed: 1,
});

/** The page loads without the engine, which nearly every control on it needs. */
function warmUp({ target }: SyntheticEvent): void {
  if ((target as Element).closest('a, button')) startEngine();
}

export function StartPage(): ReactNode {
  return (
    <>
      <TopBar place="Sessions" />
      <main className={styles.page} onPointerOver={warmUp} onFocus={warmUp}>
        <div className={styles.hero}>
          <div className={styles.pitch}>
            <h1>
              See what an agent&apos;s model could see at every step, what was moved outside, and what came
              back.
            </h1>
            <ButtonLink href={INCIDENT_URL} looks={['primary', 'large']}>
              <Play fill="currentColor" />
              Run the incident
            </ButtonLink>
            <p className="muted">
              No key and no account. Everything runs in this browser, and nothing leaves it unless you{' '}
              <Link href="/settings/">connect a model</Link>.
            </p>
          </div>
          <DropZone />
        </div>
        <UseCases />
        <StoredSessions />
        <SavedSessions />
        <Recordings />
        <ScenarioCards />
        <section aria-labelledby="locations">
          <h2 id="locations">Where to find your transcripts</h2>
          <dl className={styles.locations}>
            {LOCATIONS.map(({ format, name, where }) => (
              <div key={format}>
                <dt>{name}</dt>
                <dd>{where}</dd>
              </div>
            ))}
          </dl>
        </section>
      </main>
    </>
  );
}
