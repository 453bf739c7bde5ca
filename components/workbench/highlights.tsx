import { MessageSquare, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatInteger, plural } from '@/lib/core/text/format';
import { useAnnotations } from '@/lib/state/annotations';
import { useFindings } from '@/lib/state/findings-store';
import { revealPlace, type OpenSession } from '@/lib/state/open-session';
import { useSessionStore } from '@/lib/state/session-store';
import { select } from '@/lib/state/view-store';
import { closeWhatIf } from '@/lib/state/what-if';
import { FLAG_NAMES, type Flag } from '../timeline/flags';
import { useFlags } from '../timeline/use-flags';
import { TextButton } from '../ui/controls';
import styles from './highlights.module.css';

function showList(type: 'findings' | 'notes'): void {
  closeWhatIf();
  select({ type });
}

/** One line under the title, for what a reader should not have to look for: the worst trouble, and any notes. */
export function Highlights({ open }: { open: OpenSession }): ReactNode {
  const { session } = open;
  const trouble = useFlags(open).filter(({ kind }) => kind !== 'note');
  const first = useFindings((state) => state.findings?.find(({ spans }) => spans));
  const { placed: notes, fault } = useAnnotations();
  // Where the browser stores nothing at all, the session's own warning says so.
  const isWarned = useSessionStore((state) => !!state.warning);
  const hasNotes = notes.length > 0 || (!!fault && !isWarned);
  if (trouble.length === 0 && !hasNotes) return null;

  const isCostliest = ({ kind, thread, step }: Flag): boolean =>
    kind === first?.kind && thread === first.thread && step === first.step;
  const worst = trouble.find(isCostliest) ?? trouble.at(0);
  function showFlag(flag: Flag): void {
    closeWhatIf();
    revealPlace(session, flag);
  }
  return (
    <div className={styles.highlights} role="group" aria-label="Highlights">
      {worst && (
        <p data-kind={worst.kind}>
          <TriangleAlert size={14} />
          <TextButton onClick={() => showFlag(worst)}>
            {FLAG_NAMES[worst.kind]}
            {worst.thread !== session.main.id && ' in a sub-agent'}: see where
          </TextButton>
          <span title={worst.text}>{worst.text}</span>
          {trouble.length > 1 && (
            <TextButton onClick={() => showList('findings')}>
              {formatInteger(trouble.length - 1)} more
            </TextButton>
          )}
        </p>
      )}
      {hasNotes && (
        <p data-kind="note">
          <MessageSquare size={14} />
          <TextButton onClick={() => showList('notes')}>{plural(notes.length, 'note')}</TextButton>
          <span>{fault ?? notes[0].text}</span>
        </p>
      )}
    </div>
  );
}
