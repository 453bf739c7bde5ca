import type { ReactNode } from 'react';
import { hiddenIn, type Hidden } from '@/lib/analysis/hidden';
import { sessionUrl, type ViewLocation } from '@/lib/state/location';
import type { OpenSession } from '@/lib/state/open-session';
import { formatCompact, formatPercent, plural } from '@/lib/core/text/format';
import { Link } from '../ui/link';
import { editTitle } from '../workbench/wording';
import styles from './play.module.css';

const MOST_ROWS = 12;

function describe(
  hidden: Hidden,
  { session }: OpenSession,
): { title: string; fate: string; view: ViewLocation } {
  if (hidden.type === 'handle') {
    const { handle, thread, step } = session.handles.get(hidden.name)!;
    const fate =
      hidden.shareRead > 0
        ? `You read ${formatPercent(hidden.shareRead)} of it.`
        : 'You read none of it back.';
    return { title: `${handle.title} (${handle.name})`, fate, view: { thread, step, selection: hidden } };
  }
  const edit = session.thread(hidden.thread).edits[hidden.index];
  return {
    title: editTitle(edit),
    fate: `It left your window before step ${edit.step}.`,
    view: { thread: edit.thread, step: edit.step, selection: hidden },
  };
}

export function HiddenList({ open }: { open: OpenSession }): ReactNode {
  const hidden = hiddenIn(open.session);
  return (
    <section className={styles.card} aria-label="What was hidden">
      <h2>What was hidden</h2>
      {hidden.length === 0 && (
        <p className="muted">Nothing. All that your calls returned stayed in the window.</p>
      )}
      <ul className={styles.hidden}>
        {hidden.slice(0, MOST_ROWS).map((each, index) => {
          const { title, fate, view } = describe(each, open);
          return (
            <li key={index}>
              <Link href={sessionUrl({ type: 'saved', id: open.id }, view)}>{title}</Link>
              <span className="muted">
                {formatCompact(each.tokens)} tokens. {fate}
              </span>
            </li>
          );
        })}
      </ul>
      {hidden.length > MOST_ROWS && (
        <p className="muted">The workbench has {plural(hidden.length - MOST_ROWS, 'smaller one')} too.</p>
      )}
    </section>
  );
}
