import type { ReactNode } from 'react';
import { describeChange, editChange } from '@/lib/analysis/edit-change';
import { describeUse } from '@/lib/analysis/handle-use';
import type { OpenSession } from '@/lib/state/open-session';
import { useSearchStore } from '@/lib/state/search-store';
import { useViewStore } from '@/lib/state/view-store';
import { useWhatIfShown } from '@/lib/state/what-if';
import { formatCompact, formatInteger, plural } from '@/lib/core/text/format';
import { blockTitle, cacheSentence, editTitle, sizeBasis, traceSentence } from '../workbench/wording';
import { Breakdown } from './breakdown';
import { FLAG_NAMES } from './flags';
import type { Frame } from './frame';
import type { Mark } from './marks';
import styles from './timeline.module.css';

export interface Hover {
  x: number;
  y: number;
  step: number;
  mark?: Mark;
}

interface TooltipProps {
  hover: Hover;
  frame: Frame;
  open: OpenSession;
  /** Set outside the workbench, where marks cannot be opened and the current what-if is of another session. */
  standsAlone?: boolean;
}

export function Tooltip({ hover, frame, open, standsAlone = false }: TooltipProps): ReactNode {
  const side = hover.x > frame.width / 2 ? { right: frame.width - hover.x + 14 } : { left: hover.x + 14 };
  return (
    <div role="tooltip" className={styles.tooltip} style={{ ...side, top: Math.max(0, hover.y - 24) }}>
      {hover.mark ? markTip(hover.mark, open, standsAlone) : stepTip(hover.step, open, standsAlone)}
    </div>
  );
}

const tip = (title: string, ...lines: string[]): ReactNode => (
  <>
    <strong>{title}</strong>
    {lines.map((line) => (
      <p key={line}>{line}</p>
    ))}
  </>
);

function stepTip(step: number, open: OpenSession, standsAlone: boolean): ReactNode {
  const figures = open.figures[step - 1];
  const replayed = useWhatIfShown.getState().figures?.sizes[open.thread.id]?.replayed[step - 1];
  return (
    figures && (
      <>
        {tip(`Step ${step}: ${formatInteger(figures.size)} tokens, ${sizeBasis(figures)}`)}
        <Breakdown figures={figures} />
        <p>{cacheSentence(figures, open.totals.basis)}</p>
        {replayed !== undefined && !standsAlone && (
          <strong>In the what-if: about {formatInteger(replayed)} tokens</strong>
        )}
      </>
    )
  );
}

function markTip(mark: Mark, { session, thread, figures }: OpenSession, standsAlone: boolean): ReactNode {
  switch (mark.type) {
    case 'flag': {
      const { kind, step, text } = mark.flag;
      return tip(kind === 'note' ? `Note at step ${step}` : FLAG_NAMES[kind], text);
    }
    case 'handle': {
      const placed = session.handles.get(mark.name);
      if (!placed) return null;
      const { handle, step, expired } = placed;
      const size =
        handle.content.type === 'missing'
          ? 'Its text is not available. It was'
          : `${formatCompact(handle.tokens)} tokens,`;
      return tip(
        `${handle.name} ${handle.title}`,
        `${size} stored outside from step ${step}. It was ${describeUse(placed)}.`,
        ...(expired ? [`Expired before step ${expired.step}. ${expired.why}`] : []),
      );
    }
    case 'block': {
      const placed = session.blocks.get(mark.id);
      return (
        placed &&
        tip(blockTitle(placed.block), `${formatCompact(placed.block.tokens)} tokens, at step ${placed.from}.`)
      );
    }
    case 'edit': {
      const placed = thread.edits[mark.index];
      if (!placed) return null;
      const change = describeChange(editChange(placed, figures));
      return tip(editTitle(placed), `${change}, before step ${placed.step}.`, placed.edit.why);
    }
    case 'trace': {
      const range = useSearchStore.getState().trace?.[mark.index];
      // In a what-if, the edit belongs to a log that the page does not hold.
      const cause =
        range?.edit && !useViewStore.getState().whatIf ? thread.edits[range.edit.index] : undefined;
      return range && tip(traceSentence(range), ...(cause ? [`${editTitle(cause)}. ${cause.edit.why}`] : []));
    }
    case 'thread': {
      const { title, steps } = session.thread(mark.id);
      return tip(
        `Sub-agent: ${title}`,
        `${plural(steps.length, 'step')}.${standsAlone ? '' : ' Open it to see its timeline.'}`,
      );
    }
  }
}
