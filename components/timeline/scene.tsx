import { memo, type ReactNode } from 'react';
import { formatInteger } from '@/lib/core/text/format';
import { Term } from '../ui/term';
import { Annotations } from './annotations';
import { cachePaths, columnsOf, isSnapped } from './columns';
import { CACHE_HEIGHT, stepCentre, stepTicks } from './frame';
import { HandleLanes, OffloadedArea } from './handle-lanes';
import { MemoryTracks } from './memory-tracks';
import styles from './timeline.module.css';
import { LimitLines, Overflows, TokenAxis, WindowBars, type AreaProps } from './window-area';

/** Tall enough to clip only at the sides. Stacked charts share the first one's clip path, and may be taller. */
const CLIP_HEIGHT = 10_000;

/** All of the chart that does not move with the playhead. `children` go over the bars and under the labels. */
export const Scene = memo(function Scene({
  frame,
  data,
  children,
}: AreaProps & { children?: ReactNode }): ReactNode {
  const { width, height, left, right, cacheTop } = frame;
  const columns = columnsOf(frame, data.steps);
  const cache = cachePaths(frame, frame.hidesCache ? [] : columns);
  return (
    <svg
      width={width}
      height={height}
      role="img"
      aria-label="The context window's size at each step, the results stored outside it, and its cache misses"
    >
      <defs>
        <clipPath id="plot">
          <rect x={left - 1} width={right - left + 6} height={CLIP_HEIGHT} />
        </clipPath>
        <pattern
          id="unaccounted"
          width={5}
          height={5}
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <rect width={5} height={5} fill="var(--sunken)" />
          <rect width={1.5} height={5} fill="var(--unaccounted)" />
        </pattern>
      </defs>
      <TokenAxis frame={frame} data={data} />
      {!frame.hidesOffloaded && <OffloadedArea frame={frame} data={data} />}
      <g clipPath="url(#plot)">
        <g shapeRendering={isSnapped(frame) ? 'crispEdges' : undefined} pointerEvents="none">
          <WindowBars frame={frame} data={data} columns={columns} />
          <path d={cache.hits} fill="var(--hit)" />
          <path d={cache.misses} fill="var(--miss)" />
        </g>
        <HandleLanes frame={frame} data={data} />
      </g>
      <MemoryTracks frame={frame} data={data} />
      <LimitLines frame={frame} data={data} />
      <Overflows frame={frame} data={data} columns={columns} />
      {children}
      <Annotations frame={frame} data={data} />
      <text
        display={frame.hidesCache ? 'none' : undefined}
        x={frame.isNarrow ? 4 : 12}
        y={cacheTop + CACHE_HEIGHT - 1}
        className={frame.isNarrow ? undefined : styles.heading}
      >
        <Term as="tspan" name="cache-miss" detail="Here it is the orange share of each step.">
          {frame.isNarrow ? 'cache' : 'CACHE MISSES'}
        </Term>
      </text>
      <text
        x={frame.isNarrow ? 4 : 12}
        y={height - 7}
        className={frame.isNarrow ? undefined : styles.heading}
      >
        {frame.isNarrow ? 'step' : 'STEP'}
      </text>
      {cache.hits === '' && data.hasReports && !frame.hidesCache && (
        <text x={left} y={cacheTop + CACHE_HEIGHT - 1}>
          The provider reported no cache figures.
        </text>
      )}
      {stepTicks(frame, data.steps.length).map((step, index) => (
        <text key={index} x={stepCentre(frame, step)} y={height - 7} textAnchor="middle">
          {formatInteger(step)}
        </text>
      ))}
    </svg>
  );
});
