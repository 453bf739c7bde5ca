import { TriangleAlert } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { hasNoModelCalls } from '@/lib/core/session/other-agents';
import { refreshFindings, useFindings } from '@/lib/state/findings-store';
import type { OpenSession } from '@/lib/state/open-session';
import { useSessionStore } from '@/lib/state/session-store';
import { select, useViewStore } from '@/lib/state/view-store';
import { changeWhatIf, closeWhatIf } from '@/lib/state/what-if';
import { plural } from '@/lib/core/text/format';
import { Button } from '../ui/controls';
import { useIsShown } from './concealed';
import { useIsNarrow } from './pane-row';

export function AnalysisButtons({ open: { session } }: { open: OpenSession }): ReactNode {
  const isRunning = useSessionStore((state) => state.activity === 'running');
  const revision = useSessionStore((state) => state.revision);
  const stored = useSessionStore((state) => state.stored);
  const hasWhatIf = useViewStore((state) => !!state.whatIf);
  const count = useFindings((state) => state.findings?.length);
  // A new label must not move its neighbours, except where there is no room to spare.
  const steady = useIsNarrow() ? undefined : { minWidth: 104 };
  const hasActions = useIsShown('actions');
  useEffect(refreshFindings, [revision, isRunning, stored]);
  if (hasNoModelCalls(session)) return null;
  function showFindings(): void {
    closeWhatIf();
    select({ type: 'findings' });
  }
  return (
    <>
      <Button looks={count ? ['warn'] : []} disabled={isRunning} style={steady} onClick={showFindings}>
        {!!count && <TriangleAlert />}
        {count === undefined ? 'Findings' : count ? plural(count, 'finding') : 'No warnings'}
      </Button>
      {hasActions && session.start.origin.type !== 'replay' && (
        <Button
          looks={['primary']}
          disabled={isRunning}
          style={steady}
          onClick={() => (hasWhatIf ? closeWhatIf() : changeWhatIf({}))}
        >
          {hasWhatIf ? 'Close what-if' : 'What if…'}
        </Button>
      )}
    </>
  );
}
