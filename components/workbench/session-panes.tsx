import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { hasNoModelCalls } from '@/lib/core/session/other-agents';
import { useFindings } from '@/lib/state/findings-store';
import type { Selection } from '@/lib/state/location';
import {
  closePane,
  resetPanes,
  showPane,
  startsWithOverview,
  useOpenPanes,
  type SidePane,
} from '@/lib/state/open-panes';
import type { OpenSession } from '@/lib/state/open-session';
import { useSearchStore } from '@/lib/state/search-store';
import { useViewStore } from '@/lib/state/view-store';
import { Conversation } from '../conversation/conversation';
import { SearchResults } from '../conversation/search-results';
import { troubleAt } from '../conversation/trouble';
import { Inspector } from '../inspector/inspector';
import { Button } from '../ui/controls';
import { keepFocusNear } from '../ui/keep-focus';
import { TabbedPane } from '../ui/pane';
import { HeaviestBlocks, ToolTotals } from '../window/weights';
import { WindowBlocks } from '../window/window-blocks';
import { PaneRow, useIsNarrow } from './pane-row';
import { useBringIntoView } from './use-bring-into-view';
import styles from './workbench.module.css';

const HINTS: Record<SidePane, string> = {
  Window: 'What the model saw at this step',
  Inspector: 'The overview, or details of what you click',
};

export interface PanesProps {
  open: OpenSession;
  /** Passing a new object here opens that pane. */
  front?: { pane: string };
  /** For a page that has room for only two panes, or a session that has no window. */
  leaveOut?: 'Transcript' | 'Window';
}

/** Where trouble begins is for reading. Anything else that is selected opens in the inspector. */
function paneFor(selection: Selection, step: number, thread: string): 'Transcript' | 'Inspector' | undefined {
  const place =
    selection.type === 'block' && !selection.line ? [selection.id] : selection.type === 'step' && step;
  if (place && troubleAt(useFindings.getState().findings, thread, place)) return 'Transcript';
  // Someone who has closed the inspector clicks on the chart to read on from there.
  return selection.type === 'step' && useOpenPanes.getState().Inspector === false ? undefined : 'Inspector';
}

/** The conversation, and beside it whichever of the search's results, the window and the inspector are open. */
export function SessionPanes({ open, front, leaveOut }: PanesProps): ReactNode {
  const isSearching = useSearchStore((state) => state.query !== '');
  const hasSelection = useViewStore((state) => !!state.selection);
  const chosen = useOpenPanes();
  const isNarrow = useIsNarrow();
  const element = useRef<HTMLDivElement>(null);
  const bringIntoView = useBringIntoView(element);

  const onSelect = useEffectEvent((selection: Selection | undefined, step: number) => {
    keepFocusNear(document.activeElement);
    const pane =
      selection && paneFor(selection, step, useViewStore.getState().thread ?? open.session.main.id);
    if (pane) showPane(pane);
    // A lesson scrolls to the pane that it is about.
    if (pane && isNarrow && !front) bringIntoView();
  });
  useEffect(() => {
    if (useViewStore.getState().selection) showPane('Inspector');
    const stops = [
      useViewStore.subscribe(
        (now, before) => now.selection !== before.selection && onSelect(now.selection, now.step),
      ),
      useSearchStore.subscribe(
        (now, before) => now.query !== before.query && now.query && showPane('Search'),
      ),
      resetPanes,
    ];
    return () => stops.forEach((stop) => stop());
  }, []);
  useEffect(() => {
    if (front && front.pane !== 'Timeline') showPane(front.pane);
  }, [front]);

  const hasOverview = startsWithOverview(open.session) || hasNoModelCalls(open.session);
  const isOpen = { Window: !!chosen.Window, Inspector: chosen.Inspector ?? hasOverview };
  const sides = (Object.keys(HINTS) as SidePane[]).filter((name) => name !== leaveOut);
  const switches = sides.map((name) => (
    <Button
      key={name}
      looks={['quiet']}
      title={HINTS[name]}
      aria-pressed={isOpen[name]}
      onClick={() => (isOpen[name] ? closePane(name) : showPane(name))}
    >
      {name}
    </Button>
  ));
  const panes: Record<string, ReactNode> = {};
  if (leaveOut !== 'Transcript')
    panes.Transcript = <Conversation open={open} actions={!isNarrow && switches} />;
  if (isSearching) panes.Search = <SearchResults open={open} />;
  else if (leaveOut !== 'Window' && (isNarrow || isOpen.Window || leaveOut))
    panes.Window = <WindowPane open={open} />;
  if (isNarrow || isOpen.Inspector || leaveOut === 'Transcript') panes.Inspector = <Inspector open={open} />;

  const first = hasOverview || hasSelection ? 'Inspector' : 'Transcript';
  const shown = chosen.front && chosen.front in panes ? chosen.front : first;
  const isFull = Object.keys(panes).length > 2;
  const sizes = Object.keys(panes).map((name, index) =>
    index === 0 ? undefined : name === 'Inspector' ? (isFull ? 35 : 41) : isFull ? 25 : 30,
  );
  return (
    <div ref={element} className={styles.paneRow}>
      <PaneRow tab={[shown, (name) => useOpenPanes.setState({ front: name })]} sizes={sizes} panes={panes} />
    </div>
  );
}

function WindowPane({ open }: { open: OpenSession }): ReactNode {
  return (
    <TabbedPane
      name="Window"
      tabs={[
        { name: 'This step', content: <WindowBlocks open={open} /> },
        { name: 'Heaviest', content: <HeaviestBlocks open={open} /> },
        { name: 'By tool', content: <ToolTotals open={open} /> },
      ]}
    />
  );
}
