import { useMemo, type ComponentProps, type RefObject } from 'react';
import type { VirtualizerHandle } from 'virtua';

/** A row to keep in view, or the end of the list. The rows from `leadIn` on show above it, as far as there is room. */
export type Place = { index: number; align: 'start' | 'nearest'; leadIn?: number } | 'end';

const AT_END_PIXELS = 3;
const MOST_LEAD_IN = 0.4;

export interface PlaceKeeper {
  goTo(place: Place): void;
  /** Call when rows are added or change their size. */
  restore(): void;
  release(): void;
  onScroll(): void;
  /** For the scrolling element. */
  listeners: ComponentProps<'div'>;
}

type List = RefObject<VirtualizerHandle | null>;
type Scroller = RefObject<HTMLElement | null>;

function offsetOf(place: Place, list: VirtualizerHandle, scroller: HTMLElement): number {
  if (place === 'end') return scroller.scrollHeight;
  const { index, align, leadIn = index } = place;
  const top = list.getItemOffset(index);
  if (align === 'start') return Math.max(list.getItemOffset(leadIn), top - list.viewportSize * MOST_LEAD_IN);
  return Math.min(top, Math.max(scroller.scrollTop, top + list.getItemSize(index) - list.viewportSize));
}

function placeKeeper(list: List, scroller: Scroller, isFollowing: () => boolean): PlaceKeeper {
  let held: Place | undefined;
  /** Where we last put the list. A scroll that ends there is not the user's doing. */
  let ownOffset: number | undefined;

  function move(): void {
    if (!held || !list.current || !scroller.current) return;
    // The list's own scrollToIndex repeats itself as rows are measured, which pulls back a user who scrolls away.
    scroller.current.scrollTop = offsetOf(held, list.current, scroller.current);
    ownOffset = scroller.current.scrollTop;
  }
  const release = (): void => (held = undefined);
  const releaseRow = (): void => void (held !== 'end' && release());
  function onUserScroll(): void {
    if (!list.current) return;
    ownOffset = undefined;
    const { scrollOffset, scrollSize, viewportSize } = list.current;
    held = scrollOffset + viewportSize >= scrollSize - AT_END_PIXELS ? 'end' : undefined;
  }
  return {
    goTo(place) {
      held = place;
      move();
    },
    // At a step that the user has picked, the list must not run on to what the agent adds.
    restore: () => void ((held !== 'end' || isFollowing()) && move()),
    release,
    onScroll: () => void (scroller.current?.scrollTop !== ownOffset && onUserScroll()),
    listeners: {
      onWheel: ({ deltaY }) => (deltaY < 0 ? release() : releaseRow()),
      onTouchMove: release,
      onTouchEnd: onUserScroll,
      // The element itself is the target of a press on its scroll bar.
      onPointerDown: ({ target, currentTarget }) => (target === currentTarget ? release() : releaseRow()),
    },
  };
}

/**
 * Holds a list at a place until the user scrolls. One jump is not enough: rows are measured only once they are drawn,
 * and grow when their texts arrive. A user who scrolls to the end is held there.
 */
export const usePlaceKeeper = (list: List, scroller: Scroller, isFollowing: () => boolean): PlaceKeeper =>
  useMemo(() => placeKeeper(list, scroller, isFollowing), [list, scroller, isFollowing]);
