import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import { BUILT_IN } from '@/lib/core/session/model-names';
import type { SavedSession } from '@/lib/core/session/session-store';
import {
  FEWEST_LANES,
  laneCount,
  MOST_LANES,
  usualBudget,
  type CompareSource,
} from '@/lib/state/compare-location';
import { policyToLink } from '@/lib/state/policy-library';
import { parseWhole } from '@/lib/core/text/numbers';
import { ModelPicker } from '../models/model-picker';
import { PolicyPicker } from '../policy/policy-picker';
import { shortlistFor, SHORTLISTS } from '../policy/shortlists';
import { Button, IconButton } from '../ui/controls';
import { BudgetField, SeedField } from '../workbench/settings-fields';
import styles from './compare.module.css';
import { linkedChoice } from './linked-choice';
import { SessionField, SubjectField } from './subject-field';

interface SetupProps {
  source: CompareSource;
  saved: readonly SavedSession[];
  /** The first session's budget, once it has loaded. */
  recordedBudget?: number;
  onChange(source: CompareSource): void;
}

export function Setup({ source, saved, recordedBudget, onChange }: SetupProps): ReactNode {
  const isSaved = source.type === 'saved';
  const values = isSaved ? source.ids : source.policies;
  const setValues = (next: string[]): void =>
    onChange(isSaved ? { ...source, ids: next } : { ...source, policies: next });
  const shortlist =
    source.type === 'scenario' ? shortlistFor(source.scenario, SHORTLISTS.comparison) : SHORTLISTS.whatIf;
  const unused = (isSaved ? saved : PRESET_DATA).find(({ id }) => !values.includes(id));
  const ownBudget =
    source.type === 'scenario'
      ? SCENARIO_CARDS.find(({ id }) => id === source.scenario)?.budget
      : recordedBudget;
  // A small model's own window may lower a scenario's limit, which is known only once it has run.
  const isLowered = source.type === 'scenario' && !!source.model && !source.budget && !!recordedBudget;
  const usual = source.type === 'scenario' && !isLowered ? usualBudget(source) : recordedBudget;
  const firstNumber = laneCount(source) - values.length + 1;

  return (
    <section className={styles.setup} aria-label="What to compare">
      <SubjectField source={source} saved={saved} onChange={onChange} />
      {source.type === 'scenario' && (
        <ModelPicker
          isFreeOnly
          value={source.model ?? BUILT_IN}
          // A limit that suited one model may be more than the next can hold.
          onChange={(model) =>
            onChange({ ...source, model: model === BUILT_IN ? undefined : model, budget: undefined })
          }
        />
      )}
      {values.map((value, index) => (
        <div key={index} role="group" aria-label={`Lane ${firstNumber + index}`}>
          {isSaved ? (
            <SessionField id={value} saved={saved} onChange={(id) => setValues(values.with(index, id))} />
          ) : (
            <LinkedPolicy
              policy={value}
              shortlist={shortlist}
              onChange={(policy) => setValues(values.with(index, policy))}
            />
          )}
          {laneCount(source) > FEWEST_LANES && (
            <IconButton
              quiet
              label={`Remove ${isSaved ? 'session' : 'policy'} ${index + 1}`}
              onClick={() => setValues(values.toSpliced(index, 1))}
            >
              <X />
            </IconButton>
          )}
        </div>
      ))}
      {unused && laneCount(source) < MOST_LANES && (
        <Button onClick={() => setValues([...values, unused.id])}>
          <Plus />
          {isSaved ? 'Add a session' : 'Add a policy'}
        </Button>
      )}
      {source.type === 'scenario' && (
        <TypedSeed seed={source.seed} onChange={(seed) => onChange({ ...source, seed })} />
      )}
      {!isSaved && ownBudget && (
        <BudgetField
          value={source.budget ?? usual ?? ownBudget}
          own={ownBudget}
          isOwnFitted={source.type === 'scenario' && !!source.model}
          onChange={(budget) => onChange({ ...source, budget: budget === usual ? undefined : budget })}
        />
      )}
    </section>
  );
}

interface LinkedPolicyProps {
  policy: string;
  shortlist: string[];
  onChange(policy: string): void;
}

function LinkedPolicy({ policy, shortlist, onChange }: LinkedPolicyProps): ReactNode {
  // The error for an invalid policy is shown when the comparison loads.
  const choice = linkedChoice(policy) ?? { id: '', name: 'Not valid' };
  return (
    <PolicyPicker
      value={choice}
      shortlist={shortlist}
      own={typeof choice === 'string' ? undefined : choice}
      onChange={(next) => onChange(policyToLink(next))}
    />
  );
}

/** A new seed reruns every lane, so it takes effect only on Enter or on leaving the field. */
function TypedSeed({ seed, onChange }: { seed: number; onChange(seed: number): void }): ReactNode {
  const [typed, setTyped] = useState<string>();
  function commit({ validity, value }: HTMLInputElement): void {
    if (validity.valid && parseWhole(value) !== seed) onChange(parseWhole(value));
    setTyped(undefined);
  }
  return (
    <SeedField
      value={typed ?? seed}
      onChange={setTyped}
      onBlur={({ target }) => commit(target)}
      onKeyDown={({ key, currentTarget }) =>
        key === 'Enter' && currentTarget.reportValidity() && commit(currentTarget)
      }
    />
  );
}
