import { useMemo, type ReactNode } from 'react';
import { chartUntil, type Charts } from '../compare/charts';
import type { ChartData } from '../timeline/chart-data';
import { frameOf } from '../timeline/frame';
import { Scene } from '../timeline/scene';
import { useSize } from '../ui/hooks';
import styles from './stage.module.css';

/** The timeline is drawn for type of this size, and needs this width for its notes. */
const CHART_EM = 14;
const NARROWEST_CHART = 295;

/** The workbench's own chart, magnified, and cut off above its cache row. */
export function StageChart({
  data,
  scale,
  step,
  em,
}: {
  data: ChartData;
  scale: Charts['scale'];
  step: number;
  em: number;
}): ReactNode {
  const [size, observe] = useSize();
  const frame = useMemo(() => {
    if (!size?.width) return undefined;
    const zoom = Math.min(em / CHART_EM, size.width / NARROWEST_CHART);
    const input = { ...scale, width: size.width / zoom, height: size.height / zoom };
    const cutOff = input.height - frameOf(input).waterBottom;
    return frameOf({ ...input, height: input.height + cutOff });
  }, [size, scale, em]);
  const shown = useMemo(() => chartUntil(data, step), [data, step]);
  return (
    <div ref={observe} className={styles.chart}>
      {frame && (
        <svg viewBox={`0 0 ${frame.width} ${frame.waterBottom}`}>
          <Scene frame={frame} data={shown} />
        </svg>
      )}
    </div>
  );
}
