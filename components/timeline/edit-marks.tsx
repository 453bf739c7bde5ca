import { editChange } from '@/lib/analysis/edit-change';
import type { PlacedEdit } from '@/lib/core/session/thread';
import { formatTokens } from '@/lib/core/text/format';
import { editVerb } from '../workbench/wording';
import { isSnapped } from './columns';
import { stepCentre, thinned } from './frame';
import { beside, boxOf, type Place } from './labels';
import { markProps } from './marks';
import type { Annotation, Drawn } from './tick-row';
import styles from './timeline.module.css';
import { barTop, tallestBarTop, type AreaProps } from './window-area';

const MOST_NAMED = 4;
const MOST_NAMED_DROPS = 10;
const SHORTEST_DROP = 16;
const LOW_DROP = 28;

const stepOf = ({ step }: PlacedEdit): number => step;
const colourOf = ({ edit }: PlacedEdit): string => (edit.move === 'truncate' ? 'var(--bad)' : 'var(--edit)');

const annotationOf = (placed: PlacedEdit, height: number, draw: () => Drawn): Annotation => ({
  step: placed.step,
  mark: { type: 'edit', index: placed.index },
  colour: colourOf(placed),
  height,
  draw,
});

export function smallEditMarks(props: AreaProps): Annotation[] {
  return thinned(props.frame, props.data.smallEdits, stepOf, 9).map((placed) =>
    annotationOf(placed, 3, () => drawSmallEdit(props, placed)),
  );
}

export function compactionMarks(props: AreaProps): Annotation[] {
  const shown = thinned(props.frame, props.data.compactions, stepOf, 6);
  const areNamed = !props.frame.isNarrow && shown.length <= MOST_NAMED_DROPS;
  return shown.map((placed) => annotationOf(placed, 8, () => drawCompaction(props, placed, areNamed)));
}

/** To either side of a step's mark, raised clear of the bars there and of the budget's line. */
function placesOverBars(props: AreaProps, step: number, text: string): Place[] {
  const { frame, data } = props;
  const budgetY = frame.y(data.budget);
  return beside(stepCentre(frame, step), barTop(props, step), 8).map((place) => {
    const y = Math.min(place.y, tallestBarTop(props, boxOf(text, place)));
    const { top, bottom } = boxOf(text, { ...place, y });
    return { ...place, y: top < budgetY && budgetY < bottom ? budgetY - 4 : y };
  });
}

function drawSmallEdit(props: AreaProps, placed: PlacedEdit): Drawn {
  const { frame, data } = props;
  const { index, step, tokensBefore, tokensAfter } = placed;
  const [x, y] = [stepCentre(frame, step), barTop(props, step)];
  // Names help where there are few of these edits, and would only clutter where there are many.
  const isNamed =
    !frame.isNarrow &&
    !isSnapped(frame) &&
    data.smallEdits.length <= MOST_NAMED &&
    tokensAfter < tokensBefore &&
    data.compactions.every((other) => other.step !== step);
  const text = `${editVerb(placed)} ${formatTokens(tokensAfter - tokensBefore)}`;
  return {
    box: { left: x - 2, right: x + 2, top: y - 6, bottom: y },
    label: isNamed
      ? {
          text,
          colour: colourOf(placed),
          isBold: true,
          places: placesOverBars(props, step, text),
          mark: { type: 'edit', index },
        }
      : undefined,
    shape: (
      <g {...markProps({ type: 'edit', index })} transform={`translate(${x} ${y})`} fill={colourOf(placed)}>
        <circle r={1} cy={-3} className={styles.target} />
        <path d="M0 0l4-6h-8z" />
      </g>
    ),
  };
}

function drawCompaction(props: AreaProps, placed: PlacedEdit, isNamed: boolean): Drawn {
  const { frame, data } = props;
  const { size } = data.steps[placed.step - 1];
  const { before, after } = editChange(placed, data.steps);
  const drop = before - after;
  const bottom = frame.y(size);
  const top = Math.min(frame.y(size + drop), bottom - SHORTEST_DROP);
  const [x, width] = [stepCentre(frame, placed.step), Math.max(frame.stepWidth - 1, 8)];
  const above = beside(x, top - 5, -4);
  const [right, left] = beside(x, (top + bottom) / 2, width / 2 + 5);
  // A short drop is labelled above by preference, since a label beside it would cover the neighbouring bars.
  const places: Place[] = bottom - top < LOW_DROP ? [...above, right, left] : [right, ...above, left];
  const text = drop > 0 ? `${editVerb(placed)} ${formatTokens(-drop)}` : editVerb(placed);
  return {
    box: { left: x - 2, right: x + 2, top, bottom },
    label: isNamed
      ? { text, colour: 'var(--edit)', isBold: true, places, mark: { type: 'edit', index: placed.index } }
      : undefined,
    shape: (
      <g {...markProps({ type: 'edit', index: placed.index })} transform={`translate(${x} ${top})`}>
        <rect x={-width / 2} width={width} height={bottom - top} fill="var(--edit)" fillOpacity={0.13} />
        <path
          d={`M0 4V${bottom - top - 3}m-4-5l4 5l4-5`}
          fill="none"
          stroke="var(--edit)"
          strokeWidth={1.5}
        />
      </g>
    ),
  };
}
