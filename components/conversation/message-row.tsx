import type { ReactNode } from 'react';
import { actionIn, showsFailure } from '@/lib/analysis/reading/excerpt';
import type { Block } from '@/lib/core/session/blocks';
import { useExcerpt } from '@/lib/state/excerpts';
import { isHarnessNote } from '@/lib/wire/parts';
import { Badge } from '../ui/controls';
import { blockTitle } from '../workbench/wording';
import { BlockBody, Cost, NoteButton, Notes, Size } from './block-body';
import styles from './conversation.module.css';
import type { EntryOf } from './entries';
import { useFate, useReading } from './reading';

/** Each role's name, and how many of its lines show before it folds. */
const ROLES = {
  system: ['System text', 2],
  tools: ['Tools', 2],
  user: ['User', 14],
  assistant: ['Assistant', 30],
  reasoning: ['Reasoning', 3],
  summary: ['Summary', 8],
  harness: ['Harness', 2],
  memory: ['Memory', 4],
} as const;

const HARNESS_HINT =
  'The harness is the program that runs the agent, and it added this text. Click to inspect it.';

function roleOf({ kind, reminder, memory, label }: Block): keyof typeof ROLES {
  if (memory) return 'memory';
  if (kind === 'call' || kind === 'result' || reminder) return 'harness';
  return kind === 'user' && isHarnessNote(label) ? 'harness' : kind;
}

export function MessageRow({ entry }: { entry: EntryOf<'message'> }): ReactNode {
  const { placed, answers } = entry;
  const { block } = placed;
  const { inspect } = useReading();
  const { shown = placed } = useFate(entry, placed);
  const asked = useExcerpt(answers?.block.content);
  const action = asked && actionIn(asked);
  const output = useExcerpt(action && block.content);
  const isFailed = !!action && !!output && showsFailure(action, output);
  const role = action ? 'user' : roleOf(block);
  const [name, lines] = ROLES[role];
  const isOutput = !!action || role === 'harness';
  return (
    <div className={styles.message} data-role={action ? 'output' : role} data-failed={isFailed || undefined}>
      <button
        type="button"
        className={styles.role}
        data-head
        aria-label={`${name}: ${blockTitle(block)}`}
        title={role === 'harness' ? HARNESS_HINT : 'Inspect it'}
        onClick={() => inspect(entry, { type: 'block', id: block.id })}
      >
        {name}
      </button>
      <div className={styles.said}>
        {role === 'tools' ? (
          <p className={styles.part}>{blockTitle(block)}</p>
        ) : (
          <BlockBody
            entry={entry}
            placed={placed}
            look={isOutput ? 'output' : 'prose'}
            lines={action ? 6 : lines}
            showsEnd={isFailed}
          />
        )}
        <Notes blocks={[placed]} />
      </div>
      <div className={styles.facts}>
        {isFailed && <Badge tone="bad">failed</Badge>}
        {block.unfinished && <Badge tone="warn">unfinished</Badge>}
        <Size placed={placed} shown={shown} />
        {action && <Cost entry={entry} blocks={[placed]} />}
        <NoteButton placed={placed} />
      </div>
    </div>
  );
}
