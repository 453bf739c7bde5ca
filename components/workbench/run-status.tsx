import type { ReactNode } from 'react';
import { awaitsFirstMessage } from '@/lib/core/session/lineage';
import { isOtherAgentsRun } from '@/lib/core/session/other-agents';
import { useIsElsewhere } from '@/lib/state/storage-status';
import type { OpenSession } from '@/lib/state/open-session';
import { useSessionStore, type Activity, type StoredStatus } from '@/lib/state/session-store';
import { goToStep, select, useViewStore } from '@/lib/state/view-store';
import { plural } from '@/lib/core/text/format';
import { TextButton } from '../ui/controls';
import { outcomeWords } from './wording';
import styles from './workbench.module.css';

type Status = { text: string; tone?: 'good' | 'bad' };

const STORED: Record<StoredStatus['state'], Status> = {
  running: { text: '● running', tone: 'good' },
  ended: { text: 'recorded' },
  stopped: { text: 'not connected' },
  refused: { text: 'not connected' },
  deleted: { text: 'deleted', tone: 'bad' },
};

function statusOf({ session }: OpenSession, activity: Activity, isStalled?: boolean): Status {
  const { stop, start } = session;
  if (activity === 'running') return { text: 'running…' };
  if (activity === 'watching')
    return isStalled
      ? { text: 'stopped reading the file', tone: 'bad' }
      : { text: '● following the file', tone: 'good' };
  if (start.origin.type === 'replay') return { text: 'estimated: a recorded agent cannot react' };
  if (start.origin.type === 'import' && !start.forkedFrom) {
    const skipped = start.origin.files.reduce((total, file) => total + file.skipped.length, 0);
    return skipped ? { text: `⚠ ${plural(skipped, 'line')} skipped`, tone: 'bad' } : { text: 'imported' };
  }
  if (isOtherAgentsRun(start)) return { text: 'recorded' };
  if (awaitsFirstMessage(session)) return { text: 'ready for your message' };
  if (!stop) return { text: 'interrupted' };
  const text = outcomeWords(stop.reason, stop.grade?.passed);
  if (stop.reason === 'cancelled') return { text };
  // The title beside this is the first question, which may have had its answer.
  if (stop.reason === 'unanswered' && session.events.filter(({ type }) => type === 'stop').length > 1)
    return { text: `✕ ${text} the last question`, tone: 'bad' };
  const isGood = stop.reason === 'answered' && stop.grade?.passed !== false;
  return isGood ? { text: `✓ ${text}`, tone: 'good' } : { text: `✕ ${text}`, tone: 'bad' };
}

export function RunStatus({ open }: { open: OpenSession }): ReactNode {
  const activity = useSessionStore((state) => state.activity);
  const isPaused = useSessionStore((state) => state.pace === 'held');
  const isElsewhere = useIsElsewhere(open.id);
  const stored = useSessionStore((state) => state.stored);
  const isStalled = useSessionStore((state) => state.isStalled);
  const passing = isPaused ? 'paused' : isElsewhere && 'running in another tab…';
  const { text, tone } = passing
    ? { text: passing, tone: undefined }
    : stored
      ? STORED[stored.state]
      : statusOf(open, activity, isStalled);
  return (
    <span
      role="status"
      className={styles.status}
      data-stop={activity === 'running' ? undefined : open.session.stop?.reason}
      data-tone={tone}
    >
      <TextButton title="Show the overview" onClick={() => select(undefined)}>
        {text}
      </TextButton>
    </span>
  );
}

/** Offered while an agent is running and the user has picked one of its steps. */
export function FollowButton(): ReactNode {
  const isRunning = useSessionStore(({ stored, activity, isStalled }) =>
    stored ? stored.state === 'running' : activity === 'watching' && !isStalled,
  );
  const isFollowing = useViewStore((state) => state.isFollowing);
  if (!isRunning || isFollowing) return null;
  return (
    <span className={styles.follow}>
      {' · '}
      <TextButton onClick={() => goToStep(Infinity)}>Follow the agent</TextButton>
    </span>
  );
}
