import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatInteger } from '@/lib/core/text/format';
import type { TermName } from '@/lib/core/text/glossary';
import type { Part } from '@/lib/demo/lessons/format';
import { scenarioCard, settingsOf } from '@/lib/demo/lessons/settings';
import { Facts, type Fact } from '../ui/pane';
import { Term } from '../ui/term';
import { NewWords } from './glossary';
import styles from './lesson.module.css';

export function settingFacts(part: Part): Fact[] {
  const { scenario, budget, policy } = settingsOf(part);
  return [
    ['Task', scenarioCard(scenario).title],
    ['Policy', policy.name, 'policy'],
    ['Context limit', `${formatInteger(budget)} tokens`, 'context-limit'],
    [
      'Model',
      <>
        The <Term name="built-in-agent">built-in agent</Term>: rules, not a language model
      </>,
    ],
  ];
}

/** Shown in place of the workbench until the learner has made a prediction. */
export function PredictFirst({ facts, terms }: { facts: Fact[]; terms?: TermName[] }): ReactNode {
  return (
    <div className={styles.curtain}>
      <EyeOff size={26} />
      <h1>Predict first. Then the run appears here.</h1>
      <Facts facts={facts} />
      <NewWords terms={terms} />
    </div>
  );
}
