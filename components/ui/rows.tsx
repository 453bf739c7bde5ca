import { createContext, use, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import styles from './rows.module.css';
import { ROW_HEIGHT, useRowWindow } from './use-row-window';

/** Extra rows drawn past each edge: enough for scrolling, but few while the playhead redraws them every frame. */
const SPARE_ROWS = { scrolling: 8, following: 1 };

const IsTabStop = createContext(true);

interface RowListProps<Item> {
  label: string;
  items: readonly Item[];
  /** The row to keep in view. */
  focusIndex?: number;
  renderRow(item: Item): ReactNode;
}

/** Draws only the rows that can be seen. The list is one stop for Tab, and ↑ and ↓ move within it. */
export function RowList<Item>({ label, items, focusIndex = -1, renderRow }: RowListProps<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState<number>();
  const { first, end, isFollowing } = useRowWindow(scroller, items.length, focusIndex);

  function move(event: KeyboardEvent): void {
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT);
    const stride = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[event.key];
    if (!stride || focused === undefined) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(items.length - 1, focused + stride));
    const row = (): HTMLElement | null =>
      scroller.current!.querySelector(`[aria-posinset="${next + 1}"] button`);
    if (!row()) flushSync(() => setFocused(next));
    row()?.focus({ preventScroll: true });
    row()?.scrollIntoView({ block: 'nearest' });
  }
  const spare = SPARE_ROWS[isFollowing ? 'following' : 'scrolling'];
  const near = Array.from({ length: end - first + 2 * spare }, (_, offset) => first - spare + offset);
  // A row that scrolls away must stay while it has the focus.
  const drawn = [...new Set([...near, focused ?? -1])]
    .filter((index) => index >= 0 && index < items.length)
    .sort((a, b) => a - b);
  const tabStop = [focused ?? -1, focusIndex].find((wanted) => drawn.includes(wanted)) ?? first;

  return (
    <div ref={scroller} className={styles.scroller} onKeyDown={move} onBlur={() => setFocused(undefined)}>
      <ul className={styles.list} aria-label={label} style={{ height: items.length * ROW_HEIGHT }}>
        {drawn.map((index) => (
          <li
            key={index}
            style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            onFocus={() => setFocused(index)}
          >
            <IsTabStop value={index === tabStop}>{renderRow(items[index])}</IsTabStop>
          </li>
        ))}
      </ul>
    </div>
  );
}

export interface RowProps {
  lead: ReactNode;
  children: ReactNode;
  badge?: ReactNode;
  figure?: ReactNode;
  title?: string;
  tone?: 'edit' | 'bad';
  isFaded?: boolean;
  isSelected?: boolean;
  isExpanded?: boolean;
  onClick(): void;
}

export function Row(props: RowProps): ReactNode {
  return (
    <button
      type="button"
      className={styles.row}
      tabIndex={use(IsTabStop) ? 0 : -1}
      title={props.title}
      data-tone={props.tone}
      data-faded={props.isFaded || undefined}
      aria-current={props.isSelected}
      aria-expanded={props.isExpanded}
      onClick={props.onClick}
    >
      <span className={styles.lead}>{props.lead}</span>
      <span className={styles.label}>{props.children}</span>
      {props.badge}
      <span className={styles.figure}>{props.figure}</span>
    </button>
  );
}

/** "step 42", in a column wide enough for the last one. */
export function StepNumber({ step, lastStep }: { step: number; lastStep: number }): ReactNode {
  const width = `${String(lastStep).length}ch`;
  return (
    <span>
      step <span style={{ display: 'inline-block', width }}>{Math.max(1, Math.min(step, lastStep))}</span>
    </span>
  );
}
