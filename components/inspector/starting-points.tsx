import { useMemo, type ReactNode } from 'react';
import { describeChange, editChange } from '@/lib/analysis/edit-change';
import { heaviestResults } from '@/lib/analysis/weights';
import type { OpenSession } from '@/lib/state/open-session';
import { select } from '@/lib/state/view-store';
import { changeWhatIf } from '@/lib/state/what-if';
import { formatCompact, formatPercent, plural } from '@/lib/core/text/format';
import { TextButton } from '../ui/controls';
import { BlockLabel } from '../workbench/block-label';
import styles from './inspector.module.css';
import { BlockLink, EditLink, StepList } from './links';

const MOST_LISTED = 3;

/** Links that answer three common questions: why it forgot, what cost most, and what another policy would do. */
export function StartingPoints({ open }: { open: OpenSession }): ReactNode {
  return (
    <>
      <WhatLeft open={open} />
      <WhatCostMost open={open} />
      <div>
        <h3>What would another policy do?</h3>
        <TextButton onClick={() => changeWhatIf({})}>Estimate what it would save and lose</TextButton>
      </div>
    </>
  );
}

function WhatLeft({ open: { thread, figures } }: { open: OpenSession }): ReactNode {
  const removals = thread.edits.filter(({ removed }) => removed.length > 0);
  const compactions = removals.filter(({ edit }) => edit.move === 'compact').slice(0, MOST_LISTED);
  const others = removals.filter((placed) => !compactions.includes(placed));
  return (
    <div>
      <h3>Why did it forget?</h3>
      <ul className={styles.linkList}>
        {compactions.map((placed) => (
          <li key={placed.index}>
            <span>
              <TextButton
                onClick={() => select({ type: 'edit', index: placed.index, showsAudit: true }, placed.step)}
              >
                The summary at step {placed.step}
              </TextButton>
            </span>
            <small>{describeChange(editChange(placed, figures))}</small>
          </li>
        ))}
      </ul>
      <p>
        {removals.length === 0 && 'Nothing is recorded as leaving this window. '}
        {others.length > 0 && (
          <>
            {compactions.length > 0 ? 'More' : 'Something'} left the window at{' '}
            <StepList
              links={[...new Map(others.map((placed) => [placed.step, placed])).values()].map((placed) => (
                <EditLink key={placed.index} placed={placed} />
              ))}
            />
            .{' '}
          </>
        )}
        Search for a fact to see at which steps the model had it.
      </p>
    </div>
  );
}

function WhatCostMost({ open }: { open: OpenSession }): ReactNode {
  const heaviest = useMemo(() => heaviestResults(open.thread, MOST_LISTED), [open]);
  if (heaviest.length === 0) return null;
  return (
    <div>
      <h3>Which {heaviest[0].placed.block.kind === 'result' ? 'results' : 'messages'} cost most?</h3>
      <ul className={styles.linkList}>
        {heaviest.map(({ placed, steps, share }) => (
          <li key={placed.block.id}>
            <span title={placed.block.label}>
              <BlockLink session={open.session} placed={placed}>
                <BlockLabel block={placed.block} />
              </BlockLink>
            </span>
            <small>
              {formatCompact(placed.block.tokens)} tokens for {plural(steps, 'step')}: {formatPercent(share)}{' '}
              of the input
            </small>
          </li>
        ))}
      </ul>
    </div>
  );
}
