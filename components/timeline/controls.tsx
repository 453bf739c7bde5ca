import { Pause, Play, SkipBack, SkipForward } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import type { OpenSession } from '@/lib/state/open-session';
import {
  fitAll,
  goToStep,
  nextSpeed,
  playOn,
  showThread,
  togglePlaying,
  useViewStore,
} from '@/lib/state/view-store';
import { formatInteger } from '@/lib/core/text/format';
import { clip } from '@/lib/core/text/strings';
import { bandsIn, LegendItems } from '../ui/bands';
import { Button, IconButton, Select } from '../ui/controls';
import { FLAG_COLOURS, FLAG_NAMES, type Flag } from './flags';
import styles from './timeline.module.css';

const STEP_MS = 450;

export function ReplayControls(): ReactNode {
  const lastStep = useViewStore((state) => state.lastStep);
  const isPlaying = useViewStore((state) => state.isPlaying);
  const speed = useViewStore((state) => state.speed);
  const isZoomed = useViewStore((state) => !!state.range);
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => playOn(1), STEP_MS / speed);
    return () => clearInterval(timer);
  }, [isPlaying, speed]);
  return (
    <>
      <IconButton label="To the start" onClick={() => goToStep(1)}>
        <SkipBack fill="currentColor" />
      </IconButton>
      <Button data-plays looks={['primary']} style={{ width: 86 }} onClick={togglePlaying}>
        {isPlaying ? <Pause fill="currentColor" /> : <Play fill="currentColor" />}
        {isPlaying ? 'Pause' : 'Replay'}
      </Button>
      <IconButton label="To the end" onClick={() => goToStep(lastStep)}>
        <SkipForward fill="currentColor" />
      </IconButton>
      <Button data-repeats title="Speed" aria-label={`Speed: ${speed}×`} onClick={nextSpeed}>
        {speed}×
      </Button>
      <Position lastStep={lastStep} />
      {isZoomed && <Button onClick={fitAll}>Show all</Button>}
    </>
  );
}

function Position({ lastStep }: { lastStep: number }): ReactNode {
  const step = useViewStore((state) => state.step);
  return (
    <span className={styles.position}>
      {lastStep ? `Step ${formatInteger(step)} of ${formatInteger(lastStep)}` : 'No steps yet'}
    </span>
  );
}

export function ThreadPicker({ open: { session, thread } }: { open: OpenSession }): ReactNode {
  const labelOf = (each: OpenSession['thread']): string =>
    each === session.main ? `Main thread (1 of ${session.threads.size})` : clip(each.title, 60);
  return (
    <Select
      aria-label="Thread"
      style={{ maxWidth: 220 }}
      value={thread.id}
      options={[...session.threads.values()].map((each) => [each.id, labelOf(each)])}
      onChange={(id) => showThread(session, id)}
    />
  );
}

export function Legend({ open, flags }: { open: OpenSession; flags: Flag[] }): ReactNode {
  const bands = useMemo(() => bandsIn(open.figures), [open]);
  const hasWhatIf = useViewStore((state) => !!state.whatIf);
  const line = open.comparison ? ['Original', 'var(--muted)'] : hasWhatIf && ['What-if', 'var(--accent)'];
  const kinds = new Set(flags.filter(({ thread }) => thread === open.thread.id).map(({ kind }) => kind));
  return (
    <ul className={styles.legend} aria-label="Legend">
      <LegendItems bands={bands} />
      {[...kinds].map((kind) => (
        <li key={kind}>
          <span className={styles.flagKey} data-flag={kind} style={{ background: FLAG_COLOURS[kind] }} />
          {FLAG_NAMES[kind]}
        </li>
      ))}
      {line && (
        <li>
          <span style={{ width: 14, borderTop: `2px solid ${line[1]}` }} />
          {line[0]}
        </li>
      )}
    </ul>
  );
}
