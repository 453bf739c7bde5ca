import { memo, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { hasNoModelCalls } from '@/lib/core/session/other-agents';
import { useViewStore } from '@/lib/state/view-store';
import { Timeline } from '../timeline/timeline';
import { Deferred } from '../ui/deferred';
import { lazyPart } from '../ui/lazy';
import { BroughtIntoView } from './brought-into-view';
import { useIsNarrow } from './pane-row';
import { SessionPanes, type PanesProps } from './session-panes';
import styles from './workbench.module.css';

const WhatIfPanes = lazyPart(async () => (await import('../what-if/what-if-panes')).WhatIfPanes);

/** The timeline, above the session's panes or a what-if's. Memoised, as each new address renders the page again. */
export const Panes = memo(function Panes({ open, front, leaveOut, isGuided }: PanesProps): ReactNode {
  const whatIf = useViewStore((state) => state.whatIf);
  const timeline = <Timeline open={open} />;
  const panes =
    whatIf && open.session.start.origin.type !== 'replay' ? (
      <WhatIfPanes open={open} whatIf={whatIf} />
    ) : (
      <SessionPanes open={open} front={front} leaveOut={leaveOut} />
    );
  const isNarrow = useIsNarrow();
  if (hasNoModelCalls(open.session)) {
    const two = <SessionPanes open={open} front={front} leaveOut="Window" />;
    return isNarrow ? two : <div className={styles.panes}>{two}</div>;
  }
  // A transcript has few offloaded results to draw, so its chart can leave more room for reading.
  const isImport = open.session.start.origin.type === 'import';
  if (isNarrow) {
    return (
      <>
        <div style={{ height: isImport ? 420 : 530 }}>{timeline}</div>
        <BroughtIntoView isOff={isGuided}>{panes}</BroughtIntoView>
      </>
    );
  }
  return (
    <Group orientation="vertical" className={styles.panes}>
      <Panel defaultSize={isImport ? 296 : '54%'} minSize={276}>
        {timeline}
      </Panel>
      <Separator className={styles.divider} aria-label="Resize: Timeline" />
      <Panel minSize={160}>
        <Deferred frames={1}>{panes}</Deferred>
      </Panel>
    </Group>
  );
});
