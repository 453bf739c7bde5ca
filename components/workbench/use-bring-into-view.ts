import { useRef, type RefObject } from 'react';
import { useWindowEvent } from '../ui/hooks';

/** A finger that moves further than this, in pixels, is dragging the playhead and not tapping. */
const TAP_REACH = 10;

/**
 * Returns a function that scrolls the page to an element. The chart acts as soon as it is pressed, so this waits for the
 * finger to lift, and does nothing if that was a drag.
 */
export function useBringIntoView(element: RefObject<HTMLElement | null>): () => void {
  const press = useRef<{ x: number; isWanted?: boolean }>(undefined);
  // In the next frame, or the tap's click would land on whatever has come under the finger.
  const scroll = (): void =>
    void requestAnimationFrame(() => element.current?.scrollIntoView({ block: 'nearest' }));
  useWindowEvent('pointerdown', ({ clientX }) => (press.current = { x: clientX }), { capture: true });
  useWindowEvent('pointercancel', () => (press.current = undefined));
  useWindowEvent('pointerup', ({ clientX }) => {
    if (press.current?.isWanted && Math.abs(clientX - press.current.x) <= TAP_REACH) scroll();
    press.current = undefined;
  });
  return () => (press.current ? void (press.current.isWanted = true) : scroll());
}
