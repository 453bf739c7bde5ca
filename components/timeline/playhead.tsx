import { useMemo, type ReactNode } from 'react';
import { inspectStep } from '@/lib/state/open-panes';
import type { OpenSession } from '@/lib/state/open-session';
import { useSearchStore } from '@/lib/state/search-store';
import { useViewStore } from '@/lib/state/view-store';
import { formatInteger } from '@/lib/core/text/format';
import { BAND_HEIGHT, CACHE_HEIGHT, isInRange, stepCentre, stepTicks, thinned, type Frame } from './frame';
import { textWidth } from './labels';
import { markProps } from './marks';
import styles from './timeline.module.css';
import { TraceBand } from './trace-band';

const WIDE_STEP = 70;

/** The layer that moves: the playhead, the fading of later steps, and search hits. */
export function Playhead({ frame, open }: { frame: Frame; open: OpenSession }): ReactNode {
  const { figures } = open;
  // Where sessions share the playhead, this one may end first.
  const step = useViewStore((state) => Math.min(state.step, figures.length));
  const bottom = frame.cacheTop + CACHE_HEIGHT + 3;
  const x = stepCentre(frame, step);
  const width = Math.max(frame.stepWidth + 1, 5);
  // A wide step gets a faint outline, since a dark one would cut through labels that start inside it.
  const isWide = width > WIDE_STEP;
  const flagWidth = Math.max(Math.min(width, 36), 14 + 7 * String(step).length);
  const flagX = Math.min(x, frame.width - flagWidth / 2);
  const veilLeft = Math.max(frame.left, Math.min(frame.right, frame.x(step)));
  const veil = (top: number, until: number, fill: string): ReactNode => (
    <rect
      x={veilLeft}
      y={top}
      width={frame.right + 5 - veilLeft}
      height={until - top}
      fill={fill}
      fillOpacity={0.55}
    />
  );
  if (figures.length === 0) return null;
  return (
    <svg width={frame.width} height={frame.height} className={styles.overlay}>
      {step < figures.length && (
        <>
          {veil(frame.top - 3, frame.waterline, 'var(--surface)')}
          {veil(frame.waterline + 1.5, frame.waterBottom, 'var(--water)')}
          {veil(frame.waterBottom, bottom, 'var(--surface)')}
        </>
      )}
      {frame.hasBand && <TraceBand frame={frame} />}
      <SearchTicks frame={frame} open={open} />
      {isInRange(frame, step) && (
        <HiddenTicks frame={frame} lastStep={figures.length} x={flagX} width={flagWidth} />
      )}
      <g
        role="slider"
        aria-label="Step"
        tabIndex={0}
        onKeyDown={(event) => event.key === 'Enter' && inspectStep()}
        aria-valuemin={1}
        aria-valuemax={figures.length}
        aria-valuenow={step}
        aria-valuetext={`Step ${step} of ${figures.length}, ${formatInteger(figures[step - 1]?.size ?? 0)} tokens`}
        opacity={isInRange(frame, step) ? 1 : 0}
      >
        <rect
          x={x - width / 2}
          y={frame.top - 2}
          width={width}
          height={bottom - frame.top + 2}
          rx={3}
          fill={isWide ? 'var(--text)' : 'none'}
          fillOpacity={0.04}
          stroke="var(--text)"
          strokeOpacity={isWide ? 0.25 : 1}
          strokeWidth={1.4}
        />
        <rect x={flagX - flagWidth / 2} y={bottom} width={flagWidth} height={16} rx={4} fill="var(--text)" />
        <text x={flagX} y={bottom + 12} textAnchor="middle" fontWeight={600} fill="var(--surface)">
          {step}
        </text>
      </g>
    </svg>
  );
}

/** Blanks out the numbers on the axis that the playhead's flag would cover only in part. */
function HiddenTicks({
  frame,
  lastStep,
  x,
  width,
}: {
  frame: Frame;
  lastStep: number;
  x: number;
  width: number;
}): ReactNode {
  return stepTicks(frame, lastStep).map((tick) => {
    const [centre, half] = [stepCentre(frame, tick), textWidth(formatInteger(tick)) / 2 + 2];
    return (
      Math.abs(centre - x) < half + width / 2 && (
        <rect
          key={tick}
          x={centre - half}
          y={frame.height - 17}
          width={2 * half}
          height={14}
          fill="var(--surface)"
        />
      )
    );
  });
}

function SearchTicks({ frame, open }: { frame: Frame; open: OpenSession }): ReactNode {
  const found = useSearchStore((state) => state.found);
  return useMemo(() => {
    const blocks = (found ?? []).flatMap(({ block }) => open.session.blocks.get(block) ?? []);
    const inThread = blocks.filter(({ thread }) => thread === open.thread.id);
    const stepOf = ({ from }: { from: number }): number => Math.min(from, open.figures.length);
    return thinned(frame, inThread, stepOf, 3).map((placed) => (
      <rect
        key={placed.block.id}
        {...markProps({ type: 'block', id: placed.block.id })}
        data-kind="search-hit"
        x={stepCentre(frame, stepOf(placed)) - 2}
        y={BAND_HEIGHT + 7}
        width={4}
        height={8}
        rx={1}
        fill="var(--found)"
        pointerEvents="all"
      />
    ));
  }, [found, frame, open]);
}
