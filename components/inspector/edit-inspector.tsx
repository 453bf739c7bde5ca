import { useCallback, type ReactNode } from 'react';
import { countedChangeSentence, describeChange, editChange } from '@/lib/analysis/edit-change';
import { categoryOf } from '@/lib/core/session/categories';
import type { PlacedEdit } from '@/lib/core/session/thread';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { select } from '@/lib/state/view-store';
import { formatCompact } from '@/lib/core/text/format';
import { DiffViewer } from '../editor/diff-viewer';
import { EditMemoryButton } from '../memory/edit-memory-button';
import { Swatch } from '../ui/bands';
import { Badge } from '../ui/controls';
import { Empty } from '../ui/feedback';
import { TabbedPane } from '../ui/pane';
import { Row, RowList } from '../ui/rows';
import { BlockLabel } from '../workbench/block-label';
import { editTitle, PROPOSERS, tokenCount } from '../workbench/wording';
import { CompactionAudit } from './compaction-audit';

export function EditInspector({
  open,
  placed,
  showsAudit,
}: {
  open: OpenSession;
  placed: PlacedEdit;
  showsAudit?: boolean;
}): ReactNode {
  const { edit, step } = placed;
  const change = editChange(placed, open.figures);
  const note = placed.inserted.find(({ block }) => block.memory);
  const usage = edit.summaryCall?.usage;
  return (
    <TabbedPane
      name="Inspector"
      canEnlarge
      firstTab={showsAudit ? 'Audit' : undefined}
      title={editTitle(placed)}
      actions={note && <EditMemoryButton open={open} placed={note} />}
      tabs={[
        { name: 'Diff', content: <EditDiff open={open} index={placed.index} /> },
        edit.move === 'compact' && {
          name: 'Audit',
          content: <CompactionAudit open={open} index={placed.index} />,
        },
        { name: 'Blocks', content: <EditBlocks placed={placed} /> },
      ]}
      footer={
        <>
          Before step {step}, {PROPOSERS[edit.by]} changed the window:{' '}
          <strong>{describeChange(change)}</strong>.{' '}
          {[edit.why, countedChangeSentence(placed, change)].filter(Boolean).join(' ')}
          {usage &&
            ` To write the summary, a model read ${formatCompact(usage.input)} tokens and wrote ${formatCompact(usage.output)}.`}
        </>
      }
    />
  );
}

function EditDiff({ open: { id, thread }, index }: { open: OpenSession; index: number }): ReactNode {
  const { value, error } = useLoaded(
    useCallback(() => callEngine('editSides', id, thread.id, index), [id, thread.id, index]),
  );
  if (error) return <Empty>{error} Open it from “Blocks” instead.</Empty>;
  return value && <DiffViewer before={value[0]} after={value[1]} />;
}

function EditBlocks({ placed }: { placed: PlacedEdit }): ReactNode {
  return (
    <RowList
      label="What came in and what went"
      items={[...placed.inserted, ...placed.removed]}
      renderRow={({ block, addedBy }) => (
        <Row
          lead={<Swatch band={categoryOf(block)} />}
          badge={block.kind === 'call' && <Badge>call</Badge>}
          figure={`${addedBy === placed ? '+' : '−'}${tokenCount(block)}`}
          onClick={() => select({ type: 'block', id: block.id })}
        >
          <BlockLabel block={block} />
        </Row>
      )}
    />
  );
}
