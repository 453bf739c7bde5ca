import { scaleLinear, scaleLog } from 'd3-scale';
import { memo, type ReactNode } from 'react';
import { formatPercent, formatUsd } from '@/lib/core/text/format';
import { clip } from '@/lib/core/text/strings';
import { marksOf, nearestOn, placeLabels, type Mark, type NamedScore } from './scatter-layout';
import styles from './scatter.module.css';

const MARGIN = { left: 52, right: 16, top: 8, bottom: 44 };
const RATES = [0, 0.25, 0.5, 0.75, 1];
const LONGEST_LABEL = 26;
/** Costs that span more than this factor get a logarithmic axis. */
const WIDEST_LINEAR_SPAN = 3;

const labelOf = ({ name, members }: Mark): string =>
  clip(name, LONGEST_LABEL) + (members.length > 1 ? ` and ${members.length - 1} more` : '');

function describe({ members, passRate }: Mark): string {
  const costs = new Set([members[0], members.at(-1)!].map(({ costUsd }) => formatUsd(costUsd)));
  const names = members.map(({ name }) => name).join(' · ');
  return `${names}: ${formatPercent(passRate)} passed, ${[...costs].join(' to ')} a run`;
}

let ruler: CanvasRenderingContext2D | undefined;

function widthOf(label: string): number {
  ruler ??= document.createElement('canvas').getContext('2d')!;
  ruler.font = `600 11.5px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(label).width;
}

function costAxis(costs: number[], range: number[]) {
  const [least, most] = [Math.min(...costs), Math.max(...costs)];
  const count = Math.max(2, (range[1] - range[0]) / 110);
  if (least === 0 || most / least <= WIDEST_LINEAR_SPAN) {
    const x = scaleLinear([0, most * 1.12 || 1], range);
    return { x, ticks: x.ticks(count), isLog: false };
  }
  const x = scaleLog([least / 1.25, most * 1.25], range);
  const perDecade = count / Math.log10(most / least);
  const leading = perDecade > 6 ? /^[12357]e/ : perDecade > 2 ? /^[125]e/ : /^[13]e/;
  return { x, ticks: x.ticks().filter((tick) => leading.test(tick.toExponential(0))), isLog: true };
}

export const Scatter = memo(function Scatter({
  points,
  width,
}: {
  points: NamedScore[];
  width: number;
}): ReactNode {
  const right = width - MARGIN.right;
  const { x, ticks, isLog } = costAxis(
    points.map(({ costUsd }) => costUsd),
    [MARGIN.left, right],
  );
  const groups = marksOf(points, x);
  // Labels need room: more where there are many, or the plot is narrow.
  const height = Math.round(Math.min(720, 290 + (groups.length * 4500) / Math.max(width, 300)));
  const bottom = height - MARGIN.bottom;
  const y = scaleLinear([0, 1], [bottom - 16, MARGIN.top + 30]);
  const marks = groups
    .map((point) => ({
      ...point,
      x: x(point.costUsd),
      y: y(point.passRate),
      labelWidth: widthOf(labelOf(point)) + 6,
    }))
    .sort((a, b) => Number(b.isUnbeaten) - Number(a.isUnbeaten) || a.x - b.x);
  const labels = placeLabels(marks, {
    x: MARGIN.left,
    y: MARGIN.top,
    width: right - MARGIN.left,
    height: bottom - MARGIN.top,
  });
  const frontier = marks.filter(({ isUnbeaten }) => isUnbeaten);

  const plot = (
    <svg
      className={styles.plot}
      width={width}
      height={height}
      role="list"
      aria-label="Policies by cost and pass rate"
    >
      <g className={styles.axes} aria-hidden>
        {RATES.map((rate) => (
          <g key={rate} transform={`translate(0 ${y(rate)})`}>
            <line x1={MARGIN.left} x2={right} />
            <text x={MARGIN.left - 8} dy={4} textAnchor="end">
              {formatPercent(rate)}
            </text>
          </g>
        ))}
        {ticks.map((tick) => (
          <g key={tick} transform={`translate(${x(tick)} 0)`}>
            <line y1={y(1)} y2={bottom} />
            <text y={bottom + 14} textAnchor="middle">
              ${tick >= 0.01 && Number(tick.toFixed(2)) === tick ? tick.toFixed(2) : tick}
            </text>
          </g>
        ))}
        <text x={(MARGIN.left + right) / 2} y={height - 10} textAnchor="middle">
          Average cost of a run{isLog && ', on a logarithmic scale'}
        </text>
        <polyline
          className={styles.frontier}
          points={frontier.map((mark) => `${mark.x},${mark.y}`).join(' ')}
        />
        {marks.map((mark, index) => {
          const end = labels[index] ? nearestOn(labels[index], mark) : mark;
          return (
            <line key={mark.policy} className={styles.leader} x1={mark.x} y1={mark.y} x2={end.x} y2={end.y} />
          );
        })}
      </g>
      {marks
        .map((mark, index) => (
          <g
            key={mark.policy}
            className={styles.mark}
            role="listitem"
            data-unbeaten={mark.isUnbeaten || undefined}
          >
            <title>{`${describe(mark)}${mark.isUnbeaten ? ', unbeaten' : ''}`}</title>
            <circle cx={mark.x} cy={mark.y} r={4.5} />
            {labels[index] && (
              <text x={labels[index].x + 3} y={labels[index].y + 11}>
                {labelOf(mark)}
              </text>
            )}
          </g>
        ))
        .reverse()}
    </svg>
  );
  return (
    <>
      {plot}
      {groups
        .filter(({ members }) => members.length > 1)
        .map((mark) => (
          <p key={mark.policy} className={styles.shared}>
            <b>{labelOf(mark)}</b> stands for {describe(mark)}.
          </p>
        ))}
    </>
  );
});
