import type { ReactNode } from 'react';
import { useSearchStore } from '@/lib/state/search-store';
import { oneLine } from '@/lib/core/text/strings';
import { Term } from '../ui/term';
import { useChartMask } from './chart-mask';
import { BAND_HEIGHT, type Frame } from './frame';
import { markProps } from './marks';

const TOP = 5;
const LOOKS = {
  visible: { fill: 'var(--good)', text: 'var(--surface)' },
  reachable: { fill: 'var(--pointer-soft)', text: 'var(--pointer-text)' },
  lost: { fill: 'var(--bad-soft)', text: 'var(--bad)' },
};

/** At which steps the model could see the traced text, could reach it, or had lost it. */
export function TraceBand({ frame }: { frame: Frame }): ReactNode {
  const { query, trace } = useSearchStore();
  const { mask } = useChartMask();
  const edge = (step: number): number => Math.max(frame.left, Math.min(frame.right, frame.x(step)));
  const baseline = TOP + BAND_HEIGHT - 4;
  return (
    <g role="group" aria-label="Trace">
      {!frame.isNarrow && (
        <text x={12} y={baseline} fill="var(--text)">
          <Term as="tspan" name="trace">
            “{oneLine(mask?.(query) ?? query, 22)}”
          </Term>
        </text>
      )}
      {trace?.length === 0 && (
        <text x={frame.left} y={baseline}>
          {frame.isNarrow
            ? 'This exact text is not in this thread.'
            : 'This exact text, with these capitals, was in no window or stored result of this thread.'}
        </text>
      )}
      {trace?.map(({ fromStep, toStep, state, uncertain }, index) => {
        const [left, right] = [edge(fromStep - 1), edge(toStep)];
        const look = LOOKS[state];
        return (
          right > left && (
            <g key={fromStep} {...markProps({ type: 'trace', index })} pointerEvents="all">
              <rect
                x={left}
                y={TOP}
                width={Math.max(2, right - left - 1)}
                height={BAND_HEIGHT}
                rx={3}
                fill={look.fill}
                stroke={state === 'visible' ? 'none' : look.text}
                strokeDasharray={state === 'lost' ? '3 2' : undefined}
              />
              {right - left > state.length * 7 + 8 && (
                <text x={left + 5} y={baseline} fill={look.text} fontWeight={600}>
                  {state}
                  {uncertain && '?'}
                </text>
              )}
            </g>
          )
        );
      })}
    </g>
  );
}
