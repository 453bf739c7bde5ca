import { GitFork } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import type { Block } from '@/lib/core/session/blocks';
import { isFromOtherAgent } from '@/lib/core/session/other-agents';
import { useDraft } from '@/lib/state/drafts';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { startRun } from '@/lib/state/session-store';
import { useGoToSession } from '../shell/use-open-files';
import { Button, Field, TextArea } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { ModalButton } from '../ui/modal';
import { Toolbar } from '../ui/pane';
import { useSettingsFrom } from '../workbench/settings-fields';
import { CopyWarning } from '../workbench/stored-notice';

interface ForkProps {
  open: OpenSession;
  from: { thread: string; step: number } | { message: Block };
  /** The fork is for a question that the built-in agent could not answer. */
  needsRealModel?: boolean;
}

export function ForkButton({ open, from, needsRealModel }: ForkProps): ReactNode {
  // A what-if's retrievals are estimates with no text, which no model could go on from.
  if (open.session.start.origin.type === 'replay' || open.thread !== open.session.main) return null;
  const title = 'message' in from ? 'Edit this message and fork' : `Fork from step ${from.step}`;
  return (
    <ModalButton
      icon={!needsRealModel && <GitFork />}
      label={needsRealModel ? 'Ask a language model' : title}
    >
      <ForkForm open={open} from={from} needsRealModel={needsRealModel} />
    </ModalButton>
  );
}

function ForkForm({ open: { id, session }, from, needsRealModel }: ForkProps): ReactNode {
  const goToSession = useGoToSession();
  const [fields, settings] = useSettingsFrom(session, needsRealModel);
  const message = 'message' in from ? from.message : undefined;
  const typed = useLoaded(useCallback(async () => message && callEngine('typedMessage', message), [message]));
  const [edited, setEdited] = useDraft('fork', id, message?.id);
  const text = edited ?? typed.value ?? '';

  function fork(): void {
    const point = 'message' in from ? { block: from.message.id, text } : from;
    goToSession(startRun({ type: 'fork', from: { session: id, ...point }, ...settings() }));
  }
  return (
    <>
      <p>
        {needsRealModel
          ? 'The model gets your question and files in a new session.'
          : 'A new session goes on from here, with a copy of what is stored outside.'}{' '}
        This one stays as it is.
        {isFromOtherAgent(session.start) && ' The tools that the recorded agent used are not available.'}
      </p>
      <CopyWarning id={id} />
      <ErrorNotice error={typed.error} />
      <Toolbar aria-label="Fork" onSubmit={fork}>
        {message && (
          <div style={{ flexBasis: '100%' }}>
            <Field label="Message">
              <TextArea required rows={5} disabled={typed.isPending} value={text} onChange={setEdited} />
            </Field>
          </div>
        )}
        {fields}
        <Button type="submit" looks={['primary']}>
          {needsRealModel ? 'Ask' : 'Fork'}
        </Button>
        {edited !== undefined && <Button onClick={() => setEdited(undefined)}>Discard changes</Button>}
      </Toolbar>
    </>
  );
}
