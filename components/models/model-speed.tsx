import type { ReactNode } from 'react';
import { formatRate, speedOf } from '@/lib/core/session/speed';
import type { OpenSession } from '@/lib/state/open-session';

/** Shown only for a model whose runtime reports its times. */
export function ModelSpeed({ open }: { open: OpenSession }): ReactNode {
  const speed = speedOf(open.thread.steps);
  if (!speed) return null;
  return (
    <p className="muted">
      The model read {formatRate(speed.reading)}, and wrote {formatRate(speed.writing)}.
    </p>
  );
}
