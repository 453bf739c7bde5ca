import { useMemo, useState, type ReactNode } from 'react';
import type { TraceRange } from '@/lib/analysis/trace';
import type { Session } from '@/lib/core/session/session';
import { stepOfBlock } from '@/lib/core/session/thread';
import type { OpenSession } from '@/lib/state/open-session';
import { firstLineOf, setSearch, useSearchStore } from '@/lib/state/search-store';
import { select, showThread } from '@/lib/state/view-store';
import { formatInteger, plural } from '@/lib/core/text/format';
import { Badge, Button, TextButton } from '../ui/controls';
import { Empty, ErrorNotice } from '../ui/feedback';
import { Pane } from '../ui/pane';
import { Row, RowList, StepNumber } from '../ui/rows';
import { blockTitle, editTitle, traceSentence } from '../workbench/wording';

const LEAD_IN = 14;

export function SearchResults({ open: { session, thread } }: { open: OpenSession }): ReactNode {
  const { query, found, trace, error } = useSearchStore();
  const [chosen, setChosen] = useState<object>();
  const rows = useMemo(
    () =>
      (found ?? []).flatMap(({ block, handle, total, hits }) => {
        const placed = session.blocks.get(block);
        return placed
          ? hits.map((hit) => ({
              ...hit,
              placed,
              handle,
              more: hit === hits.at(-1) ? total - hits.length : 0,
            }))
          : [];
      }),
    [found, session],
  );
  const lines = found?.reduce((sum, { total }) => sum + total, 0) ?? 0;

  return (
    <Pane
      name="Search results"
      title={found ? `${plural(lines, 'line')} in ${plural(found.length, 'block')}` : 'Searching…'}
      footer={!!trace?.length && <TraceSummary session={session} trace={trace} />}
      actions={<Button onClick={() => setSearch('')}>Close</Button>}
    >
      <ErrorNotice error={error} />
      {found?.length === 0 && (
        <Empty>
          No message or stored result contains “{query.trim()}”. Case is ignored; try fewer words.
        </Empty>
      )}
      {rows.length > 0 && (
        <RowList
          label="Matches"
          items={rows}
          renderRow={(row) => {
            const { placed, handle, line, offset, excerpt, more } = row;
            const place = { line, offset };
            return (
              <Row
                lead={
                  <StepNumber
                    step={stepOfBlock(placed)}
                    lastStep={session.thread(placed.thread).steps.length}
                  />
                }
                title={blockTitle(placed.block)}
                badge={placed.thread !== thread.id && <Badge>{placed.thread}</Badge>}
                figure={`line ${formatInteger(line)}${more ? `, and ${formatInteger(more)} more` : ''}`}
                isSelected={row === chosen}
                onClick={() => {
                  setChosen(row);
                  showThread(session, placed.thread);
                  select(
                    handle
                      ? { type: 'handle', name: handle, ...place }
                      : { type: 'block', id: placed.block.id, ...place },
                    stepOfBlock(placed),
                  );
                }}
              >
                <Excerpt text={excerpt} query={firstLineOf(query)} />
              </Row>
            );
          }}
        />
      )}
    </Pane>
  );
}

/** The last few changes in whether the model could see the text, and the edits that caused them. */
function TraceSummary({ session, trace }: { session: Session; trace: TraceRange[] }): ReactNode {
  return trace.slice(-3).map((range) => {
    const placed = range.edit && session.threads.get(range.edit.thread)?.edits[range.edit.index];
    return (
      <p key={range.fromStep}>
        {traceSentence(range)}{' '}
        {placed && (
          <TextButton onClick={() => select({ type: 'edit', index: placed.index }, placed.step)}>
            {editTitle(placed)}
          </TextButton>
        )}
      </p>
    );
  });
}

function Excerpt({ text, query }: { text: string; query: string }): ReactNode {
  const at = text.toLowerCase().indexOf(query.toLowerCase());
  if (at < 0) return text;
  return (
    <>
      {at > LEAD_IN && '…'}
      {text.slice(Math.max(0, at - LEAD_IN), at)}
      <mark>{text.slice(at, at + query.length)}</mark>
      {text.slice(at + query.length)}
    </>
  );
}
