import { scaleLinear, type ScaleLinear } from 'd3-scale';
import type { StepRange } from '@/lib/state/step-range';

export const LANE_HEIGHT = 17;
export const CACHE_HEIGHT = 10;
export const TRACK_HEIGHT = 13;
export const BAND_HEIGHT = 15;
export const FLAG_ROW_HEIGHT = 16;
const TOP = 26;
const AXIS_HEIGHT = 21;
const NARROW_WIDTH = 640;

export interface FrameInput {
  width: number;
  height: number;
  range: StepRange;
  /** The tokens at the top of the chart. */
  ceiling: number;
  lanes: number;
  /** The number of rows for memory, which lie between the offloaded area and the cache row. */
  tracks?: number;
  /** Leaves room for a trace above the chart. */
  hasBand?: boolean;
  /** The number of rows for trouble and notes, which lie between a trace and the chart. */
  flagRows?: number;
  /** For a lesson that has not taught these yet. */
  hidesOffloaded?: boolean;
  hidesCache?: boolean;
}

/**
 * The chart's layout, in CSS pixels. The window's bars stand on `waterline`, and offloaded payloads are drawn from
 * there down to `waterBottom`.
 */
export interface Frame extends FrameInput {
  isNarrow: boolean;
  left: number;
  right: number;
  flagTop: number;
  top: number;
  waterline: number;
  waterBottom: number;
  cacheTop: number;
  stepWidth: number;
  /** Step `s` lies between `x(s - 1)` and `x(s)`. */
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
}

export function frameOf(input: FrameInput): Frame {
  const { width, height, range, ceiling, lanes } = input;
  const isNarrow = width < NARROW_WIDTH;
  const [left, right] = isNarrow ? [44, width - 10] : [172, width - 22];
  const bandBottom = input.hasBand ? BAND_HEIGHT + 12 : 0;
  const top = TOP + bandBottom + (input.flagRows ?? 0) * FLAG_ROW_HEIGHT;
  const cacheTop = height - AXIS_HEIGHT - CACHE_HEIGHT;
  const waterBottom = cacheTop + (input.hidesCache ? CACHE_HEIGHT : -8) - (input.tracks ?? 0) * TRACK_HEIGHT;
  const waterline = waterBottom - (input.hidesOffloaded ? 2 : 20 + Math.max(lanes, 0.5) * LANE_HEIGHT);
  return {
    ...input,
    isNarrow,
    left,
    right,
    flagTop: bandBottom + 6,
    top,
    waterline,
    waterBottom,
    cacheTop,
    stepWidth: (right - left) / (range[1] - range[0]),
    x: scaleLinear([...range], [left, right]),
    y: scaleLinear([0, ceiling], [waterline, top]).clamp(true),
  };
}

const MOST_LANES = 6;
const HEIGHT_WITHOUT_LANES = 205;

/** A short chart gets fewer lanes for handles, so that the window's bars stay tall enough to read. */
export const lanesThatFit = (height: number): number =>
  Math.max(2, Math.min(MOST_LANES, Math.floor((height - HEIGHT_WITHOUT_LANES) / LANE_HEIGHT)));

export const laneY = (frame: Frame, lane: number): number => frame.waterline + 27 + lane * LANE_HEIGHT;

export const stepCentre = (frame: Frame, step: number): number => frame.x(step - 0.5);

export const stepAt = (frame: Frame, x: number, lastStep: number): number =>
  Math.max(1, Math.min(lastStep, Math.floor(frame.x.invert(x)) + 1));

export const isInRange = ({ range }: Frame, step: number): boolean => step > range[0] && step - 1 < range[1];

/** Drops marks that are out of view, or within `gap` pixels of the last one kept. They must be in step order. */
export function thinned<Mark>(
  frame: Frame,
  marks: readonly Mark[],
  stepOf: (mark: Mark) => number,
  gap: number,
): Mark[] {
  let lastStep = -Infinity;
  return marks.filter((mark) => {
    const step = stepOf(mark);
    if (!isInRange(frame, step) || (step - lastStep) * frame.stepWidth < gap) return false;
    lastStep = step;
    return true;
  });
}

export function stepTicks(frame: Frame, lastStep: number): number[] {
  const ticks = frame.x
    .ticks((frame.right - frame.left) / 160)
    .filter((tick) => Number.isInteger(tick) && tick > 1);
  return [1, ...ticks].filter(
    (tick) => tick <= lastStep && tick - 0.5 > frame.range[0] && tick - 0.5 < frame.range[1],
  );
}
