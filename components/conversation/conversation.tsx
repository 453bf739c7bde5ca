import { useCallback, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import type { PlacedBlock } from '@/lib/core/session/thread';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { Selection } from '@/lib/state/location';
import { useOpenPanes } from '@/lib/state/open-panes';
import type { OpenSession } from '@/lib/state/open-session';
import { useViewStore } from '@/lib/state/view-store';
import { ChatFooter } from '../chat/chat-footer';
import { Select } from '../ui/controls';
import { Empty, Pending } from '../ui/feedback';
import { Pane } from '../ui/pane';
import { Term } from '../ui/term';
import { useSelectedBlock } from '../workbench/selected-block';
import {
  blocksIn,
  entriesOf,
  filtered,
  FILTERS,
  withSubAgents,
  type Entry,
  type FilterName,
} from './entries';
import { EntryList } from './entry-list';
import { Folds } from './folded';
import { ReadingContext, readingOf } from './reading';

/** A thread as a conversation. `actions` go in its header. */
export function Conversation({ open, actions }: { open: OpenSession; actions?: ReactNode }): ReactNode {
  const [filter, setFilter] = useState<FilterName>('Everything');
  return (
    <Pane
      name="Transcript"
      title={
        <Term
          name="transcript"
          detail="Grey text has left the context window. A price beside a result is its estimated share of the cost of the steps that sent it."
        >
          Transcript
        </Term>
      }
      canEnlarge
      shrinksOn={useOpenPanes()}
      footer={<ChatFooter open={open} />}
      actions={
        <>
          <Select<FilterName>
            aria-label="Filter the transcript"
            value={filter}
            options={Object.keys(FILTERS) as FilterName[]}
            onChange={setFilter}
          />
          {actions}
        </>
      }
    >
      <Entries
        key={`${open.id} ${open.thread.id}`}
        open={open}
        filter={filter}
        onMiss={() => setFilter('Everything')}
      />
    </Pane>
  );
}

function indexOfSelected(
  entries: Entry[],
  open: OpenSession,
  selection?: Selection,
  block?: PlacedBlock,
): number {
  if (selection?.type === 'preamble') return entries.findIndex(({ type }) => type === 'preamble');
  const edit = selection?.type === 'edit' ? open.thread.edits[selection.index] : undefined;
  const own = edit ? entries.findIndex((entry) => entry.type === 'edit' && entry.placed === edit) : -1;
  // An edit of a result as it arrived has no row of its own.
  const wanted = block ?? (edit?.removed.length === 1 ? edit.removed[0] : undefined);
  return own < 0 && wanted ? entries.findIndex((entry) => blocksIn(entry).includes(wanted)) : own;
}

interface EntriesProps {
  open: OpenSession;
  filter: FilterName;
  /** Called when something is selected that the filter hides. */
  onMiss(): void;
}

function Entries({ open, filter, onMiss }: EntriesProps): ReactNode {
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const folds = useMemo(() => {
    function toggle(key: string): void {
      const next = new Set(unfolded);
      if (!next.delete(key)) next.add(key);
      setUnfolded(next);
    }
    return { unfolded, toggle };
  }, [unfolded]);

  const wantsFailures = filter === 'Failures';
  const failures = useLoaded(
    useCallback(
      async () => (wantsFailures ? callEngine('failedResultsOf', open.id, open.thread.id) : undefined),
      [open, wantsFailures],
    ),
  );
  const failed = wantsFailures ? failures.value : undefined;
  const reading = useMemo(() => readingOf(open), [open]);
  const all = useMemo(() => entriesOf(open.session, open.thread), [open]);
  const own = useMemo(() => filtered(all, filter, new Set(failed)), [all, filter, failed]);
  const entries = useMemo(() => withSubAgents(open.session, own, unfolded), [open, own, unfolded]);

  const selection = useViewStore((state) => state.selection);
  const block = useSelectedBlock(open);
  const selected = useMemo(
    () => indexOfSelected(entries, open, selection, block),
    [entries, open, selection, block],
  );
  const widen = useEffectEvent(() => {
    if (selected < 0 && indexOfSelected(all, open, selection, block) >= 0) onMiss();
  });
  useEffect(() => widen(), [selection]);

  if (wantsFailures && !failed) return <Pending error={failures.error}>Reading every result…</Pending>;
  if (all.length === 0) return <Empty>Nothing has happened in this thread yet.</Empty>;
  if (entries.length === 0)
    return (
      <Empty>This thread has no {filter.toLowerCase()}. Choose “Everything” to see what it does have.</Empty>
    );
  return (
    <ReadingContext value={reading}>
      <Folds value={folds}>
        <EntryList key={filter} entries={entries} selected={selected} />
      </Folds>
    </ReadingContext>
  );
}
