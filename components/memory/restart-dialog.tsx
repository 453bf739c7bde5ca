import type { ReactNode } from 'react';
import { isFromOtherAgent } from '@/lib/core/session/other-agents';
import type { OpenSession } from '@/lib/state/open-session';
import { startRun } from '@/lib/state/session-store';
import { useGoToSession } from '../shell/use-open-files';
import { Button } from '../ui/controls';
import { Modal } from '../ui/modal';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { useSettingsFrom } from '../workbench/settings-fields';
import { CopyWarning } from '../workbench/stored-notice';

const TITLE = 'Compress and restart';

export function RestartDialog({ open, onClose }: { open: OpenSession; onClose(): void }): ReactNode {
  const { id, session } = open;
  const goToSession = useGoToSession();
  const [fields, settings] = useSettingsFrom(session);
  function restart(): void {
    onClose();
    goToSession(startRun({ type: 'restart', session: id, ...settings() }));
  }
  return (
    <Modal title={TITLE} onClose={onClose}>
      <p>
        A new session starts from a summary of this one. The model keeps its{' '}
        <Term name="scratchpad">scratchpad</Term> and its stored results, and can read back all that was
        summarised. This session stays as it is.
        {isFromOtherAgent(session.start) &&
          ' The system prompt and the tools of the recorded agent are not carried over.'}
      </p>
      <CopyWarning id={id} />
      <Toolbar aria-label={TITLE} onSubmit={restart}>
        {fields}
        <Button type="submit" looks={['primary']}>
          Restart
        </Button>
      </Toolbar>
    </Modal>
  );
}
