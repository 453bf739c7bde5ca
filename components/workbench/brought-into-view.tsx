import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { useViewStore } from '@/lib/state/view-store';
import { useWindowEvent } from '../ui/hooks';

/** A finger that moves further than this, in pixels, is dragging the playhead and not tapping. */
const TAP_REACH = 10;

/**
 * On a narrow screen the panes are below the chart, so the page scrolls to them when something opens there. The chart
 * acts as soon as it is pressed, so this waits for the finger to lift, and does nothing after a drag.
 */
export function BroughtIntoView({ isOff, children }: { isOff?: boolean; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const press = useRef<{ x: number; hasOpened?: boolean }>(undefined);
  // In a later frame, or the tap's click would land on whatever has come under the finger.
  const scroll = (): void =>
    void requestAnimationFrame(() => element.current?.scrollIntoView({ block: 'nearest' }));

  useWindowEvent('pointerdown', ({ clientX }) => (press.current = { x: clientX }), { capture: true });
  useWindowEvent('pointercancel', () => (press.current = undefined));
  useWindowEvent(
    'pointerup',
    ({ clientX }) => {
      if (press.current?.hasOpened && Math.abs(clientX - press.current.x) <= TAP_REACH) scroll();
      press.current = undefined;
    },
    { capture: true },
  );
  const onOpen = useEffectEvent(() => (press.current ? void (press.current.hasOpened = true) : scroll()));
  useEffect(() => {
    if (isOff) return;
    // A link, or a quick tap, may have opened something before the panes were drawn.
    if (useViewStore.getState().selection) onOpen();
    return useViewStore.subscribe(({ selection, whatIf }, before) => {
      if ((selection && selection !== before.selection) || (whatIf && !before.whatIf)) onOpen();
    });
  }, [isOff]);
  return (
    <div ref={element} style={{ minHeight: 'calc(100dvh - 24px)' }}>
      {children}
    </div>
  );
}
