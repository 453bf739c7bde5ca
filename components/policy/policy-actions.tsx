import type { ReactNode } from 'react';
import type { Policy } from '@/lib/agent/policy';
import { policyOfFile } from '@/lib/agent/presets';
import { fileText } from '@/lib/core/payload/charset';
import { parseUserJson } from '@/lib/core/text/json';
import { checkLimit } from '@/lib/core/text/limits';
import { INCIDENT_CARD } from '@/lib/demo/scenarios/catalogue';
import { useDraft } from '@/lib/state/drafts';
import type { DroppedFile } from '@/lib/state/drop-store';
import { useAction } from '@/lib/state/engine-calls';
import { useSettingsFault } from '@/lib/state/local-settings';
import { sessionUrl } from '@/lib/state/location';
import {
  deletePolicy,
  policyToLink,
  savePolicy,
  shortestChoice,
  useSavedPolicies,
} from '@/lib/state/policy-library';
import { useSessionStore } from '@/lib/state/session-store';
import { linkTo } from '@/lib/state/shared-link';
import { FileButton } from '../shell/file-button';
import { confirmFirst } from '../ui/confirm';
import { Button, Field, Input } from '../ui/controls';
import { CopyButton } from '../ui/copy-button';
import { ErrorNotice } from '../ui/feedback';
import { Stack, Toolbar } from '../ui/pane';
import { fileStem, saveFile } from '../ui/save-file';
import { nameToSaveAs, otherPolicyUnder } from './edited-policy';
import { FaultyJsonNotice, useFaultyJson } from './faulty-json';
import styles from './policy.module.css';

const askToDelete = ({ id, name }: Policy): void =>
  confirmFirst({
    question: `Delete the policy “${name}”?`,
    consequence: 'It is no longer offered in the policy pickers. Sessions that ran under it keep their copy.',
    yes: 'Delete for good',
    onYes: () => deletePolicy(id),
  });

export function PolicyActions({
  policy,
  onChoose,
}: {
  policy: Policy;
  onChoose(policy: Policy): void;
}): ReactNode {
  const session = useSessionStore((state) => state.id);
  const [name = nameToSaveAs(policy), setName] = useDraft('policy name', session);
  // While the typed JSON is invalid, `policy` is an older version, so saving and sharing are disabled.
  const isFaulty = !!useFaultyJson()[0];
  const isSaved = useSavedPolicies((state) => state.policies.some(({ id }) => id === policy.id));
  const fault = useSettingsFault((state) => state.fault);
  const [{ error }, start] = useAction<void>();
  const load = ([file]: DroppedFile[]): void =>
    start(async () => {
      checkLimit('settingsBytes', file.blob.size, file.name);
      const value = parseUserJson(await fileText(file.blob), 'The policy');
      onChoose(policyOfFile(value, file.name.replace(/\.\w+$/, '')));
    });
  function link(): string {
    const source = { scenario: INCIDENT_CARD.id, seed: 1, policy: policyToLink(shortestChoice(policy)) };
    return linkTo(sessionUrl({ type: 'scenario', ...source }));
  }
  function save(): void {
    onChoose(savePolicy(policy, name.trim()));
    setName(undefined);
  }
  function saveOrAsk(): void {
    const other = otherPolicyUnder(name.trim(), policy);
    if (!other) return save();
    confirmFirst({
      question: `Replace the policy “${other.name}”?`,
      consequence: `Saving as “${name.trim()}” would overwrite that saved policy. To keep both, choose another name.`,
      yes: 'Replace',
      no: 'Choose another name',
      onYes: save,
    });
  }
  return (
    <Stack>
      <FaultyJsonNotice />
      <Toolbar aria-label="Save the policy" onSubmit={saveOrAsk}>
        <Field label="Name" grow>
          <Input required pattern=".*\S.*" value={name} onChange={setName} />
        </Field>
        <Button type="submit" disabled={isFaulty}>
          Save
        </Button>
        {isSaved && <Button onClick={() => askToDelete(policy)}>Delete</Button>}
      </Toolbar>
      <p className={styles.about}>
        {isSaved && !isFaulty
          ? '✓ Saved in this browser, and offered in every policy picker.'
          : 'A saved policy is offered in every policy picker.'}
      </p>
      <Toolbar>
        <Button
          disabled={isFaulty}
          onClick={() =>
            saveFile(new Blob([`${JSON.stringify(policy, null, 2)}\n`]), `${fileStem(policy.name)}.json`)
          }
        >
          Export JSON
        </Button>
        <FileButton takes="file" onPick={load}>
          Import JSON
        </FileButton>
        <CopyButton text={link} disabled={isFaulty}>
          Copy a link
        </CopyButton>
      </Toolbar>
      <p className={styles.about}>
        The file works with --policy on the command line. The link holds the whole policy, and runs the start
        page’s example under it in any browser.
      </p>
      <ErrorNotice error={error ?? fault} />
    </Stack>
  );
}
