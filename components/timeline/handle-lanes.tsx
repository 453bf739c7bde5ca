import type { ReactNode } from 'react';
import { clipKeepingFileName } from '@/lib/core/session/labels';
import { formatCompact, formatInteger } from '@/lib/core/text/format';
import { Term } from '../ui/term';
import type { Lane } from './chart-data';
import { isInRange, LANE_HEIGHT, laneY, stepCentre, thinned, type Frame } from './frame';
import { LaneNote } from './lane-note';
import { markProps } from './marks';
import { arrowsOf, crossingsOf, Retrievals } from './retrievals';
import { TickRow, isCrowded, TICK_GAP } from './tick-row';
import styles from './timeline.module.css';
import type { AreaProps } from './window-area';

const LANE_TITLE_LENGTH = 19;

export function OffloadedArea({ frame, data }: AreaProps): ReactNode {
  const { width, waterline, waterBottom, left } = frame;
  return (
    <>
      <rect y={waterline} width={width} height={waterBottom - waterline} fill="var(--water)" />
      <line
        x2={width}
        y1={waterline + 0.5}
        y2={waterline + 0.5}
        stroke="var(--waterline)"
        strokeWidth={1.5}
      />
      {!frame.isNarrow && (
        <text
          x={12}
          y={waterline + (data.lanes.length ? 15 : 19)}
          className={styles.heading}
          fill="var(--accent)"
        >
          <Term as="tspan" name="offload">
            STORED OUTSIDE
          </Term>
        </text>
      )}
      {!frame.isNarrow && data.lanes.length > 0 && (
        <text x={left - 8} y={waterline + 15} textAnchor="end">
          tokens
        </text>
      )}
      {data.lanes.map(({ handles, tokens }, index) => (
        <g
          key={index}
          {...markProps({ type: 'handle', name: handles[0].handle.name })}
          transform={`translate(0 ${laneY(frame, index) + 4})`}
        >
          <rect y={-12} width={left} height={LANE_HEIGHT} fill="transparent" />
          {!frame.isNarrow && (
            <text x={12} fill="var(--text)">
              {handles.length > 1
                ? `${formatInteger(handles.length)} more`
                : clipKeepingFileName(handles[0].handle.title, LANE_TITLE_LENGTH)}
            </text>
          )}
          <text x={left - 8} textAnchor="end">
            {tokens === 0 && handles[0].handle.content.type === 'missing' ? '?' : formatCompact(tokens)}
          </text>
        </g>
      ))}
    </>
  );
}

export function HandleLanes({ frame, data }: AreaProps): ReactNode {
  const end = frame.x(data.steps.length);
  const lanes = data.lanes.map((lane, index) => ({ frame, lane, y: laneY(frame, index) }));
  const arrows = arrowsOf(frame, data.lanes);
  const stemsBelow = (index: number): number[] =>
    lanes.slice(index + 1).flatMap((props) => (props.lane.handles.length === 1 ? spanOf(props, end)[0] : []));
  return (
    <>
      {lanes.map((props) =>
        props.lane.handles.length > 1 ? (
          <DensityLane key={props.y} {...props} />
        ) : (
          <SingleLane key={props.y} {...props} end={end} />
        ),
      )}
      <Retrievals frame={frame} arrows={arrows} />
      {lanes.map(
        (props, index) =>
          props.lane.handles.length === 1 && (
            <LaneNote
              key={props.y}
              {...props}
              span={spanOf(props, end)}
              crossings={[...crossingsOf(frame, arrows, index), ...stemsBelow(index)]}
              isFinished={data.isFinished}
            />
          ),
      )}
    </>
  );
}

interface LaneProps {
  frame: Frame;
  lane: Lane;
  y: number;
}

function spanOf({ frame, lane }: Omit<LaneProps, 'y'>, end: number): [number, number] {
  const [{ step, expired }] = lane.handles;
  const start = Math.min(stepCentre(frame, step), end);
  return [start, expired ? Math.max(start, Math.min(frame.x(expired.step - 1), end - 6)) : end - 3];
}

function SingleLane({ frame, lane, y, end }: LaneProps & { end: number }): ReactNode {
  const [{ handle, expired }] = lane.handles;
  // Cut to the chart's width: zoomed far in, a lane would be a million pixels long.
  const [x, stop, last] = [...spanOf({ frame, lane }, end), end].map((at) =>
    Math.max(0, Math.min(frame.width, at)),
  );
  const thickness = Math.min(7, Math.max(2, 1.4 * (Math.log10(handle.tokens + 1) - 2)));
  return (
    <g {...markProps({ type: 'handle', name: handle.name })}>
      <path d={`M${x} ${y}H${last}`} className={styles.target} />
      <g stroke="var(--pointers)">
        <path
          d={`M${x} ${y}H${stop}`}
          strokeWidth={thickness}
          strokeLinecap="round"
          strokeOpacity={0.6}
          strokeDasharray={handle.content.type === 'missing' ? '2 5' : undefined}
        />
        <path d={`M${x} ${frame.waterline}V${y}`} strokeWidth={1.4} />
      </g>
      <circle cx={x} cy={y} r={5} fill="var(--pointers)" stroke="var(--water)" />
      {expired && <Cross x={stop} y={y} />}
    </g>
  );
}

function Cross({ x, y }: { x: number; y: number }): ReactNode {
  const path = `M${x - 4} ${y - 4}l8 8m0-8l-8 8`;
  return (
    <g strokeLinecap="round">
      <path d={path} stroke="var(--water)" strokeWidth={5} />
      <path d={path} stroke="var(--warn)" strokeWidth={2} />
    </g>
  );
}

/** A lane for many handles: a tick where some were made, taller for more, and a cross where some expired. */
function DensityLane({ frame, lane, y }: LaneProps): ReactNode {
  const shown = lane.handles.filter(({ step }) => isInRange(frame, step));
  const firsts = thinned(frame, [...shown.keys()], (index) => shown[index].step, TICK_GAP);
  const ticks = firsts.map((first, at) => ({
    step: shown[first].step,
    mark: { type: 'handle', name: shown[first].handle.name } as const,
    colour: 'var(--pointers)',
    height: Math.min(14, 6 + 2 * Math.log2((firsts[at + 1] ?? shown.length) - first)),
  }));
  const expiries = lane.handles
    .filter(({ expired }) => expired)
    .map(({ handle, expired }) => ({ name: handle.name, step: expired!.step - 1 }))
    .sort((a, b) => a.step - b.step);
  return (
    <>
      {isCrowded(ticks) ? (
        <TickRow frame={frame} y={y} ticks={ticks} />
      ) : (
        ticks.map(({ step, mark, colour, height }, index) => {
          const path = `M0 ${-height / 2}v${height}`;
          return (
            <g key={index} {...markProps(mark)} transform={`translate(${stepCentre(frame, step)} ${y})`}>
              <path d={path} className={styles.target} />
              <path d={path} stroke={colour} strokeWidth={3} strokeLinecap="round" />
            </g>
          );
        })
      )}
      {thinned(frame, expiries, ({ step }) => step, 3 * TICK_GAP).map(({ name, step }) => (
        <g key={name} {...markProps({ type: 'handle', name })}>
          <Cross x={frame.x(step)} y={y} />
        </g>
      ))}
    </>
  );
}
