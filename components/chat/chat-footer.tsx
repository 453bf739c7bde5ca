import type { ReactNode } from 'react';
import { useIsElsewhere } from '@/lib/state/storage-status';
import type { OpenSession } from '@/lib/state/open-session';
import { cancelActivity, setPace, useSessionStore } from '@/lib/state/session-store';
import { ModelSpeed } from '../models/model-speed';
import { Button } from '../ui/controls';
import { Notice, ProgressLine } from '../ui/feedback';
import styles from './chat.module.css';
import { Composer } from './composer';

/** Under the transcript of one of our own runs: how the run is going or, once it has stopped, the way to go on. */
export function ChatFooter({ open }: { open: OpenSession }): ReactNode {
  const isRunning = useSessionStore((state) => state.activity === 'running');
  const isElsewhere = useIsElsewhere(open.id);
  const { origin, forkedFrom } = open.session.start;
  const isOwnRun = origin.type === 'scenario' || origin.type === 'task' || !!forkedFrom;
  const isMain = open.thread === open.session.main;
  if (!isOwnRun || !(isMain || isRunning)) return null;
  return (
    <div className={styles.footer}>
      {isRunning ? <Running open={open} /> : <ModelSpeed open={open} />}
      {isElsewhere && (
        <p>
          Another tab is running this session, and this one follows it. You can go on here once that one stops
          or closes.
        </p>
      )}
      {isMain && <Composer key={open.id} open={open} isHidden={isRunning || isElsewhere} />}
    </div>
  );
}

function Running({ open }: { open: OpenSession }): ReactNode {
  const { progress, streamed, retry, pace } = useSessionStore();
  const writer = streamed && open.session.threads.get(streamed.thread);
  const who = writer === open.session.main ? 'The main agent' : `The sub-agent “${writer?.title}”`;
  // Text from the thread that is shown needs no label.
  const label = writer && writer !== open.thread ? `${who} is writing` : undefined;
  const news = pace === 'held' ? 'Paused' : pace ? 'Pausing after this step…' : 'Running…';
  return (
    <>
      {retry && <Notice>{retry}</Notice>}
      {streamed?.text && (
        <>
          {label && <div className={styles.writer}>{label}</div>}
          <div className={styles.streamed} role="log" aria-label="The model is writing" aria-live="off">
            {streamed.text}
          </div>
        </>
      )}
      <div className={styles.row} role="group" aria-label="The run">
        <span className={styles.news}>{progress ? <ProgressLine progress={progress} /> : news}</span>
        {pace === 'held' && (
          <Button data-repeats onClick={() => setPace('step')}>
            One step
          </Button>
        )}
        <Button onClick={() => setPace(pace ? 'run' : 'pause')}>{pace ? 'Go on' : 'Pause run'}</Button>
        <Button onClick={cancelActivity}>Stop</Button>
      </div>
    </>
  );
}
