import { startTransition, useEffect, useState, type ReactNode } from 'react';

/** Mounts its children some frames from now. The whole workbench mounting in one task would hold up the page. */
export function Deferred({ frames, children }: { frames: number; children: ReactNode }): ReactNode {
  const [waited, setWaited] = useState(0);
  const isDue = waited >= frames;
  useEffect(() => {
    if (isDue) return;
    // As a transition, so that React may pause in the middle of rendering them.
    const frame = requestAnimationFrame(() => startTransition(() => setWaited(waited + 1)));
    return () => cancelAnimationFrame(frame);
  }, [isDue, waited]);
  return isDue ? children : null;
}
