import type { ReactNode } from 'react';
import { categoryOf, isPreamble } from '@/lib/core/session/categories';
import { tokensIn, type PlacedBlock } from '@/lib/core/session/thread';
import { formatCompact, formatPercent, plural } from '@/lib/core/text/format';
import type { OpenSession } from '@/lib/state/open-session';
import { usePaneStep } from '@/lib/state/pane-steps';
import { select } from '@/lib/state/view-store';
import { Swatch } from '../ui/bands';
import { Pane } from '../ui/pane';
import { Row, RowList } from '../ui/rows';
import { largestFirst } from '../window/fold';
import { BlockLabel } from '../workbench/block-label';
import { tokenCount } from '../workbench/wording';

/** What a request carries before its conversation begins, piece by piece. */
export function PreambleInspector({ open: { thread } }: { open: OpenSession }): ReactNode {
  const step = usePaneStep('inspector');
  const window = thread.windowAt(step);
  const pieces = largestFirst(window.filter(({ block }) => isPreamble(block)));
  const total = tokensIn(pieces);
  const row = ({ block }: PlacedBlock): ReactNode => (
    <Row
      lead={<Swatch band={categoryOf(block)} />}
      title={block.label}
      figure={`${tokenCount(block)} (${formatPercent(block.tokens / total)})`}
      onClick={() => select({ type: 'block', id: block.id })}
    >
      <BlockLabel block={block} />
    </Row>
  );
  const footer = (
    <>
      <strong>
        {formatCompact(total)} tokens in {plural(pieces.length, 'piece')}.
      </strong>{' '}
      That is {formatPercent(total / (tokensIn(window) || 1))} of the text in the window at step {step}.
    </>
  );
  return (
    <Pane name="Inspector" title="System text and tools" hint="largest first" canEnlarge footer={footer}>
      <RowList label="System text and tools" items={pieces} renderRow={row} />
    </Pane>
  );
}
