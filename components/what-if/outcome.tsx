import { useCallback, type ReactNode } from 'react';
import type { WhatIfFigures } from '@/lib/analysis/what-if/figures';
import type { WhatIfSettings } from '@/lib/analysis/what-if/replay';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { Comparison } from './comparison';
import { useRanking } from './ranking';

interface OutcomeProps {
  id: string;
  /** The settings that gave `figures`. */
  settings: WhatIfSettings;
  figures: WhatIfFigures;
  isStale: boolean;
  children: ReactNode;
}

/** The controls take several more replays, so they follow the figures once a slider has come to rest. */
export function Outcome({ id, settings, figures, isStale, children }: OutcomeProps): ReactNode {
  const { value: controls, isPending } = useLoaded(
    useCallback(() => callEngine('whatIfControls', id, settings), [id, settings]),
  );
  const ranking = useRanking(id, settings);
  return (
    <Comparison
      ranking={ranking}
      figures={{ ...figures, controls }}
      isStale={isStale}
      areControlsStale={isStale || isPending}
    >
      {children}
    </Comparison>
  );
}
