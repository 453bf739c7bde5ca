import { ArrowUp, Paperclip } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { publicUrl } from '@/lib/agent/models/connection';
import { awaitsFirstMessage } from '@/lib/core/session/lineage';
import { LEARNER } from '@/lib/core/session/model-names';
import {
  agentFor,
  choiceForModel,
  entriesForModel,
  useAgentSettings,
  useKnownChoice,
  type ModelEntry,
} from '@/lib/state/agent-settings';
import { useDraft } from '@/lib/state/drafts';
import type { DroppedFile } from '@/lib/state/drop-store';
import { useKey } from '@/lib/state/keys';
import { gameUrl } from '@/lib/state/location';
import type { OpenSession } from '@/lib/state/open-session';
import { resumeRun } from '@/lib/state/session-store';
import { select, useViewStore } from '@/lib/state/view-store';
import { FileButton } from '../shell/file-button';
import { useDropHandler } from '../shell/use-open-files';
import { Button, IconButton, Select, TextArea, TextButton } from '../ui/controls';
import { Link } from '../ui/link';
import { FileList } from './file-list';
import { ForkButton } from './fork-dialog';
import { SuggestedQuestions } from './suggested-questions';
import styles from './chat.module.css';

/** It stays mounted during a run, so that it keeps the server that was chosen, and takes the focus back. */
export function Composer({ open, isHidden }: { open: OpenSession; isHidden: boolean }): ReactNode {
  const { session } = open;
  const { model } = session.start;
  const entries = entriesForModel(
    useAgentSettings((state) => state.models),
    model,
  );
  const { text, files, setText, setFiles, clear } = useFollowUp(open.id);
  const [chosen, setChosen] = useState<string>();
  const [hasSent, setHasSent] = useState(false);
  const choice = useKnownChoice(() => entries.find(({ id }) => id === chosen)?.id ?? choiceForModel(model));
  const entry = entries.find(({ id }) => id === choice);
  const attach = (added: DroppedFile[]): void => setFiles([...files, ...added]);
  useDropHandler(!isHidden && choice && (text || files.length > 0) ? attach : undefined);
  if (isHidden) return null;
  if (!choice) {
    return (
      <div className={styles.row}>
        <p className={styles.news}>
          {model === LEARNER ? (
            <Link href={gameUrl(open.id)}>Go back to the game</Link>
          ) : (
            <>
              To go on, add {model} in <Link href="/settings/">Settings</Link>
            </>
          )}
          , or fork from a step with another model.
        </p>
        <ForkHere open={open} />
      </div>
    );
  }

  const send = (): void => {
    if (!text.trim()) return;
    setHasSent(true);
    resumeRun({ type: 'resume', agent: agentFor(choice), message: { text: text.trim(), files } }, clear);
  };
  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }
  return (
    <>
      {entry && session.stop?.reason === 'error' && <Failure entry={entry} />}
      {entries.length > 1 && (
        <Select
          aria-label={`Server for ${model}`}
          value={choice}
          options={entries.map(({ id, baseUrl }) => [id, publicUrl(baseUrl)])}
          onChange={setChosen}
        />
      )}
      <FileList files={files} onRemove={(file) => setFiles(files.filter((other) => other !== file))} />
      {files.length > 0 && !text && <SuggestedQuestions files={files} onPick={setText} />}
      <div className={styles.row}>
        <TextArea
          rows={1}
          aria-label="Follow-up"
          placeholder={files.length > 0 ? 'Ask about it' : 'Follow up'}
          // The box is removed during a run. When it returns, it takes the focus back for the next message.
          autoFocus={hasSent && document.activeElement === document.body}
          value={text}
          onChange={setText}
          onKeyDown={sendOnEnter}
        />
        <FileButton takes="files" icon={<Paperclip />} onPick={attach}>
          Attach files
        </FileButton>
        <ForkHere open={open} />
        {session.stop?.reason !== 'answered' &&
        session.stop?.reason !== 'unanswered' &&
        !awaitsFirstMessage(session) &&
        !text &&
        files.length === 0 ? (
          <Button
            title="Go on from where the run stopped"
            onClick={() => resumeRun({ type: 'resume', agent: agentFor(choice) })}
          >
            Resume
          </Button>
        ) : (
          <IconButton label="Send" disabled={!text.trim()} onClick={send}>
            <ArrowUp />
          </IconButton>
        )}
      </div>
    </>
  );
}

function ForkHere({ open }: { open: OpenSession }): ReactNode {
  const step = useViewStore((state) => state.step);
  return open.figures[step - 1] && <ForkButton open={open} from={{ thread: open.thread.id, step }} />;
}

function Failure({ entry }: { entry: ModelEntry }): ReactNode {
  const hasKey = !!useKey(entry.id, entry.baseUrl);
  const settings = <Link href="/settings/">Settings</Link>;
  return (
    <p className={styles.news}>
      The run failed: <TextButton onClick={() => select(undefined)}>see why</TextButton>.{' '}
      {hasKey ? (
        <>Test the connection in {settings}.</>
      ) : (
        <>If its server needs a key, enter it in {settings}: a reload forgets it.</>
      )}
    </p>
  );
}

/** Attached files, by session id. Unlike the text, they cannot be stored, so a reload loses them. */
const useAttached = create<Record<string, DroppedFile[] | undefined>>(() => ({}));

interface FollowUp {
  text: string;
  files: DroppedFile[];
  setText(text: string): void;
  setFiles(files: DroppedFile[]): void;
  clear(): void;
}

/** The message that is being written to a session. */
function useFollowUp(session: string): FollowUp {
  const [text = '', setText] = useDraft('follow-up', session);
  const files = useAttached((attached) => attached[session]) ?? [];
  const setFiles = (changed?: DroppedFile[]): void => useAttached.setState({ [session]: changed });
  function clear(): void {
    setText(undefined);
    setFiles(undefined);
  }
  return { text, files, setText, setFiles, clear };
}
