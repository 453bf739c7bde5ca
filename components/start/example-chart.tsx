import type { ReactNode } from 'react';
import { formatCompact, formatInteger } from '@/lib/core/text/format';
import run from './example-run.json';
import styles from './example.module.css';

/** Bottom to top. Each key is also the name of the timeline's colour for that layer. */
export const LAYER_NAMES: Record<keyof typeof run.layers, string> = {
  tools: 'Instructions',
  summary: 'Summary',
  assistant: 'Conversation',
  results: 'Tool results',
  pointers: 'Pointers',
  retrieved: 'Read back',
};
const LAYERS = Object.keys(LAYER_NAMES) as (keyof typeof run.layers)[];

const STEPS = run.layers.tools.length;
const [LOG] = run.stored;

// Heights are in pixels and widths in percent, so that the chart fits any width with no script and no scaled text.
const LIMIT_Y = 34;
const WATERLINE = 186;
const LANE_HEIGHT = 15;
const laneY = (lane: number): number => WATERLINE + 34 + lane * LANE_HEIGHT;
const HEIGHT = laneY(run.stored.length) - 2;

/** Step `s` lies between `x(s - 1)` and `x(s)`. */
const x = (steps: number): string => `${((100 * steps) / STEPS).toFixed(2)}%`;
const y = (tokens: number): number => Math.round(WATERLINE - (tokens / run.limit) * (WATERLINE - LIMIT_Y));
const tokensOf = (layers: typeof LAYERS, step: number): number =>
  layers.reduce((total, layer) => total + run.layers[layer][step - 1], 0);
const barTop = (step: number): number => y(tokensOf(LAYERS, step));

/** Where each numbered part of the story happens. */
const MOMENTS = [
  { step: LOG.step, at: (LIMIT_Y + barTop(LOG.step)) / 2, colour: 'bad' },
  { step: LOG.step, at: laneY(0), colour: 'pointers' },
  { step: LOG.readAt[0], at: barTop(LOG.readAt[0]) - 14, colour: 'retrieved' },
  { step: run.summaryStep, at: barTop(run.summaryStep) - 14, colour: 'edit' },
];
/** Mixed with the text's colour, so that the number on it can be read. */
export const momentColour = (index: number): string =>
  `color-mix(in srgb, var(--${MOMENTS[index].colour}) 82%, var(--text))`;

/** A still, simplified copy of the timeline, drawn from a real run's figures. */
export function ExampleChart(): ReactNode {
  return (
    <div
      className={styles.chart}
      role="img"
      aria-label={`A bar for each of ${STEPS} steps shows how much the model could see. Every bar stays under the limit, because ${run.stored.length} large texts are stored outside, and only parts of them are read back.`}
      style={{ background: `linear-gradient(transparent ${WATERLINE}px, var(--water) 0)` }}
    >
      <Labels />
      <svg height={HEIGHT} className={styles.plot}>
        <Bars />
        <TooLarge />
        <line x2="100%" y1={LIMIT_Y} y2={LIMIT_Y} stroke="var(--bad)" />
        <text x="100%" y={LIMIT_Y - 7} textAnchor="end" fill="var(--bad)">
          Context limit: {formatInteger(run.limit)} tokens
        </text>
        <text x="100%" y={barTop(STEPS) - 20} textAnchor="end" fill="var(--good)" fontWeight={600}>
          {run.passed && (
            <>
              ✓ Correct<tspan className={styles.wide}> answer</tspan>
            </>
          )}
        </text>
        <g className={styles.narrow}>
          <text x={x(LOG.step)} dx={8} y={LIMIT_Y + 18} className={styles.heading}>
            What the model sees at each step
          </text>
          <text y={HEIGHT - 12} className={styles.heading}>
            Stored outside
          </text>
        </g>
        <Lanes />
        {MOMENTS.map(({ step, at }, index) => (
          <svg key={index} x={x(step - 0.5)} y={at} className={styles.moment}>
            <circle r={10} fill={momentColour(index)} />
            <text y={4}>{index + 1}</text>
          </svg>
        ))}
      </svg>
    </div>
  );
}

function Labels(): ReactNode {
  return (
    <svg height={HEIGHT} className={styles.labels}>
      <text y={LIMIT_Y + 62} className={styles.heading}>
        What the model sees
      </text>
      <text y={LIMIT_Y + 79}>One bar for each step, in</text>
      <text y={LIMIT_Y + 94}>tokens (pieces of words)</text>
      <text y={WATERLINE + 19} className={styles.heading}>
        Stored outside
      </text>
      <text x="100%" y={WATERLINE + 19} textAnchor="end">
        tokens
      </text>
      {run.stored.map(({ title, tokens }, lane) => (
        <g key={title} transform={`translate(0 ${laneY(lane) + 4})`}>
          <text>{title}</text>
          <text x="100%" textAnchor="end">
            {formatCompact(tokens)}
          </text>
        </g>
      ))}
    </svg>
  );
}

function Bars(): ReactNode {
  return LAYERS.map((layer, index) => (
    <g key={layer} fill={`var(--${layer})`} shapeRendering="crispEdges">
      {run.layers[layer].map((tokens, before) => {
        const below = tokensOf(LAYERS.slice(0, index), before + 1);
        const top = y(below + tokens);
        return (
          tokens > 0 && <rect key={before} x={x(before)} y={top} width={x(0.94)} height={y(below) - top} />
        );
      })}
    </g>
  ));
}

/** The bar that the log would have made, which leaves the top of the chart. */
function TooLarge(): ReactNode {
  return (
    <>
      <rect
        x={x(LOG.step - 1)}
        y={12}
        width={x(0.94)}
        height={barTop(LOG.step) - 12}
        fill="var(--bad-soft)"
        stroke="var(--bad)"
        strokeDasharray="3 3"
      />
      <svg x={x(LOG.step - 0.53)}>
        <path d="M0 1l6 8h-12z" fill="var(--bad)" />
      </svg>
      <text x={x(LOG.step)} dx={6} y={LIMIT_Y - 18} fill="var(--bad)" className={styles.wide}>
        ← The whole log would be {formatInteger(LOG.tokens)} tokens
      </text>
    </>
  );
}

function Lanes(): ReactNode {
  return run.stored.map(({ title, step, readAt }, lane) => {
    const [start, level] = [x(step - 0.5), laneY(lane)];
    return (
      <g key={title} stroke="var(--pointers)" strokeLinecap="round">
        <line
          x1={start}
          x2={x(STEPS - 0.15)}
          y1={level}
          y2={level}
          strokeWidth={lane ? 3 : 7}
          opacity={0.5}
        />
        <line x1={start} x2={start} y1={WATERLINE} y2={level} strokeWidth={1.4} />
        <circle cx={start} cy={level} r={4} fill="var(--pointers)" />
        {readAt.map((read) => (
          <svg key={read} x={x(read - 0.5)} y={WATERLINE} stroke="var(--retrieved)" strokeWidth={1.5}>
            <path d={`M-9 ${level - WATERLINE}Q0 ${level - WATERLINE} 0 5M-3.5 9l3.5-5l3.5 5`} fill="none" />
            <circle cx={-9} cy={level - WATERLINE} r={3} fill="var(--surface)" />
          </svg>
        ))}
      </g>
    );
  });
}
