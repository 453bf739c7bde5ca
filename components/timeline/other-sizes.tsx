import { useMemo, type ReactNode } from 'react';
import { formatTokens } from '@/lib/core/text/format';
import { useWhatIfShown } from '@/lib/state/what-if';
import type { OpenSession } from '@/lib/state/open-session';
import { isSnapped, sizesPaths } from './columns';
import type { Frame } from './frame';
import styles from './timeline.module.css';

/** A what-if drawn over its original or, in a saved what-if, the original drawn over it. */
export function OtherSizes({ frame, open }: { frame: Frame; open: OpenSession }): ReactNode {
  const { figures, settings } = useWhatIfShown();
  const { left, right, top, waterline } = frame;
  const sizes = figures
    ? figures.sizes[open.thread.id]?.replayed
    : open.comparison?.sizes[open.thread.id]?.recorded;
  const thickness = figures ? 2 : 1.4;
  const paths = useMemo(() => sizes && sizesPaths(frame, sizes, thickness), [frame, sizes, thickness]);
  if (!paths?.line) return null;
  const budget = settings?.budget !== open.session.budget.tokens ? settings?.budget : undefined;
  return (
    <g pointerEvents="none" data-kind={figures ? 'what-if' : 'original'}>
      <g clipPath="url(#plot)" shapeRendering={isSnapped(frame) ? 'crispEdges' : undefined}>
        {figures && (
          <rect
            x={left}
            y={top}
            width={right - left}
            height={waterline - top}
            fill="var(--surface)"
            fillOpacity={0.6}
          />
        )}
        {figures && <path d={paths.area} fill="var(--accent)" fillOpacity={0.09} />}
        <path d={paths.line} fill={figures ? 'var(--accent)' : 'var(--muted)'} />
      </g>
      {budget !== undefined && budget <= frame.ceiling && (
        <g transform={`translate(0 ${frame.y(budget)})`}>
          <line x1={left} x2={right} stroke="var(--accent)" strokeDasharray="6 3" />
          <text x={left + 4} y={-4} fill="var(--accent)" className={styles.note}>
            what-if context limit: {formatTokens(budget)}
          </text>
        </g>
      )}
    </g>
  );
}
