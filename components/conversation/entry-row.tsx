import { ChevronDown, ChevronRight, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { editChange, formatChange } from '@/lib/analysis/edit-change';
import { costOf } from '@/lib/core/session/prices';
import { tokensIn } from '@/lib/core/session/thread';
import { formatClock, formatCompact, formatInteger, formatUsd, plural } from '@/lib/core/text/format';
import { useFindings } from '@/lib/state/findings-store';
import { usePaneSteps } from '@/lib/state/pane-steps';
import { showThread } from '@/lib/state/view-store';
import { AnnotateButton, Annotations } from '../annotations/annotations';
import { Badge, TextButton } from '../ui/controls';
import { editObject, editVerb } from '../workbench/wording';
import { Notes } from './block-body';
import styles from './conversation.module.css';
import { blocksIn, type Entry, type EntryOf } from './entries';
import { ExchangeRow } from './exchange-row';
import { useFold } from './folded';
import { MessageRow } from './message-row';
import { useIsAhead, useReading } from './reading';
import { troubleAt } from './trouble';

export const EntryRow = memo(function EntryRow({ entry }: { entry: Entry }): ReactNode {
  const depth = entry.nested?.depth ?? 0;
  return (
    <div
      className={styles.entry}
      data-ahead={useIsAhead(entry) || undefined}
      data-nested={depth > 0 || undefined}
      style={{ marginLeft: Math.min(depth, 4) * 24 }}
    >
      {entry.type !== 'step' && <Trouble entry={entry} />}
      {entry.type === 'step' && <StepRow entry={entry} />}
      {entry.type === 'message' && <MessageRow entry={entry} />}
      {entry.type === 'exchange' && <ExchangeRow entry={entry} />}
      {entry.type === 'preamble' && <PreambleRow entry={entry} />}
      {entry.type === 'edit' && <EditRow entry={entry} />}
      {entry.type === 'sub-agent' && <SubAgentRow entry={entry} />}
    </div>
  );
});

function Trouble({ entry }: { entry: Entry }): ReactNode {
  const findings = useFindings((state) => state.findings);
  const blocks = blocksIn(entry).map(({ block }) => block.id);
  const found = troubleAt(findings, entry.thread.id, entry.type === 'step' ? entry.step : blocks);
  return (
    found && (
      <p className={styles.trouble}>
        <TriangleAlert size={14} />
        <span>
          <strong>{found.heading}</strong> {found.text}
        </span>
      </p>
    )
  );
}

function StepRow({ entry }: { entry: EntryOf<'step'> }): ReactNode {
  const { figuresOf, inspect } = useReading();
  const { step, size, usage, price } = figuresOf(entry.thread).steps[entry.step - 1];
  const isCurrent = usePaneSteps(({ transcript }) => !entry.nested && transcript === entry.step);
  const target = { thread: entry.thread.id, step: entry.step };
  const facts = [
    step.time !== null && formatClock(step.time),
    `${formatCompact(size)} tokens in the window`,
    usage && `cost ${formatUsd(costOf(usage, price))}`,
  ];
  return (
    <>
      <div className={styles.step} data-current={isCurrent || undefined}>
        <button type="button" data-head title="Inspect it" onClick={() => inspect(entry, { type: 'step' })}>
          {entry.nested ? 'Its step' : 'Step'} {formatInteger(entry.step)}
        </button>
        {useIsAhead(entry) && <em>not happened yet</em>}
        {step.refused && <Badge tone="bad">too large to send</Badge>}
        <span className={styles.rule} />
        <span className={styles.facts}>
          <span>{facts.filter(Boolean).join(' · ')}</span>
          <span className={styles.noteButton}>
            <AnnotateButton pane="conversation" target={target} />
          </span>
        </span>
      </div>
      <Trouble entry={entry} />
      <Annotations pane="conversation" target={target} />
    </>
  );
}

function PreambleRow({ entry }: { entry: EntryOf<'preamble'> }): ReactNode {
  const { inspect } = useReading();
  const { pieces } = entry;
  const tools = pieces.filter(({ block }) => block.kind === 'tools').length;
  return (
    <>
      <div className={styles.line}>
        <button
          type="button"
          data-head
          title="List them, largest first"
          onClick={() => inspect(entry, { type: 'preamble' })}
        >
          {tools < pieces.length && 'System text and '}
          {plural(tools, 'tool definition')}
        </button>
        <span className={styles.facts}>{formatCompact(tokensIn(pieces))} tokens</span>
      </div>
      <Notes blocks={pieces} />
    </>
  );
}

function EditRow({ entry }: { entry: EntryOf<'edit'> }): ReactNode {
  const { inspect, figuresOf } = useReading();
  const { edit, index, step } = entry.placed;
  return (
    <div className={styles.line} data-tone="edit">
      <button type="button" data-head onClick={() => inspect(entry, { type: 'edit', index })}>
        <strong>{editVerb(entry.placed)}</strong> {editObject(entry.placed)}, before step {step}.{' '}
        <span className="muted">{edit.why}</span>
      </button>
      <span className={styles.facts}>
        {formatChange(editChange(entry.placed, figuresOf(entry.thread).steps))}
      </span>
    </div>
  );
}

function SubAgentRow({ entry }: { entry: EntryOf<'sub-agent'> }): ReactNode {
  const { session } = useReading().open;
  const [isOpen, toggle] = useFold(entry.key);
  const { id, title, steps } = entry.started;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <div className={styles.line} data-tone="agent">
      <button type="button" data-head aria-expanded={isOpen} onClick={toggle}>
        <Chevron size={14} /> <strong>Sub-agent</strong> {title}
      </button>
      <span className={styles.facts}>
        {plural(steps.length, 'step')}
        <TextButton onClick={() => showThread(session, id)}>Open its timeline</TextButton>
      </span>
    </div>
  );
}
