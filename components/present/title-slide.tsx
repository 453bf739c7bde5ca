import type { ReactNode } from 'react';
import { policyLabel, titleOf, type Side } from '@/lib/analysis/comparison/sides';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import type { CompareSource } from '@/lib/state/compare-location';
import { policyDescription } from '../compare/parts';
import styles from './present.module.css';

const LONG_TITLE = 45;

const POLICY = 'A policy is a set of rules for what text the model is sent.';
const PLANS: Record<CompareSource['type'], string> = {
  scenario: `We run it under each policy below. ${POLICY}`,
  'what-ifs': `We replay this recorded session under other policies. ${POLICY}`,
  saved: 'We compare these saved sessions as they are.',
};

interface TitleSlideProps {
  source: CompareSource;
  sides?: readonly Side[];
  loading?: ReactNode;
}

const firstSentence = (text: string): string => text.split(/(?<=\.) /)[0];

/** A scenario can be introduced while its runs are still being made. */
export function TitleSlide({ source, sides, loading }: TitleSlideProps): ReactNode {
  const card = SCENARIO_CARDS.find(({ id }) => source.type === 'scenario' && id === source.scenario);
  const planned = source.type === 'scenario' ? source : undefined;
  const title = sides ? titleOf(sides) : (card?.title ?? 'A comparison');
  const policies =
    sides?.map((side) => ({ name: side.name, description: policyDescription(side) })) ??
    planned?.policies
      .flatMap((policy) => PRESET_DATA.filter(({ id }) => id === policy))
      .map((preset) => ({ ...preset, name: policyLabel(preset) }));
  return (
    <div className={styles.title}>
      <h1 data-long={title.length > LONG_TITLE || undefined}>{title}</h1>
      <p className={styles.lead}>
        {card?.description} <strong>{PLANS[source.type]}</strong>
      </p>
      <div className={styles.columns}>
        {policies?.map(({ name, description }, index) => (
          <section key={index} className={styles.card}>
            <h2>{name}</h2>
            <p>{firstSentence(description)}</p>
          </section>
        ))}
      </div>
      <div className={styles.status}>
        {sides ? (
          <p className={styles.small}>
            <kbd>→</kbd> or a clicker goes on · <kbd>B</kbd> blanks the screen · <kbd>Esc</kbd> leaves
          </p>
        ) : (
          loading
        )}
      </div>
    </div>
  );
}
