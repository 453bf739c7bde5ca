import { useMemo, type ReactNode } from 'react';
import { blockWeights, toolWeights } from '@/lib/analysis/weights';
import { categoryOf } from '@/lib/core/session/categories';
import { originalOf } from '@/lib/core/session/thread';
import { revealBlock, type OpenSession } from '@/lib/state/open-session';
import { formatTokens, plural } from '@/lib/core/text/format';
import { Swatch } from '../ui/bands';
import { Empty } from '../ui/feedback';
import { Row, RowList } from '../ui/rows';
import { BlockLabel } from '../workbench/block-label';
import { useSelectedBlock } from '../workbench/selected-block';
import { tokenCount } from '../workbench/wording';
import styles from './window.module.css';

export function HeaviestBlocks({ open }: { open: OpenSession }): ReactNode {
  const weights = useMemo(() => blockWeights(open.thread).filter(({ weight }) => weight > 0), [open]);
  const selected = useSelectedBlock(open);
  return (
    <>
      <p className={styles.top}>
        Text is sent again at every step that it stays. These items added up to the most.
      </p>
      <RowList
        label="Heaviest blocks"
        items={weights}
        renderRow={({ placed, steps, weight }) => (
          <Row
            lead={<Swatch band={categoryOf(placed.block)} />}
            title={`${placed.block.label}\n${tokenCount(placed.block)} at each of ${plural(steps, 'step')}`}
            figure={formatTokens(weight)}
            isSelected={originalOf(placed) === selected}
            onClick={() => revealBlock(open.session, placed)}
          >
            <BlockLabel block={placed.block} />
          </Row>
        )}
      />
    </>
  );
}

export function ToolTotals({ open }: { open: OpenSession }): ReactNode {
  const tools = useMemo(() => toolWeights(open.thread), [open]);
  if (tools.length === 0) return <Empty>This thread called no tools.</Empty>;
  return (
    <>
      <p className={styles.top}>
        What each tool’s calls and results added up to, over all the steps that sent them.
      </p>
      <RowList
        label="Totals by tool"
        items={tools}
        renderRow={({ tool, calls, tokens, weight, heaviest }) => (
          <Row
            lead={<Swatch band={categoryOf(heaviest.block)} />}
            title={`It returned ${formatTokens(tokens)}. Click to see its heaviest block.`}
            figure={
              <>
                <strong>{formatTokens(weight)}</strong> from {plural(calls, 'call')}
              </>
            }
            onClick={() => revealBlock(open.session, heaviest)}
          >
            <code>{tool}</code>
          </Row>
        )}
      />
    </>
  );
}
