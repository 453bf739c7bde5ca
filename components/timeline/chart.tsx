import { useMemo, useState, type PointerEvent, type ReactNode } from 'react';
import { revealPlace, type OpenSession } from '@/lib/state/open-session';
import { useSearchStore } from '@/lib/state/search-store';
import { wholeRange } from '@/lib/state/step-range';
import { goToStep, select, showThread, useViewStore } from '@/lib/state/view-store';
import { useSize, type Size } from '../ui/hooks';
import { useIsShown } from '../workbench/concealed';
import { chartDataOf, type ChartData } from './chart-data';
import { useDrawn } from './chart-mask';
import { FlagRows, flagRowsOf } from './flag-rows';
import type { Flag } from './flags';
import { FLAG_ROW_HEIGHT, frameOf, lanesThatFit, stepAt } from './frame';
import { MarkCursor } from './mark-cursor';
import { markAt, type Mark } from './marks';
import { NothingOffloaded } from './nothing-offloaded';
import { OtherSizes } from './other-sizes';
import { Playhead } from './playhead';
import { Scene } from './scene';
import styles from './timeline.module.css';
import { Tooltip, type Hover } from './tooltip';
import { useGestures } from './use-gestures';

export function Chart({ open, flags }: { open: OpenSession; flags: Flag[] }): ReactNode {
  const [size, observe] = useSize();
  const drawn = useDrawn(open);
  return (
    <div ref={observe} className={styles.chart} data-chart>
      {size && size.width > 0 && <SizedChart open={drawn} flags={flags} size={size} />}
    </div>
  );
}

interface SizedChartProps {
  open: OpenSession;
  /** Of all threads. It must be memoised. */
  flags: Flag[];
  size: Size;
  /** For charts that share a scale: the longest one's number of steps. `fixed` must be memoised. */
  steps?: number;
  fixed?: Pick<ChartData, 'ceiling' | 'trigger'>;
}

export function SizedChart({ open, flags, size, steps, fixed }: SizedChartProps): ReactNode {
  const range = useViewStore((state) => state.range);
  const hasBand = useSearchStore((state) => state.query !== '');
  const threadId = open.thread.id;
  const rows = useMemo(
    () => flagRowsOf(flags.filter(({ thread }) => thread === threadId)),
    [flags, threadId],
  );
  const flagRows = rows.length;
  const mostLanes = lanesThatFit(size.height - flagRows * FLAG_ROW_HEIGHT);
  const hasTrigger = useIsShown('compaction');
  const data = useMemo(
    () => ({ ...chartDataOf(open, mostLanes), ...fixed, ...(!hasTrigger && { trigger: undefined }) }),
    [open, mostLanes, fixed, hasTrigger],
  );
  const hidesOffloaded = !useIsShown('offloaded') && data.lanes.length === 0;
  const hidesCache = !useIsShown('cache');
  const frame = useMemo(
    () =>
      frameOf({
        ...size,
        range: range ?? wholeRange(steps ?? data.steps.length),
        ceiling: data.ceiling,
        lanes: data.lanes.length,
        tracks: data.tracks.length,
        hasBand,
        flagRows,
        hidesOffloaded,
        hidesCache,
      }),
    [size, range, steps, data, hasBand, flagRows, hidesOffloaded, hidesCache],
  );
  const [hover, setHover] = useState<Hover>();
  const surface = useGestures(frame, data.steps.length);

  function locate({ clientX, clientY, currentTarget, target }: PointerEvent): Hover {
    const box = currentTarget.getBoundingClientRect();
    const x = clientX - box.left;
    return { x, y: clientY - box.top, step: stepAt(frame, x, data.steps.length), mark: markAt(target, x) };
  }
  const isOnSteps = ({ x }: Hover): boolean => x >= frame.left && x <= frame.x(data.steps.length);

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const at = locate(event);
    setHover(undefined);
    if (at.mark) return openMark(at.mark, open);
    if (!isOnSteps(at)) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    select({ type: 'step' }, at.step);
  }
  // Kept, so that the scene is not drawn again as the pointer moves.
  const otherSizes = useMemo(() => <OtherSizes frame={frame} open={open} />, [frame, open]);

  function move(event: PointerEvent): void {
    const at = locate(event);
    setHover(at.mark || isOnSteps(at) ? at : undefined);
  }

  return (
    <div
      ref={surface}
      style={{ height: '100%' }}
      onPointerDown={press}
      onPointerMove={move}
      onPointerLeave={() => setHover(undefined)}
    >
      <Scene frame={frame} data={data}>
        {otherSizes}
      </Scene>
      {flagRows > 0 && <FlagRows frame={frame} rows={rows} />}
      <Playhead frame={frame} open={open} />
      {data.lanes.length === 0 && data.isFinished && !hidesOffloaded && (
        <NothingOffloaded frame={frame} open={open} />
      )}
      <MarkCursor frame={frame} open={open} onOpen={(mark) => openMark(mark, open)} />
      {hover && <Tooltip hover={hover} frame={frame} open={open} />}
    </div>
  );
}

function openMark(mark: Mark, { session, thread }: OpenSession): void {
  if (mark.type === 'thread') showThread(session, mark.id);
  else if (mark.type === 'flag') revealPlace(session, mark.flag);
  else if (mark.type === 'trace') openTraceRange(mark.index);
  else if (mark.type === 'handle') select(mark, session.handles.get(mark.name)?.step);
  else if (mark.type === 'block') select(mark, session.blocks.get(mark.id)?.from);
  else select(mark, thread.edits[mark.index].step);
}

function openTraceRange(index: number): void {
  const { fromStep, edit, block } = useSearchStore.getState().trace![index];
  if (useViewStore.getState().whatIf) goToStep(fromStep);
  else if (edit) select({ type: 'edit', index: edit.index }, fromStep);
  else select(block ? { type: 'block', id: block } : { type: 'step' }, fromStep);
}
