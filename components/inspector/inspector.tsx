import type { ReactNode } from 'react';
import { handleOf } from '@/lib/analysis/handle-use';
import type { Selection } from '@/lib/state/location';
import type { OpenSession } from '@/lib/state/open-session';
import { select, useViewStore } from '@/lib/state/view-store';
import { keyOf } from '../ui/key-of';
import { PaneBack } from '../ui/pane';
import { BlockInspector } from './block-inspector';
import { EditInspector } from './edit-inspector';
import { FindingsInspector } from './findings-inspector';
import { HandleInspector } from './handle-inspector';
import { NotesInspector } from './notes-inspector';
import { Overview } from './overview';
import { PreambleInspector } from './preamble-inspector';
import { StepInspector } from './step-inspector';

const showOverview = (): void => select(undefined);

export function Inspector({ open }: { open: OpenSession }): ReactNode {
  const selection = useViewStore((state) => state.selection);
  const selected = inspectorOf(open, selection);
  return selected ? <PaneBack value={showOverview}>{selected}</PaneBack> : <Overview open={open} />;
}

function inspectorOf(open: OpenSession, selection: Selection | undefined): ReactNode {
  const { session, thread } = open;
  // A new selection starts on its own first tab.
  const key = selection && keyOf(selection);

  if (selection?.type === 'findings') return <FindingsInspector open={open} />;
  if (selection?.type === 'notes') return <NotesInspector open={open} />;
  if (selection?.type === 'preamble') return <PreambleInspector open={open} />;
  if (selection?.type === 'step') return <StepInspector open={open} />;
  if (selection?.type === 'edit' && thread.edits[selection.index]) {
    return (
      <EditInspector
        key={key}
        open={open}
        placed={thread.edits[selection.index]}
        showsAudit={selection.showsAudit}
      />
    );
  }
  if (selection?.type === 'block' || selection?.type === 'handle') {
    const placed = selection.type === 'block' ? session.blocks.get(selection.id) : undefined;
    const held = placed && handleOf(session, placed);
    const handle = selection.type === 'handle' ? session.handles.get(selection.name) : held;
    // A result that was offloaded only later opens as a block. One that never entered the window opens as its
    // handle.
    const isOutside = !placed || !!placed.block.form || placed.until === placed.from;
    const isHitInPointer = !!placed?.block.form && selection.line !== undefined;
    if (handle && isOutside && !isHitInPointer)
      return <HandleInspector key={key} open={open} placed={handle} place={selection} />;
    if (placed) return <BlockInspector key={key} open={open} placed={placed} place={selection} />;
  }
  return undefined;
}
