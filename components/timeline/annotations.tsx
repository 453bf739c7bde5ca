import { Fragment, type ReactNode } from 'react';
import { compactionMarks, smallEditMarks } from './edit-marks';
import { thinned } from './frame';
import { boxOf, placeLabels, type Label } from './labels';
import { labelProps } from './marks';
import { noteMarks, subAgentMarks } from './thread-marks';
import { TickRow, isCrowded, TICK_GAP } from './tick-row';
import styles from './timeline.module.css';
import { tallestBarTop, topNotes, type AreaProps } from './window-area';

const TICK_ROW_RISE = 7;

function clearOfBarsFirst(props: AreaProps, label: Label): Label {
  const clear = label.places.filter((place) => place.y <= tallestBarTop(props, boxOf(label.text, place)));
  return { ...label, places: [...new Set([...clear, ...label.places])] };
}

/** The marks and words above the bars, laid out together so that no label covers another. */
export function Annotations(props: AreaProps): ReactNode {
  const { frame, data } = props;
  const kinds = [compactionMarks, subAgentMarks, noteMarks, smallEditMarks].map((marksOf) => marksOf(props));
  const drawn = kinds.map((marks) => (isCrowded(marks) ? [] : marks.map((mark) => mark.draw())));
  const ticks = kinds
    .filter(isCrowded)
    .flatMap((marks) => thinned(frame, marks, ({ step }) => step, TICK_GAP));
  const tallest = ticks.reduce((most, { step }) => Math.max(most, data.steps[step - 2]?.size ?? 0), 0);
  const labels = placeLabels(
    frame,
    [
      ...topNotes(props),
      ...drawn.flat().flatMap(({ label }) => (label ? clearOfBarsFirst(props, label) : [])),
    ],
    drawn.flat().map(({ box }) => box),
  );
  return (
    <>
      <TickRow frame={frame} y={Math.max(frame.top, frame.y(tallest) - TICK_ROW_RISE)} ticks={ticks} />
      {drawn.toReversed().map((marks, kind) => (
        <g key={kind}>
          {marks.map(({ shape }, index) => (
            <Fragment key={index}>{shape}</Fragment>
          ))}
        </g>
      ))}
      {/* A what-if's line follows the bars, where these stand, and would show between the words. */}
      {labels.map((label, index) => {
        if (label.mark?.type !== 'thread') return null;
        const { left, right, top, bottom } = boxOf(label.text, label);
        return (
          <rect
            key={index}
            x={left}
            y={top}
            width={right - left}
            height={bottom - top}
            rx={3}
            fill="var(--surface)"
            pointerEvents="none"
          />
        );
      })}
      <g className={styles.note} pointerEvents="none">
        {labels.map(({ text, x, y, anchor, colour, isBold, mark }, index) => (
          <text
            key={index}
            x={x}
            y={y}
            textAnchor={anchor}
            fill={colour}
            fontWeight={isBold ? 600 : undefined}
            {...(mark && labelProps(mark))}
          >
            {text}
          </text>
        ))}
      </g>
    </>
  );
}
