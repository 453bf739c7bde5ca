import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { hasNoModelCalls } from '@/lib/core/session/other-agents';
import { useFindings } from '@/lib/state/findings-store';
import type { Selection, ViewLocation } from '@/lib/state/location';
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
import { Term } from '../ui/term';
import { HeaviestBlocks, ToolTotals } from '../window/weights';
import { WindowBlocks } from '../window/window-blocks';
import { PaneRow, useIsNarrow } from './pane-row';

const HINTS: Record<SidePane, string> = {
  Window: 'What the model saw at this step',
  Inspector: 'The overview, or details of what you click',
};

export interface PanesProps {
  open: OpenSession;
  /** Passing a new object here opens that pane. */
  front?: { pane: string };
  /** In a lesson, which itself scrolls to the pane that it is about. */
  isGuided?: boolean;
  /** For a page that has room for only two panes, or a session that has no window. */
  leaveOut?: 'Transcript' | 'Window';
}

/** Every open pane follows a step, and where trouble begins is for reading. All else opens in the inspector. */
function paneFor(selection: Selection, thread: string): string | undefined {
  if (selection.type === 'step') return undefined;
  const blocks = selection.type === 'block' && !selection.line ? [selection.id] : [];
  return troubleAt(useFindings.getState().findings, thread, blocks) ? 'Transcript' : 'Inspector';
}

/** The conversation, and beside it whichever of the search's results, the window and the inspector are open. */
export function SessionPanes({ open, front, leaveOut }: PanesProps): ReactNode {
  const isSearching = useSearchStore((state) => state.query !== '');
  const chosen = useOpenPanes();
  const isNarrow = useIsNarrow();

  const onSelect = useEffectEvent(({ selection, thread = open.session.main.id }: ViewLocation) => {
    keepFocusNear(document.activeElement);
    const pane = selection && paneFor(selection, thread);
    if (pane) showPane(pane);
  });
  useEffect(() => {
    if (useViewStore.getState().selection) showPane('Inspector');
    const stops = [
      useViewStore.subscribe((now, before) => now.selection !== before.selection && onSelect(now)),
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

  const first = hasOverview ? 'Inspector' : 'Transcript';
  const shown = chosen.front && chosen.front in panes ? chosen.front : first;
  const isFull = Object.keys(panes).length > 2;
  const sizes = Object.keys(panes).map((name, index) =>
    index === 0 ? undefined : name === 'Inspector' ? (isFull ? 35 : leaveOut ? 56 : 41) : isFull ? 25 : 30,
  );
  return (
    <PaneRow tab={[shown, (name) => useOpenPanes.setState({ front: name })]} sizes={sizes} panes={panes} />
  );
}

function WindowPane({ open }: { open: OpenSession }): ReactNode {
  return (
    <TabbedPane
      name="Window"
      title={<Term name="window">Window</Term>}
      tabs={[
        { name: 'This step', content: <WindowBlocks open={open} /> },
        { name: 'Heaviest', content: <HeaviestBlocks open={open} /> },
        { name: 'By tool', content: <ToolTotals open={open} /> },
      ]}
    />
  );
}
