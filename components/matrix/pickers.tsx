import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import type { MatrixChoice } from '@/lib/state/matrix-choice';
import { asUnsavedVersion, otherVersionOf, policyIdOf, useSavedPolicies } from '@/lib/state/policy-library';
import { PRESET_GROUPS } from '../policy/policy-groups';
import { SHORTLISTS } from '../policy/shortlists';
import { TextButton } from '../ui/controls';
import { useMediaQuery } from '../ui/hooks';
import styles from './pickers.module.css';

interface Item {
  id: string;
  name: string;
  description?: string;
}

interface ListProps {
  groups: { name?: string; items: Item[] }[];
  chosen: string[];
  /** If given, only these and the chosen ones are shown until the user asks for more. */
  shortlist?: string[];
  onChange(ids: string[]): void;
}

const SCENARIOS = SCENARIO_CARDS.map(({ id, title, description }) => ({
  id,
  name: id,
  description: `${title}\n${description}`,
}));

export function Pickers({
  choice,
  onChange,
}: {
  choice: MatrixChoice;
  onChange(choice: MatrixChoice): void;
}): ReactNode {
  const saved = useSavedPolicies((state) => state.policies);
  const linked = choice.policies.filter((policy) => typeof policy !== 'string');
  const own = [
    ...saved.map((policy) => linked.find(({ id }) => id === policy.id) ?? policy),
    ...linked.filter(({ id }) => !saved.some((policy) => policy.id === id)),
  ];
  const groups = PRESET_GROUPS.map(({ name, presets }) => ({ name, items: presets }));
  return (
    <div className={styles.pickers}>
      <Checklist
        title="Scenarios"
        groups={[{ items: SCENARIOS }]}
        chosen={choice.scenarios}
        onChange={(scenarios) => onChange({ ...choice, scenarios })}
      />
      <Checklist
        title="Policies"
        groups={[
          ...groups,
          {
            name: 'Yours',
            items: own
              .map((policy) => (otherVersionOf(policy, saved) ? asUnsavedVersion(policy) : policy))
              .map(({ id, name }) => ({ id, name })),
          },
        ]}
        shortlist={[...SHORTLISTS.comparison, ...own.map(({ id }) => id)]}
        chosen={choice.policies.map(policyIdOf)}
        onChange={(ids) =>
          onChange({ ...choice, policies: ids.map((id) => own.find((policy) => policy.id === id) ?? id) })
        }
      />
    </div>
  );
}

function Checklist({ title, groups, chosen, shortlist, onChange }: ListProps & { title: string }): ReactNode {
  const isBeside = useMediaQuery('(min-width: 1000px)');
  const all = groups.flatMap(({ items }) => items);
  // An item stays once it has been shown, or unticking it would make it vanish.
  const [seen, setSeen] = useState(chosen);
  if (chosen.some((id) => !seen.includes(id))) setSeen([...seen, ...chosen]);
  const isShown = ({ id }: Item): boolean => !shortlist || shortlist.includes(id) || seen.includes(id);
  const tick = (items: Item[], isTicked: boolean): void =>
    onChange(
      all.filter((item) => (items.includes(item) ? isTicked : chosen.includes(item.id))).map(({ id }) => id),
    );
  const box = (items: Item[]): ReactNode => {
    const count = items.filter(({ id }) => chosen.includes(id)).length;
    return (
      <input
        type="checkbox"
        checked={count === items.length}
        ref={(input) => void (input && (input.indeterminate = count > 0 && count < items.length))}
        onChange={({ target }) => tick(items, target.checked)}
      />
    );
  };
  return (
    <details className={styles.list} open={isBeside}>
      <summary>
        <ChevronRight size={14} />
        <b>{title}</b>
        {chosen.length} of {all.length}
      </summary>
      <p>
        <TextButton onClick={() => tick(all, true)}>All {title.toLowerCase()}</TextButton>
        <TextButton aria-label={`Clear ${title.toLowerCase()}`} onClick={() => tick(all, false)}>
          Clear
        </TextButton>
      </p>
      {groups
        .map(({ name, items }) => ({ name, items: items.filter(isShown) }))
        .filter(({ items }) => items.length > 0)
        .map(({ name, items }) => (
          <div key={name ?? title} role="group" aria-label={name ?? title} className={styles.group}>
            {name && (
              <label className={styles.heading}>
                {box(items)}
                {name}
              </label>
            )}
            {items.map((item) => (
              <label key={item.id} title={item.description}>
                {box([item])}
                {item.name}
              </label>
            ))}
          </div>
        ))}
      {!all.every(isShown) && (
        <p>
          <TextButton onClick={() => setSeen(all.map(({ id }) => id))}>
            More {title.toLowerCase()}…
          </TextButton>
        </p>
      )}
    </details>
  );
}
