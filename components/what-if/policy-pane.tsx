import type { ReactNode } from 'react';
import type { Policy } from '@/lib/agent/policy';
import { policyToLink, shortestChoice } from '@/lib/state/policy-library';
import { changeWhatIf } from '@/lib/state/what-if';
import { formatList } from '@/lib/core/text/format';
import { markedIfEdited } from '../policy/edited-policy';
import { FaultyJsonNotice } from '../policy/faulty-json';
import { PolicyActions } from '../policy/policy-actions';
import { PolicyControls } from '../policy/policy-controls';
import { PolicyJson } from '../policy/policy-json';
import { PolicyPicker } from '../policy/policy-picker';
import styles from '../policy/policy.module.css';
import { SHORTLISTS } from '../policy/shortlists';
import { Switch } from '../ui/controls';
import { Stack, TabbedPane, Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { BudgetField } from '../workbench/settings-fields';

export function choosePolicy(chosen: Policy): void {
  const policy = markedIfEdited(chosen);
  changeWhatIf({ policy: policyToLink(shortestChoice(policy)) });
}

interface PolicyPaneProps {
  policy: Policy;
  budget: number;
  recordedBudget: number;
  /** Undefined if the session has no compactions to keep. */
  keepsCompactions?: boolean;
}

export function PolicyPane({ policy, budget, recordedBudget, keepsCompactions }: PolicyPaneProps): ReactNode {
  const contextTools = policy.contextTools?.tools ?? [];
  const controls = (
    <Stack>
      <FaultyJsonNotice />
      <Toolbar aria-label="What if">
        <PolicyPicker
          shortlist={SHORTLISTS.whatIf}
          value={policy}
          own={policy}
          onChange={(choice) => changeWhatIf({ policy: policyToLink(choice) })}
        />
        <BudgetField
          value={budget}
          own={recordedBudget}
          onChange={(tokens) => changeWhatIf({ budget: tokens })}
        />
        {keepsCompactions !== undefined && (
          <Switch
            label={
              <span>
                Keep recorded{' '}
                <Term
                  name="compaction"
                  detail="If this is on, the what-if keeps the summaries that the agent really made."
                >
                  compactions
                </Term>
              </span>
            }
            checked={keepsCompactions}
            onChange={(keeps) => changeWhatIf({ keepsCompactions: keeps })}
          />
        )}
      </Toolbar>
      {contextTools.length > 0 && (
        <p className={styles.about}>
          <strong>This policy lets the model edit its own window, with {formatList(contextTools)}.</strong> A
          what-if cannot make new calls: run or fork the session to see that at work.
        </p>
      )}
      <PolicyControls policy={policy} budget={budget} onChange={choosePolicy} />
      <p className={styles.about}>
        {policy.description} {policy.source && `Source: ${policy.source}`}
      </p>
    </Stack>
  );
  return (
    <TabbedPane
      name="Policy"
      canEnlarge
      tabs={[
        { name: 'Controls', content: controls },
        { name: 'JSON', content: <PolicyJson policy={policy} onChoose={choosePolicy} /> },
        {
          name: 'Share',
          content: <PolicyActions policy={policy} onChoose={choosePolicy} />,
        },
      ]}
    />
  );
}
