import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSavedPolicies } from '@/lib/state/policy-library';
import { Modal } from '../ui/modal';
import styles from './all-policies.module.css';
import { MISTAKES, PRESET_GROUPS } from './policy-groups';

interface AllPoliciesProps {
  /** The ids of the policies in use. */
  chosen: readonly string[];
  onChoose(id: string): void;
  onClose(): void;
}

/** The dialog behind "More": every preset and saved policy, with what it does. */
export function AllPolicies({ chosen, onChoose, onClose }: AllPoliciesProps): ReactNode {
  const saved = useSavedPolicies((state) => state.policies);
  const yours = { id: 'yours', name: 'Yours', about: 'Saved in this browser.', presets: saved };
  return (
    <Modal title="All policies" isWide onClose={onClose}>
      <div className={styles.groups}>
        <p className="muted">
          A model can read only so much text at once, which is called its window. A policy is a set of rules
          for what stays in that window, and for what happens to the rest.
        </p>
        {[...(saved.length > 0 ? [yours] : []), ...PRESET_GROUPS].map(({ id, name, about, presets }) => (
          <div key={id} role="group" aria-label={name} data-warns={id === MISTAKES || undefined}>
            <h3>
              {name} <small>{about}</small>
            </h3>
            <div className={styles.policies}>
              {presets.map((policy) => (
                <button
                  key={policy.id}
                  type="button"
                  value={policy.id}
                  aria-current={chosen.includes(policy.id) || undefined}
                  onClick={() => {
                    onChoose(policy.id);
                    onClose();
                  }}
                >
                  <strong>
                    {policy.name} {chosen.includes(policy.id) && <Check size={14} />}
                  </strong>
                  <span>{policy.description}</span>
                </button>
              ))}
            </div>
          </div>
        ))}
      </div>
    </Modal>
  );
}
