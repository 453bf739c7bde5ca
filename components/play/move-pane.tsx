import { useEffect, useState, type ReactNode } from 'react';
import { HANDLE_PATTERN } from '@/lib/core/session/handle-names';
import type { ModelRequest } from '@/lib/core/session/request';
import { originalOf, type PlacedBlock } from '@/lib/core/session/thread';
import { isPart } from '@/lib/demo/scenarios/dialogue';
import { useDraft } from '@/lib/state/drafts';
import { makeMove, useSessionStore, type WorkDone } from '@/lib/state/session-store';
import { Button, Field, Select, TextArea } from '../ui/controls';
import { Empty, ProgressLine } from '../ui/feedback';
import { TabbedPane } from '../ui/pane';
import styles from './play.module.css';
import { ToolForm } from './tool-form';

interface MoveProps {
  /** Names the game and the agent that is being played. Each has its own drafts. */
  player: string;
  request: ModelRequest;
  isWaiting: boolean;
}

export function MovePane({ progress, ...props }: MoveProps & { progress?: WorkDone }): ReactNode {
  return (
    <TabbedPane
      name="Your move"
      firstTab={props.request.tools.length > 0 ? undefined : 'Answer'}
      tabs={[
        { name: 'Call a tool', content: <Call {...props} /> },
        { name: 'Answer', content: <Answer {...props} /> },
      ]}
      footer={
        <div className={styles.buttons} style={{ alignItems: 'center', justifyContent: 'space-between' }}>
          <span role="status">
            {progress ? <ProgressLine progress={progress} /> : props.isWaiting ? 'Working…' : 'Your turn.'}
          </span>
          <SkipParts />
        </div>
      }
    />
  );
}

function Call({ player, request, isWaiting }: MoveProps): ReactNode {
  const [name, setName] = useDraft('tool', player);
  const tool = request.tools.find((offered) => offered.name === name) ?? request.tools.at(0);
  if (!tool) return <Empty>You have no tools here. Answer from what the window holds.</Empty>;
  const handles = [...new Set(request.messages.flatMap(({ text }) => text.match(HANDLE_PATTERN) ?? []))];
  return (
    <div className={styles.form}>
      <Field label="Tool">
        <Select value={tool.name} options={request.tools.map((each) => each.name)} onChange={setName} />
      </Field>
      <p className="muted">{tool.description}</p>
      <ToolForm key={tool.name} player={player} tool={tool} handles={handles} isWaiting={isWaiting} />
    </div>
  );
}

function Answer({ player, isWaiting }: MoveProps): ReactNode {
  const [text = '', setText] = useDraft('answer', player);
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        if (isWaiting || !text.trim()) return;
        makeMove({ text });
        setText(undefined);
      }}
    >
      <Field label="Your answer">
        <TextArea rows={6} required value={text} onChange={setText} />
      </Field>
      <p className="muted">
        This ends your work on the newest question. A list of guesses does not count as an answer.
      </p>
      <Button type="submit" looks={['primary']} aria-disabled={isWaiting}>
        Send the answer
      </Button>
    </form>
  );
}

const REPLY = 'Noted.';

const asksNothing = (placed?: PlacedBlock): boolean =>
  placed?.block.kind === 'user' && isPart(originalOf(placed).block.label);

/** Replies for the learner to each message that only gives information, until a question or a warning comes. */
function SkipParts(): ReactNode {
  const turn = useSessionStore((state) => state.turn);
  const isAtPart = useSessionStore(({ session }) => asksNothing(session?.main.window.at(-1)));
  const [isSkipping, setSkipping] = useState(false);
  if (isSkipping && turn && !isAtPart) setSkipping(false);
  useEffect(() => {
    if (isSkipping && turn && isAtPart) makeMove({ text: REPLY });
  }, [isSkipping, turn, isAtPart]);
  if (!isSkipping && !isAtPart) return null;
  return (
    <Button onClick={() => setSkipping(!isSkipping)}>
      {isSkipping ? 'Stop here' : `Reply “${REPLY}” up to the next question`}
    </Button>
  );
}
