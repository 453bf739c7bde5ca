import { useMemo, type ComponentProps, type RefObject } from 'react';
import type { VirtualizerHandle } from 'virtua';

/** A row to keep in view, or the end of the list. The rows from `leadIn` on show above it, as far as there is room. */
export type Place = { index: number; align: 'start' | 'nearest'; leadIn?: number } | 'end';

/** A scroll that comes this soon after one of ours is its result, and not the user's doing. */
const OWN_SCROLL_MS = 250;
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

function placeKeeper(list: RefObject<VirtualizerHandle | null>, isFollowing: () => boolean): PlaceKeeper {
  let held: Place | undefined;
  let movedAt = -Infinity;

  function move(): void {
    if (!held || !list.current) return;
    movedAt = performance.now();
    const { scrollToIndex, getItemOffset, viewportSize } = list.current;
    if (held === 'end') return scrollToIndex(Infinity, { align: 'end' });
    const { index, align, leadIn = index } = held;
    const above = Math.min(getItemOffset(index) - getItemOffset(leadIn), viewportSize * MOST_LEAD_IN);
    scrollToIndex(index, { align, offset: -above });
  }
  const release = (): void => (held = undefined);
  const releaseRow = (): void => void (held !== 'end' && release());
  function onScroll(): void {
    if (!list.current || (held && performance.now() - movedAt < OWN_SCROLL_MS)) return;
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
    onScroll,
    listeners: {
      onWheel: ({ deltaY }) => (deltaY < 0 ? release() : releaseRow()),
      onTouchMove: release,
      onTouchEnd: onScroll,
      // The element itself is the target of a press on its scroll bar.
      onPointerDown: ({ target, currentTarget }) => (target === currentTarget ? release() : releaseRow()),
    },
  };
}

/**
 * Holds a list at a place until the user scrolls. One jump is not enough: rows are measured only once they are drawn,
 * and grow when their texts arrive. A user who scrolls to the end is held there.
 */
export const usePlaceKeeper = (
  list: RefObject<VirtualizerHandle | null>,
  isFollowing: () => boolean,
): PlaceKeeper => useMemo(() => placeKeeper(list, isFollowing), [list, isFollowing]);
