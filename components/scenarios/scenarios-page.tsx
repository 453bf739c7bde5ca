'use client';

import type { ReactNode } from 'react';
import { SCENARIO_TOPICS } from '@/lib/demo/scenarios/catalogue';
import { TopBar } from '../shell/top-bar';
import { WARMS_UP_ENGINE } from '../shell/warm-up';
import { Term } from '../ui/term';
import { Recordings } from './recordings';
import { ScenarioCard } from './scenario-card';
import styles from './scenarios.module.css';

export function ScenariosPage(): ReactNode {
  return (
    <>
      <TopBar place="Scenarios" />
      <main className={styles.page} {...WARMS_UP_ENGINE}>
        <div className={styles.intro}>
          <h1>Scenarios</h1>
          <p>
            Each scenario is a task with a known answer, made to strain a model’s{' '}
            <Term name="window">context window</Term> in one way. Watch the same agent try it under two{' '}
            <Term name="policy">policies</Term>, which are rules for what stays in that window.
          </p>
          <p className="muted">
            These runs use the <Term name="built-in-agent">built-in agent</Term>, which follows fixed rules.
            They show what a policy keeps within reach, and not how well a language model would do. For that,
            choose a model yourself, or open <a href="#recordings">a recording of a real one</a>.
          </p>
        </div>
        {SCENARIO_TOPICS.map(({ title, cards }) => (
          <section key={title} aria-label={title}>
            <h2>{title}</h2>
            <div className={styles.cards}>
              {cards.map((card) => (
                <ScenarioCard key={card.id} card={card} />
              ))}
            </div>
          </section>
        ))}
        <Recordings />
      </main>
    </>
  );
}
