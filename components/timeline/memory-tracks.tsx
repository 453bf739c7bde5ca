import type { ReactNode } from 'react';
import type { PlacedBlock } from '@/lib/core/session/thread';
import { Term } from '../ui/term';
import { stepCentre, thinned, TRACK_HEIGHT, type Frame } from './frame';
import { markProps } from './marks';
import styles from './timeline.module.css';
import type { AreaProps } from './window-area';

const NAMES = {
  scratchpad: ['SCRATCHPAD', 'pad'],
  file: ['MEMORY FILES', 'files'],
  knowledge: ['KNOWLEDGE BASE', 'docs'],
};
const TERMS = { scratchpad: 'scratchpad', file: 'memory-file', knowledge: 'memory' } as const;
const MARK_GAP = 9;

/** A note is too small to see among the bars, so each tier that was used has a row of its own. */
export function MemoryTracks({ frame, data }: AreaProps): ReactNode {
  const end = data.steps.length;
  return data.tracks.slice(0, frame.tracks ?? 0).map(({ tier, blocks }, index) => {
    const y = frame.waterBottom + 3 + (index + 0.5) * TRACK_HEIGHT;
    const pinned = blocks.find(({ block }) => block.pinned);
    return (
      <g key={tier}>
        <text x={frame.isNarrow ? 4 : 12} y={y + 4} className={frame.isNarrow ? undefined : styles.heading}>
          <Term as="tspan" name={TERMS[tier]}>
            {NAMES[tier][Number(frame.isNarrow)]}
          </Term>
        </text>
        <g clipPath="url(#plot)" stroke="var(--memory)">
          {pinned && (
            <path
              d={`M${stepCentre(frame, pinned.from)} ${y}H${frame.x(end) - 2}`}
              strokeWidth={2.5}
              strokeOpacity={0.6}
            />
          )}
          {thinned(frame, blocks, ({ from }) => from, MARK_GAP).map((placed) => (
            <NoteMark key={placed.block.id} frame={frame} placed={placed} y={y} />
          ))}
        </g>
      </g>
    );
  });
}

/** A square where a note was put in the window to stay, and a ring where a call read or wrote one. */
function NoteMark({ frame, placed, y }: { frame: Frame; placed: PlacedBlock; y: number }): ReactNode {
  const x = stepCentre(frame, placed.from);
  return (
    <g {...markProps({ type: 'block', id: placed.block.id })} data-kind="memory">
      <path d={`M${x - 4} ${y}h8`} className={styles.target} />
      {placed.block.pinned ? (
        <rect x={x - 3.5} y={y - 3.5} width={7} height={7} rx={1} fill="var(--memory)" />
      ) : (
        <circle cx={x} cy={y} r={3.4} fill="var(--surface)" strokeWidth={1.8} />
      )}
    </g>
  );
}
