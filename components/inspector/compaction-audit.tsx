import { useCallback, type ReactNode } from 'react';
import { describeReuse } from '@/lib/analysis/compactions';
import { shortPaths } from '@/lib/core/session/labels';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { setSearch } from '@/lib/state/search-store';
import { select } from '@/lib/state/view-store';
import { formatInteger, plural } from '@/lib/core/text/format';
import { oneLine } from '@/lib/core/text/strings';
import { TextButton } from '../ui/controls';
import { Empty, Pending } from '../ui/feedback';
import { Stack } from '../ui/pane';
import { Term } from '../ui/term';
import styles from './inspector.module.css';

const MOST_LISTED = 60;

interface Item {
  text: string;
  note?: string;
  onClick?(): void;
}

export function CompactionAudit({
  open: { id, thread },
  index,
}: {
  open: OpenSession;
  index: number;
}): ReactNode {
  const { value: audit, error } = useLoaded(
    useCallback(() => callEngine('audit', id, thread.id, index), [id, thread.id, index]),
  );
  if (!audit) return <Pending error={error}>Comparing the summary with what it replaced…</Pending>;
  const { depth, summary, losses } = audit;
  const deep =
    depth > 1
      ? `This summarises an earlier summary, so the oldest history has been through ${depth}.`
      : 'This is a first summary.';
  if (!losses)
    return (
      <Empty>{`${deep} It is ${summary === 'encrypted' ? 'encrypted' : 'not in the transcript'}, so what it kept and dropped is unknown.`}</Empty>
    );

  const { counts, neededAgain, droppedHandles, unsourced, dropped } = losses;
  return (
    <Stack>
      <p>
        Of the <Term name="exact-string">exact strings</Term> in what was removed,{' '}
        <strong>{formatInteger(counts.visible)}</strong> are still visible,{' '}
        <strong>{formatInteger(counts.reachable)}</strong> can be read back from storage, and{' '}
        <strong>{formatInteger(counts.lost)}</strong> are lost. {deep} Click a string to see when the model
        had it.
      </p>
      <Strings
        title="Dropped, and needed again"
        items={neededAgain.map((string) => ({ text: string.text, note: describeReuse(string) }))}
      />
      <Strings
        title="Handles dropped"
        items={droppedHandles.map(({ name, state }) => ({
          text: name,
          note: state,
          onClick: () => select({ type: 'handle', name }),
        }))}
      />
      <Strings title="In the summary, but never in the history" items={unsourced.map((text) => ({ text }))} />
      <Strings
        title="Dropped"
        total={counts.lost + counts.reachable}
        items={dropped.map(({ text, state }) => ({ text, note: state }))}
      />
    </Stack>
  );
}

function Strings({
  title,
  items,
  total = items.length,
}: {
  title: string;
  items: Item[];
  total?: number;
}): ReactNode {
  const shown = items.slice(0, MOST_LISTED);
  return (
    <div>
      <h3>
        {title}: {total ? formatInteger(total) : 'none'}
      </h3>
      <ul className={styles.linkList}>
        {shown.map(({ text, note, onClick = () => setSearch(text) }, index) => (
          <li key={index}>
            <span title={text}>
              <TextButton onClick={onClick}>
                <code>{oneLine(shortPaths(text), 90)}</code>
              </TextButton>
            </span>
            <small>{note}</small>
          </li>
        ))}
        {total > shown.length && <li>and {plural(total - shown.length, 'other')}</li>}
      </ul>
    </div>
  );
}
