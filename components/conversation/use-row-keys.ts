import { useState, type ComponentProps, type KeyboardEvent, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import { useWindowEvent } from '../ui/hooks';

const STRIDES: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8 };
const ROW = '[aria-posinset]';

/**
 * ↑ and ↓ move between rows, and Tab goes through one row's controls and then leaves the list. Returns the row that
 * has the focus, which must stay on the page when it scrolls away.
 */
export function useRowKeys(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  show: (index: number) => void,
): [focused: number | undefined, listeners: ComponentProps<'div'>] {
  const [focused, setFocused] = useState<number>();
  const rowAt = (index: number): HTMLElement | null =>
    scroller.current!.querySelector(`[aria-posinset="${index + 1}"]`);

  // Rows hold links and buttons of many makers, so the other rows step out of Tab's way for as long as it takes.
  useWindowEvent('keydown', ({ key }) => {
    if (key !== 'Tab' || !scroller.current) return;
    const rows = [...scroller.current.querySelectorAll<HTMLElement>(ROW)];
    const { top } = scroller.current.getBoundingClientRect();
    const inSight = rows.filter((row) => row.getBoundingClientRect().bottom > top);
    const stop =
      rows.find((row) => row.matches(':focus-within')) ??
      inSight.find((row) => row.ariaCurrent) ??
      inSight[0];
    for (const row of rows) row.inert = row !== stop;
    setTimeout(() => rows.forEach((row) => (row.inert = false)));
  });

  function onKeyDown(event: KeyboardEvent): void {
    const stride = STRIDES[event.key];
    if (!stride || focused === undefined || (event.target as Element).closest('textarea, dialog')) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(count - 1, focused + stride));
    if (!rowAt(next)) flushSync(() => setFocused(next));
    const row = rowAt(next)!;
    // The list hides a row until it has measured it, and a hidden button cannot take the focus.
    Object.assign(row, { inert: false }).style.visibility = '';
    row.querySelector<HTMLElement>('[data-head]')?.focus({ preventScroll: true });
    show(next);
  }
  return [
    focused !== undefined && focused < count ? focused : undefined,
    {
      onKeyDown,
      onFocus: ({ target }) => {
        const row = target.closest(ROW);
        if (row) setFocused(Number(row.ariaPosInSet) - 1);
      },
    },
  ];
}
