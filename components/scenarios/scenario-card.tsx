import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import type { ScenarioCard as Card } from '@/lib/demo/scenarios/catalogue';
import { compareUrl, scenarioComparison } from '@/lib/state/compare-location';
import { sessionUrl } from '@/lib/state/location';
import { ButtonLink, TextButton } from '../ui/controls';
import { Explained } from '../ui/explained';
import { Link } from '../ui/link';
import { OwnRunDialog } from './own-run-dialog';
import styles from './scenarios.module.css';

export function ScenarioCard({ card }: { card: Card }): ReactNode {
  const { id, title, description, contrast, bothPass } = card;
  const [isChoosing, setChoosing] = useState(false);
  const actions = bothPass
    ? ['Watch it cost more', 'Watch it cost less']
    : ['Watch it fail', 'Watch it succeed'];
  return (
    <article className={styles.card} aria-label={title}>
      <h3>{title}</h3>
      <p className="muted">{description}</p>
      <div className={styles.runs}>
        {contrast.map((policy, index) => {
          const preset = PRESET_DATA.find((known) => known.id === policy)!;
          return (
            <div key={policy}>
              <ButtonLink
                href={sessionUrl({ type: 'scenario', scenario: id, policy, seed: 1 })}
                aria-label={`${actions[index]}: ${title}`}
              >
                <Play fill="currentColor" style={{ color: index === 0 ? 'var(--bad)' : 'var(--good)' }} />
                {actions[index]}
              </ButtonLink>
              <small className="muted">
                Policy:{' '}
                <Explained heading={preset.name} text={preset.description}>
                  {preset.name}
                </Explained>
              </small>
            </div>
          );
        })}
      </div>
      <div className={styles.links}>
        <Link aria-label={`Compare the two: ${title}`} href={compareUrl(scenarioComparison(id))}>
          Compare the two
        </Link>
        <TextButton aria-label={`Choose the model and policy: ${title}`} onClick={() => setChoosing(true)}>
          Choose the model and policy
        </TextButton>
      </div>
      {isChoosing && <OwnRunDialog card={card} onClose={() => setChoosing(false)} />}
    </article>
  );
}
